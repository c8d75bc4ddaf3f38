"""Turning the brackets or offsets of any format into checked annotations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from operator import lt
from typing import TypeAlias

from .. import limits
from ..document import Annotation, Node
from ..problems import Log, Place, quoted

# What an opening bracket says besides the entity: the head as a count of nodes from 1, the type,
# and the bracket's whole text.
Details: TypeAlias = tuple[int | None, str | None, str]
_NONE: Details = None, None, ""
# The entity, the line, the first offset and the details.
_Opening: TypeAlias = tuple[str, int, int, Details]
_UNCLOSED = 0


@dataclass
class _Discontinuous:
    """A mention in several parts, by the numbers of their spans."""

    spans: list[int]
    parts: int
    head: int | None


class Brackets:
    """Gathers one document's mentions. Offsets count nodes in file order, empty ones included."""

    def __init__(self, log: Log, place: Place) -> None:
        self._log = log
        self._place = place
        # A span's number is its index in these two lists.
        self._openings: list[_Opening] = []
        self._ends: list[int] = []
        self._open: dict[str, list[int]] = {}
        self._discontinuous: dict[int, _Discontinuous] = {}
        self._later_parts: set[int] = set()
        self._unfinished: dict[str, list[_Discontinuous]] = {}

    def add(self, entity: str, first: int, last: int, line: int, details: Details = _NONE) -> None:
        self._openings.append((entity, line, first, details))
        self._ends.append(last + 1)

    def open(self, entity: str, offset: int, line: int, details: Details = _NONE) -> None:
        self._open.setdefault(entity, []).append(len(self._ends))
        self._openings.append((entity, line, offset, details))
        self._ends.append(_UNCLOSED)

    def mark_as_part(self, part: int, parts: int) -> None:
        """Make the span just opened part number `part` of a mention that has `parts` parts."""
        span = len(self._ends) - 1
        entity, line, _, (head, _, _) = self._openings[span]
        waiting = self._unfinished.setdefault(entity, [])
        if part == 1:
            self._discontinuous[span] = _Discontinuous([span], parts, head)
            if parts > 1:
                waiting.append(self._discontinuous[span])
            if len(waiting) > limits.NESTING:
                raise limits.exceeded("the nesting", limits.NESTING, self._place.at(line))
            return
        self._later_parts.add(span)
        for mention in waiting:
            is_next = mention.parts == parts and len(mention.spans) == part - 1
            if is_next and self._ends[mention.spans[-1]] != _UNCLOSED:
                mention.spans.append(span)
                mention.head = mention.head if head is None else head
                if part == parts:
                    waiting.remove(mention)
                return
        self._error(line, entity, f"has a part {part}/{parts} with no part {part - 1} before it")

    def is_open(self, entity: str) -> bool:
        return bool(self._open.get(entity))

    def close(self, entity: str, offset: int, line: int) -> None:
        if stack := self._open.get(entity):
            self._ends[stack.pop()] = offset + 1
        else:
            self._error(line, entity, "is closed here but was never opened")

    def annotations(self, nodes: Sequence[Node]) -> list[Annotation]:
        """Return the mentions in the order of their opening brackets. `nodes` maps the offsets."""
        self._check_complete()
        self._check_limits()
        return without_repeats(self._annotate(tuple(nodes)), self._log, self._place)

    def _annotate(self, nodes: tuple[Node, ...]) -> list[Annotation]:
        annotations = []
        for span, end in enumerate(self._ends):
            if end == _UNCLOSED or span in self._later_parts:
                continue
            entity, line, start, (head, type, bracket) = self._openings[span]
            covered = nodes[start:end]
            if mention := self._discontinuous.get(span):
                parts = (nodes[self._openings[at][2] : self._ends[at]] for at in mention.spans)
                covered, head = tuple(sorted(set(covered).union(*parts))), mention.head
            if head is not None and not 1 <= head <= len(covered):
                self._error(line, entity, f"has head {head}, outside its {len(covered)} nodes")
                head = None
            head_node = head and covered[head - 1]
            annotations.append(Annotation(entity, covered, head_node, line, type, bracket))
        return annotations

    def _check_complete(self) -> None:
        for span in sorted(chain.from_iterable(self._open.values())):
            entity, line, *_ = self._openings[span]
            self._error(line, entity, "is opened here but never closed")
        for mention in chain.from_iterable(self._unfinished.values()):
            entity, line, *_ = self._openings[mention.spans[0]]
            self._error(line, entity, f"lacks its part {len(mention.spans) + 1}/{mention.parts}")

    def _check_limits(self) -> None:
        closed = list(compress(self._openings, self._ends))
        starts = sorted([start for _, _, start, _ in closed])
        ends = sorted(filter(None, self._ends))
        too_deep = starts[limits.NESTING :]
        for offset in compress(too_deep, map(lt, too_deep, ends)):
            line = next(line for _, line, start, _ in closed if start == offset)
            raise limits.exceeded("the nesting of mentions", limits.NESTING, self._place.at(line))
        if sum(ends) - sum(starts) > limits.MENTION_NODES:
            raise limits.exceeded("the mentions' total length", limits.MENTION_NODES, self._place)

    def _error(self, line: int, entity: str, fault: str) -> None:
        message = f"a mention of {quoted(entity)} {fault}. Correct its brackets."
        self._log.error(self._place.at(line), message)


def without_repeats(annotations: Iterable[Annotation], log: Log, place: Place) -> list[Annotation]:
    """Keep the first annotation of each span."""
    kept: dict[tuple[Node, ...], Annotation] = {}
    for annotation in annotations:
        first = kept.setdefault(annotation.nodes, annotation)
        if first is not annotation:
            log.warn(
                place.at(annotation.line),
                f"the span that starts at word {int(annotation.nodes[0]) + 1} of the document is "
                f"annotated twice, in {quoted(first.entity)} and in {quoted(annotation.entity)}. "
                "The first is kept; remove one of them.",
                kind="spans annotated twice",
            )
    return list(kept.values())
