"""Cut a document into overlapping windows, at sentence ends where possible."""

from bisect import bisect_left, bisect_right

from .. import Document

# The default overlap is a window's size divided by the first of these, and at most the second.
_OVERLAP_DIVISOR, _MAX_OVERLAP = 6, 100


class Windows:
    """Windows of up to `size` words. If `size` is None, one window holds the whole document."""

    def __init__(self, document: Document, size: int | None, overlap: int | None = None) -> None:
        self._length = len(document.forms)
        self._size = size or self._length
        default_overlap = min(self._size // _OVERLAP_DIVISOR, _MAX_OVERLAP)
        self._overlap = default_overlap if overlap is None else overlap
        self._breaks = [0, *(sentence.end for sentence in document.sentences)]

    def after(self, answered: int, last_start: int = -1) -> range:
        """Return the next window, once the first `answered` words have an answer.

        It starts after `last_start`, so that a model that stops early still gets to the end.
        """
        earliest = max(answered - self._overlap, last_start + 1, 0)
        start = self._breaks[min(bisect_left(self._breaks, earliest), len(self._breaks) - 1)]
        # Within a long sentence, a part of it is better than no overlap.
        start = start if earliest <= start < answered else min(earliest, answered)
        latest = start + self._size
        if latest >= self._length:
            return range(start, self._length)
        end = self._breaks[bisect_right(self._breaks, latest) - 1]
        # End with a sentence, unless that gives up more than half of the new words.
        return range(start, end if end - answered >= (latest - answered) / 2 else latest)
