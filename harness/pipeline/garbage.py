"""Sparing a book the garbage collector, which would scan its live objects again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_PER_WORD = 30
_LEAST_ALLOWANCE = 500_000


@contextmanager
def collecting_in_proportion(words: int) -> Iterator[None]:
    """It is not turned off, since a resolver's code may make cycles."""
    before, allowance = gc.get_threshold(), words * _OBJECTS_PER_WORD
    # A threshold of 0 is off, and a high one may be another thread's, which will put it back.
    if not 0 < before[0] < _LEAST_ALLOWANCE <= allowance:
        yield
        return
    gc.set_threshold(allowance)
    try:
        yield
    finally:
        gc.set_threshold(*before)
