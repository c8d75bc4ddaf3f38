"""Mentions that are given by character offsets, on provisional words."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from .. import limits
from ..document import Annotation, Document
from ..problems import Log, Place
from ..spacing import RunningText, Span
from .brackets import without_repeats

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
