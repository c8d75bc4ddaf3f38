"""Array types and string features that the resolver and the parser share. They need no torch."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Any, TypeAlias
from zlib import crc32

from numpy.typing import NDArray

# A comment gives each array's shape. The fields of a record array are listed beside its dtype.
Array: TypeAlias = NDArray[Any]
# The score of a choice that is ruled out. It is finite, so that gradients stay finite.
IMPOSSIBLE = -1e4
_SHAPE_CHARACTERS, _SHAPE_LENGTH = 12, 4


@lru_cache(maxsize=1 << 16)
def hash_of(text: str) -> int:
    """Return a stable hash above 0. It replaces a vocabulary, in which 0 means unknown."""
    return 1 + crc32(text.encode(errors="surrogatepass"))


@lru_cache(maxsize=1 << 16)
def shape_of(form: str) -> str:
    """Return the word shape, such as Xx for *Ada* and d.d for *3.14*."""
    shape = ""
    for character in form[:_SHAPE_CHARACTERS]:
        letter = "X" if character.isupper() else "x" if character.isalpha() else character
        kind = "d" if character.isdigit() else letter
        if not shape.endswith(kind):
            shape += kind
    return shape[:_SHAPE_LENGTH]


def equal_parts(length: int, longest: int) -> Iterator[tuple[int, int]]:
    """Split `range(length)` into the fewest parts of about equal size that are short enough."""
    count = max(1, ceil(length / longest))
    return pairwise(length * part // count for part in range(count + 1))
