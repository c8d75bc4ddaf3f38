"""A document's text and its entities' numbers, in the form that the page's script reads."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple, TypeAlias

from scorer import Document, Mention
from scorer.document import Entity, reading_order

Data: TypeAlias = dict[str, Any]
_LINE_END = re.compile(r"\r\n?")
# Prose is wrapped at a width within this range of characters.
_WRAP_WIDTHS = range(45, 131)
# A line break is deliberate if the next word would have fitted in this share of that width.
_SHORT_LINE = 0.85


class RowSize(NamedTuple):
    """In words. A row ends with its paragraph, with a sentence after `usual`, or at `most`."""

    usual: int
    most: int


# Short rows keep the key's and the system's columns level. A reader wants whole paragraphs.
SHORT_ROWS, PARAGRAPHS = RowSize(70, 300), RowSize(800, 1200)


def text_of(document: Document, mentions: Iterable[Mention], size: RowSize) -> Data:
    """Return the words, the text between them (`gaps`), and where each row ends (`rows`)."""
    edges = {edge for mention in mentions for edge in (mention.start, mention.end)}
    text, offsets = document.text, document.offsets
    # A multiword token, such as *del*, is shown as its words only if a mention splits it.
    split = {offsets[i] for i in edges if 0 < i < len(offsets) and offsets[i - 1] == offsets[i]}
    words, gaps, done = [], [], 0
    for form, (start, end) in zip(document.forms, offsets, strict=True):
        is_split = (start, end) in split
        gaps.append(_LINE_END.sub("\n", text[done:start]) if start >= done else "·" * is_split)
        words.append(form if is_split else text[max(start, done) : end])
        done = max(done, end)
    for i in _wrapped_gaps(words, gaps):
        gaps[i] = re.sub(r"\s*\n\s*", " ", gaps[i])
    turns = _turns(document)
    rows = sorted({*_row_ends(document, gaps, size), *filter(None, turns)})
    return {"words": words, "gaps": [*gaps, text[done:]], "rows": rows, "speakers": turns}


def _wrapped_gaps(words: Sequence[str], gaps: Sequence[str]) -> list[int]:
    """Return the gaps whose line break is only where the file was wrapped, as verse is not."""
    starts = [0, *(i for i in range(1, len(gaps)) if "\n" in gaps[i])]
    # For each single line break, how long its line would be with the next word.
    lengths = {
        end: len("".join(gaps[i] + words[i] for i in range(start, end + 1)).lstrip("\n"))
        for start, end in pairwise(starts)
        if gaps[end].count("\n") == 1
    }
    continued = [length for i, length in lengths.items() if words[i][:1].islower()]
    if not continued or (width := round(median(continued))) not in _WRAP_WIDTHS:
        return []
    return [i for i, length in lengths.items() if length >= _SHORT_LINE * width]


def _turns(document: Document) -> dict[int, str]:
    """Return the speaker of each turn by its first word. Plain text needs no such labels."""
    turns = groupby(() if document.written else document.sentences, lambda s: s.speaker)
    return {next(sentences).start: speaker or "" for speaker, sentences in turns}


def _row_ends(document: Document, gaps: Sequence[str], size: RowSize) -> list[int]:
    sentence_ends = {sentence.end for sentence in document.sentences}
    ends = [0]
    for i in range(1, len(gaps)):
        may_end = i in sentence_ends or (
            not sentence_ends and gaps[i] and not document.forms[i - 1].isalnum()
        )
        is_full = i - ends[-1] >= (size.usual if may_end else size.most)
        if gaps[i].count("\n") > 1 or (is_full and gaps[i]) or i - ends[-1] > size.most:
            ends.append(i)
    return [*ends[1:], len(gaps)]


def number_entities(entities: Iterable[Entity]) -> dict[Mention, int]:
    """Map each mention, in text order, to its entity's number. Singletons are numbered last."""
    ordered = sorted(entities, key=lambda e: (len(e) < 2, min(map(reading_order, e))))
    numbers = {mention: i for i, entity in enumerate(ordered, 1) for mention in entity}
    return {mention: numbers[mention] for mention in sorted(numbers, key=reading_order)}
