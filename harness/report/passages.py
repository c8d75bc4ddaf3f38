"""A document's text and a system's mentions, in the form that the page's script reads."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from scorer import Document, Mention
from scorer.document import Entity, reading_order

from ..plugins.output import Output

Data: TypeAlias = dict[str, Any]
# The text is cut into rows, so that the key's and the system's columns stay level. A row ends with
# its paragraph, with a sentence after `_ROW_WORDS` words, or anywhere after `_MAX_ROW_WORDS`.
_ROW_WORDS, _MAX_ROW_WORDS = 70, 300
_PROBABILITY_DIGITS = 3


class Reason(NamedTuple):
    antecedent: Mention
    # Empty if the system gave no link. The antecedent is then the entity's previous mention.
    rule: str = ""
    evidence: str = ""
    probability: float | None = None
    rivals: Sequence[tuple[int, int, str]] = ()


def text_of(document: Document, mentions: Iterable[Mention]) -> Data:
    """Return the words, the text between them (`gaps`), and where each row ends (`rows`)."""
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    text, offsets = document.text, document.offsets
    # A multiword token, such as *del*, is shown as its words only if a mention splits it.
    split = {offsets[i] for i in edges if 0 < i < len(offsets) and offsets[i - 1] == offsets[i]}
    words, gaps, done = [], [], 0
    for form, (start, end) in zip(document.forms, offsets, strict=True):
        is_split = (start, end) in split
        gaps.append(text[done:start] if start >= done else "·" * is_split)
        words.append(form if is_split else text[max(start, done) : end])
        done = max(done, end)
    # A line break within a sentence is only where the file was wrapped.
    starts = {sentence.start for sentence in document.sentences}
    gaps = [gap if i in starts else re.sub(r"\s*\n\s*", " ", gap) for i, gap in enumerate(gaps)]
    turns = _turns(document)
    rows = sorted({*_row_ends(document, gaps), *filter(None, turns)})
    return {"words": words, "gaps": [*gaps, text[done:]], "rows": rows, "speakers": turns}


def _turns(document: Document) -> dict[int, str]:
    """Return the speaker of each turn by its first word. Plain text needs no such labels."""
    turns = groupby(() if document.written else document.sentences, lambda s: s.speaker)
    return {next(sentences).start: speaker or "" for speaker, sentences in turns}


def _row_ends(document: Document, gaps: Sequence[str]) -> list[int]:
    sentence_ends = {sentence.end for sentence in document.sentences}
    ends = [0]
    for i in range(1, len(gaps)):
        may_end = i in sentence_ends or (
            not sentence_ends and gaps[i] and not document.forms[i - 1].isalnum()
        )
        is_full = i - ends[-1] >= (_ROW_WORDS if may_end else _MAX_ROW_WORDS)
        if gaps[i].count("\n") > 1 or (is_full and gaps[i]) or i - ends[-1] > _MAX_ROW_WORDS:
            ends.append(i)
    return [*ends[1:], len(gaps)]


def number_entities(entities: Iterable[Entity]) -> dict[Mention, int]:
    """Map each mention, in text order, to its entity's number. Singletons are numbered last."""
    ordered = sorted(entities, key=lambda e: (len(e) < 2, min(map(reading_order, e))))
    numbers = {mention: i for i, entity in enumerate(ordered, 1) for mention in entity}
    return {mention: numbers[mention] for mention in sorted(numbers, key=reading_order)}


def reasons_of(output: Output, numbers: Mapping[Mention, int]) -> dict[Mention, Reason]:
    decisions = output.resolution.decisions if output.resolution else ()
    rejected = {decision.mention: decision.rejected for decision in decisions}
    reasons, latest = {}, dict[int, Mention]()
    for mention, number in numbers.items():
        link = output.links.get(mention)
        if link and link.antecedent in numbers:
            probability = output.probability(mention)
            # A rule may reject hundreds, and only `explain` lists them.
            rivals = rejected.get(mention, ()) if probability is not None else ()
            shown = [(rival.start, rival.end, output.describe(why)) for rival, why in rivals]
            evidence = output.evidence[mention]
            reasons[mention] = Reason(link.antecedent, link.rule, evidence, probability, shown)
        elif number in latest:
            reasons[mention] = Reason(latest[number])
        latest[number] = mention
    return reasons


def rows_of(numbers: Mapping[Mention, int], reasons: Mapping[Mention, Reason]) -> list[list[Any]]:
    """Return a row for each mention: start, end and entity, then the fields of its reason."""
    index = {mention: i for i, mention in enumerate(numbers)}
    rows = []
    for mention, number in numbers.items():
        rows.append(row := list[Any]((mention.start, mention.end, number)))
        if reason := reasons.get(mention):
            row += index[reason.antecedent], reason.rule, reason.evidence
            if reason.probability is not None:
                row += round(reason.probability, _PROBABILITY_DIGITS), reason.rivals
    return rows
