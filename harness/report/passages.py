"""A document's text and a system's mentions, as the page's script takes them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

from scorer import Document, Mention
from scorer.document import Entity, reading_order

from ..plugins.output import Output

Data: TypeAlias = dict[str, Any]
# Both columns start a row together, so that they stay level. It ends at a paragraph's end, at a
# sentence's end after the first number of words, or anywhere after the second.
_ROW_WORDS, _LONGEST_ROW = 70, 300


class Reason(NamedTuple):
    antecedent: Mention
    # Empty where the system gave none, and the link is only to the mention before.
    rule: str = ""
    evidence: str = ""
    probability: float | None = None
    rivals: Sequence[tuple[int, int, str]] = ()


def text_of(document: Document, mentions: Iterable[Mention]) -> Data:
    """`gaps` are what stands before each word and after the last. `rows` are where each ends."""
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    text, offsets = document.text, document.offsets
    # Words that share a token, as *de el* do *del*, are spelt out only if a mention parts them.
    parted = {
        offsets[at] for at in edges if 0 < at < len(offsets) and offsets[at - 1] == offsets[at]
    }
    words, gaps, done = [], [], 0
    for form, (start, end) in zip(document.forms, offsets, strict=True):
        is_parted = (start, end) in parted
        gaps.append(text[done:start] if start >= done else "·" * is_parted)
        words.append(form if is_parted else text[max(start, done) : end])
        done = max(done, end)
    # A line break within a sentence is only where the file was wrapped.
    starts = {sentence.start for sentence in document.sentences}
    gaps = [gap if at in starts else re.sub(r"\s*\n\s*", " ", gap) for at, gap in enumerate(gaps)]
    turns = _turns(document)
    rows = sorted({*_row_ends(document, gaps), *filter(None, turns)})
    return {"words": words, "gaps": [*gaps, text[done:]], "rows": rows, "speakers": turns}


def _turns(document: Document) -> dict[int, str]:
    """Who starts to speak at a word. A text as it was written says so itself."""
    voices = groupby(() if document.written else document.sentences, lambda one: one.speaker)
    return {next(sentences).start: speaker or "" for speaker, sentences in voices}


def _row_ends(document: Document, gaps: Sequence[str]) -> list[int]:
    sentence_ends = {sentence.end for sentence in document.sentences}
    ends = [0]
    for at in range(1, len(gaps)):
        may_end = at in sentence_ends or (
            not sentence_ends and gaps[at] and not document.forms[at - 1].isalnum()
        )
        is_full = at - ends[-1] >= (_ROW_WORDS if may_end else _LONGEST_ROW)
        if gaps[at].count("\n") > 1 or (is_full and gaps[at]) or at - ends[-1] > _LONGEST_ROW:
            ends.append(at)
    return [*ends[1:], len(gaps)]


def numbered(entities: Iterable[Entity]) -> dict[Mention, int]:
    """Mentions in text order, each with its entity's number. Singletons get the last numbers."""
    ordered = sorted(entities, key=lambda entity: (not entity[1:], min(map(reading_order, entity))))
    numbers = {mention: at for at, entity in enumerate(ordered, 1) for mention in entity}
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
    """For each mention its start, end and entity, and then the fields of any reason."""
    index = {mention: at for at, mention in enumerate(numbers)}
    rows = []
    for mention, number in numbers.items():
        rows.append(row := list[Any]((mention.start, mention.end, number)))
        if reason := reasons.get(mention):
            row += index[reason.antecedent], reason.rule, reason.evidence
            if reason.probability is not None:
                row += round(reason.probability, 3), reason.rivals
    return rows
