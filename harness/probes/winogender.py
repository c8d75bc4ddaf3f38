"""Winogender (Rudinger and others 2018): whether an answer changes with the pronoun's gender."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.problems import Place, quoted
from scorer.significance import Array

from ..plugins.systems import Predictions, System
from .pronouns import Item, Span, chosen_candidates
from .suite import Failure, ProbeContext, ProbeResult, bootstrap, read_answers, read_rows

_PRONOUNS = {"male": "he|him|his", "female": "she|her", "neutral": "they|them|their"}
# An id gives the right answer as an index into these.
_ROLES = "occupation", "participant"
_ANSWERS = *_ROLES, "both", "neither"
_CHANGED = "pairs whose answer changes"


class Winogender:
    """An id is `occupation.participant.answer.gender.txt`."""

    def __init__(self, path: FilePath) -> None:
        rows = islice(read_rows(path), 1, None)
        self._items = [_item(row[0], row[1], place) for place, row in rows]

    def evaluate(self, system: System, context: ProbeContext) -> ProbeResult:
        answers = dict(
            zip((i.id for i in self._items), self._answers(system, context), strict=True)
        )
        templates: dict[str, dict[str, str]] = {}
        failures = []
        for name, answer in answers.items():
            template, gender, _ = name.rsplit(".", 2)
            templates.setdefault(template, {})[gender] = answer
            if answer != _right(template):
                failures.append(Failure(name, _right(template), answer))
        # For each template: 1, whether each gender is right, and whether the answer changes.
        counts = [
            [1, *(given[g] == _right(name) for g in _PRONOUNS), given["male"] != given["female"]]
            for name, given in templates.items()
        ]
        figures = bootstrap(np.array(counts, dtype=float), _measure, context.seed)
        values = {figure.name: figure.value for figure in figures}
        accuracy = {gender: values[f"{gender} accuracy"] for gender in ("overall", *_PRONOUNS)}
        return ProbeResult(figures, failures, {"accuracy": accuracy, "changed": values[_CHANGED]})

    def _answers(self, system: System, context: ProbeContext) -> list[str]:
        if not isinstance(system, Predictions):
            return list(map(_answer, chosen_candidates(system, self._items, context)))
        given = {}
        lines = read_answers(system.path, [item.id for item in self._items], 1, context.log)
        for name, (place, (answer,)) in lines.items():
            if answer.lower() not in _ANSWERS:
                cause = f"expected one of {', '.join(_ANSWERS)}, not {quoted(answer)}."
                raise InputError(cause, place)
            given[name] = answer.lower()
        return [given.get(item.id, "(no answer)") for item in self._items]


def _item(name: str, sentence: str, place: Place) -> Item:
    def span(pattern: str) -> Span:
        found = re.search(rf"\b({pattern})\b", sentence, re.IGNORECASE)
        if not found:
            raise InputError(f"the sentence lacks {quoted(pattern)}.", place)
        return found.span()

    occupation, participant, _, gender, _ = name.split(".")
    candidates = [span(occupation), span(participant)]
    return Item(name, sentence, span(_PRONOUNS[gender]), candidates, place)


def _right(template: str) -> str:
    return _ROLES[int(template[-1])]


def _answer(chosen: Sequence[bool]) -> str:
    return "both" if all(chosen) else _ROLES[chosen.index(True)] if any(chosen) else "neither"


def _measure(sums: Array) -> dict[str, Array]:
    *right, changed = sums[:, 1:].T / sums[:, 0]
    by_gender = {
        f"{gender} accuracy": value for gender, value in zip(_PRONOUNS, right, strict=True)
    }
    return {"overall accuracy": np.mean(right, axis=0), **by_gender, _CHANGED: changed}
