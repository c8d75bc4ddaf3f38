"""Keeping one step's memory from adding to the next step's, in a book."""

import ctypes
import gc
import sys
from functools import cache

# A shorter text needs too little memory to be worth a garbage collection.
_BOOK_WORDS = 50_000


def release_memory(words: int) -> None:
    """Call this after a step over a text of this many words. It also collects the garbage."""
    if words >= _BOOK_WORDS:
        gc.collect()
    trim_heap(words)


def trim_heap(words: int) -> None:
    """Give freed memory back to the system, if the text has many words. This is quick.

    glibc would keep it: Python's own objects cannot use it, and new tensors often do not fit it.
    """
    if words >= _BOOK_WORDS and sys.platform == "linux" and hasattr(_libc(), "malloc_trim"):
        _libc().malloc_trim(0)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)
