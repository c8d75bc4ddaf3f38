"""Mentions that are given by character offsets, on provisional words."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from .. import limits
from ..document import Annotation, Document, Sentence, runs_of, sentences_of
from ..problems import Log, Place
from ..spacing import RunningText, Span, with_no_break_spaces
from .brackets import without_repeats
from .format import JOINED_WORDS, joined_words

# A no-break space belongs to its word.
_PIECE = re.compile(r"[^\s\ufeff]+(?:\u00a0[^\s\ufeff]+)*")
# A mention's entity, its spans of characters, and its line.
CharacterMention = tuple[str, Sequence[Span], int]


def document_of(
    text: str, mentions: Sequence[CharacterMention], place: Place, format: str, log: Log
) -> Document:
    """Make a document whose words are the text, cut at spaces and at the edges of mentions."""
    edges = {0, len(text), *(edge for _, spans, _ in mentions for span in spans for edge in span)}
    pieces = [
        piece
        for start, end in pairwise(sorted(edges))
        for piece in _PIECE.finditer(text, start, end)
    ]
    starts = [piece.start() for piece in pieces]
    annotations, size = [], 0
    for entity, spans, line in mentions:
        runs = [range(bisect_left(starts, start), bisect_left(starts, end)) for start, end in spans]
        if (size := size + sum(map(len, runs))) > limits.MENTION_NODES:
            raise limits.exceeded("the mentions' total length", limits.MENTION_NODES, place)
        if nodes := tuple(sorted({word for run in runs for word in run})):
            annotations.append(Annotation(entity, nodes, None, line))
        else:
            log.error(place.at(line), f"the span {list(spans[0])} holds only white space.")
    return Document(
        place.document,
        [piece[0] for piece in pieces],
        annotations=without_repeats(annotations, log, place),
        format=format,
        place=place,
        written=RunningText(text, [piece.span() for piece in pieces]),
    )


def lines_as_sentences(document: Document) -> list[Sentence]:
    gaps = enumerate(pairwise(document.offsets), 1)
    cuts = [at for at, ((_, end), (start, _)) in gaps if "\n" in document.text[end:start]]
    return [Sentence(*span) for span in pairwise([0, *cuts, len(document.forms)]) if span[1]]


def tokenised(document: Document) -> RunningText:
    """Return the words with spaces between them, and a sentence on each line."""
    ends = {sentence.end for sentence in sentences_of(document)}
    pieces, offsets, length = [], [], 0
    for at, form in enumerate(map(with_no_break_spaces, document.forms), 1):
        pieces.append(form + ("\n" if at in ends else " "))
        offsets.append((length, length + len(form)))
        length += len(form) + 1
    return RunningText("".join(pieces), offsets)


def alterations(document: Document) -> dict[str, int]:
    """Count what is lost since a text is either running, or has spaces between all its words."""
    if not document.written:
        return {JOINED_WORDS: joined_words(document)}
    runs = (run for a in document.annotations for run in runs_of(map(int, a.nodes)))
    edges = {edge for run in runs for edge in (run.start, run.stop)}
    gaps = enumerate(pairwise(document.offsets), 1)
    merged = sum(end >= start and at not in edges for at, ((_, end), (start, _)) in gaps)
    breaks = {s.end for s in document.sentences} - {s.end for s in lines_as_sentences(document)}
    return {"boundaries between words": merged, "sentence breaks": len(breaks)}
