"""Progress within a document. Slow steps report it, and a command may listen and draw a bar."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

T = TypeVar("T")
# Takes the step's name, how many of its parts are done, and how many it has.
Listener: TypeAlias = Callable[[str, int, int], object]
_listener: ContextVar[Listener] = ContextVar("listener", default=lambda *_: None)


@contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tracked(parts: Sequence[T], step: str) -> Iterator[T]:
    """Yield the parts of a step, such as "parsing", and report before each and after the last."""
    report = _listener.get()
    for done, part in enumerate(parts):
        report(step, done, len(parts))
        yield part
    report(step, len(parts), len(parts))
