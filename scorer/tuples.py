"""Making named tuples where there is one for each word or mention."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T", bound=tuple[Any, ...])


def from_fields(kind: type[T]) -> Callable[[tuple[Any, ...]], T]:
    """What makes one from a tuple of all its fields. The class's own call is twice as slow."""
    return partial(tuple.__new__, kind)
