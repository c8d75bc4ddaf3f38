"""Keeping one step's memory from adding to the next step's, in a book."""

import ctypes
import gc
import sys

# A shorter text needs too little memory to be worth a garbage collection.
_BOOK_WORDS = 20_000


def release_memory(words: int) -> None:
    """Call this after a step over a text of this many words.

    glibc keeps the memory of freed tensors, and Python's own objects cannot use it.
    """
    if words >= _BOOK_WORDS:
        gc.collect()
        if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
            library.malloc_trim(0)
