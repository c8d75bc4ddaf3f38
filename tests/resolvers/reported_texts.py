"""Short texts of the kinds that users of resolvers complain about."""

import re

import harness
from tests.support import REPORTED, cases_in

KINDS = cases_in(REPORTED / "texts.jsonl")


def entity_at(record, word):
    """The entity of the shortest mention that holds the word, whose `#2` is its second."""
    form, _, number = word.partition("#")
    pattern = rf"(?<!\w){form}(?!\w)" if form[0].isalnum() else form
    found = list(re.finditer(pattern, record["text"]))[int(number or 1) - 1]
    holding = [
        (mention["end"] - mention["start"], at)
        for at, entity in enumerate(record["entities"])
        for mention in entity
        if mention["start_char"] <= found.start() and found.end() <= mention["end_char"]
    ]
    return min(holding)[1] if holding else word


def is_right(case, resolver):
    (record,) = harness.resolve(case["text"], resolver)
    same, apart = (
        [{entity_at(record, word) for word in group} for group in case[name]]
        for name in ("same", "apart")
    )
    return all(len(group) == 1 for group in same) and all(len(group) > 1 for group in apart)


def wrong_kinds(resolver):
    return [case["kind"] for case in KINDS if not is_right(case, resolver)]
