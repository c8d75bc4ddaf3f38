"""A fault of a submission, and how many of one kind become a single message."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..document import Document
from ..problems import Place, Problem

MEND = "`harness convert --key` mends this."


class Fault(NamedTuple):
    # Faults of one kind have one cause. The validator's kinds are the names of its tests.
    kind: str
    place: Place
    cause: str
    is_error: bool = True


def numbered_lines(document: Document) -> Iterator[tuple[int, str]]:
    """Yield a document's lines of CoNLL-U with their numbers in the file."""
    chunk = document.chunk
    return enumerate(chunk.lines, chunk.place.line or 1) if chunk else iter(())


def problems_of(faults: Iterable[Fault], remedy: str = MEND) -> list[Problem]:
    """Return a problem for the first fault of each kind, which also counts the others."""
    by_kind: dict[str, list[Fault]] = {}
    for fault in faults:
        by_kind.setdefault(fault.kind, []).append(fault)
    problems = []
    for first, *others in by_kind.values():
        count = f" There are {len(others):,} more like it." if len(others) > 1 else ""
        count = " There is one more like it." if len(others) == 1 else count
        problems.append(Problem(first.place, f"{first.cause}{count} {remedy}", first.is_error))
    return problems
