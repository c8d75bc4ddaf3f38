"""From the brackets or offsets of any format to checked annotations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from operator import le

from .. import limits
from ..document import Annotation, Node, new_annotation
from ..problems import Log, Place, quoted


@dataclass(slots=True)
class _Span:
    entity: str
    line: int
    start: int
    end: int | None = None
    head: int | None = None
    parts: int = 1
    later_parts: "tuple[_Span, ...]" = ()


class Brackets:
    """Gathers one document's mentions. Offsets count nodes in file order, empty ones included."""

    def __init__(self, log: Log, place: Place) -> None:
        self._log = log
        self._place = place
        self._spans: list[_Span] = []
        self._open: dict[str, list[_Span]] = {}
        self._unfinished: dict[str, list[_Span]] = {}

    def add(self, entity: str, first: int, last: int, line: int, head: int | None = None) -> None:
        """`head` counts the mention's nodes from 1."""
        self._spans.append(_Span(entity, line, first, last + 1, head))

    def open(self, entity: str, offset: int, line: int, head: int | None = None) -> None:
        span = _Span(entity, line, offset, None, head)
        self._spans.append(span)
        self._open.setdefault(entity, []).append(span)

    def open_part(
        self, entity: str, offset: int, line: int, head: int | None, part: int, parts: int
    ) -> None:
        span = _Span(entity, line, offset, None, head, parts)
        self._open.setdefault(entity, []).append(span)
        waiting = self._unfinished.setdefault(entity, [])
        if part == 1:
            self._spans.append(span)
            if parts > 1:
                waiting.append(span)
            if len(waiting) > limits.NESTING:
                raise limits.exceeded("the nesting", limits.NESTING, self._place.at(line))
            return
        for first in waiting:
            previous = (first, *first.later_parts)
            if first.parts == parts and len(previous) == part - 1 and previous[-1].end:
                first.later_parts += (span,)
                first.head = first.head if head is None else head
                if part == parts:
                    waiting.remove(first)
                return
        self._error(line, entity, f"has a part {part}/{parts} with no part {part - 1} before it")

    def is_open(self, entity: str) -> bool:
        return bool(self._open.get(entity))

    def close(self, entity: str, offset: int, line: int) -> None:
        if stack := self._open.get(entity):
            stack.pop().end = offset + 1
        else:
            self._error(line, entity, "is closed here but was never opened")

    def annotations(self, nodes: Sequence[Node]) -> list[Annotation]:
        """In the order in which their brackets opened."""
        for span in sorted(chain.from_iterable(self._open.values()), key=lambda span: span.line):
            self._error(span.line, span.entity, "is opened here but never closed")
        for span in chain.from_iterable(self._unfinished.values()):
            missing = len(span.later_parts) + 2
            self._error(span.line, span.entity, f"lacks its part {missing}/{span.parts}")
        closed = [span for span in self._spans if span.end]
        self._check_limits([*closed, *(part for span in closed for part in span.later_parts)])
        return without_repeats(self._annotate(closed, tuple(nodes)), self._log, self._place)

    def _annotate(self, spans: list[_Span], nodes: tuple[Node, ...]) -> Iterable[Annotation]:
        for span in spans:
            own = nodes[span.start : span.end]
            if span.later_parts:
                later = (nodes[part.start : part.end or 0] for part in span.later_parts)
                own = tuple(sorted(set(own).union(*later)))
            head = None
            if span.head is not None:
                if 1 <= span.head <= len(own):
                    head = own[span.head - 1]
                else:
                    fault = f"has head {span.head}, outside its {len(own)} nodes"
                    self._error(span.line, span.entity, fault)
            yield new_annotation((span.entity, own, head, span.line))

    def _check_limits(self, spans: list[_Span]) -> None:
        starts = sorted([span.start for span in spans])
        lasts = sorted([span.end - 1 for span in spans if span.end])
        too_deep = starts[limits.NESTING :]
        for offset in compress(too_deep, map(le, too_deep, lasts)):
            line = next(span.line for span in spans if span.start == offset)
            raise limits.exceeded("the nesting of mentions", limits.NESTING, self._place.at(line))
        if sum(lasts) - sum(starts) + len(lasts) > limits.MENTION_NODES:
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
