"""Working through a book's lines without making a second copy of them all."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
_SIZE = 256


def in_blocks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + _SIZE] for start in range(0, len(items), _SIZE))
