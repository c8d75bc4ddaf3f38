"""Cutting a document into overlapping windows, at sentence ends where it can."""

from bisect import bisect_left, bisect_right

from .. import Document


class Windows:
    def __init__(self, document: Document, size: int | None, overlap: int | None = None) -> None:
        self._words = len(document.forms)
        self._size = size or self._words
        self._overlap = min(self._size // 6, 100) if overlap is None else overlap
        self._breaks = [0, *(sentence.end for sentence in document.sentences)]

    def after(self, done: int, last_start: int = -1) -> range:
        """The window that goes on from the first `done` words, and starts after the last one."""
        earliest = max(done - self._overlap, last_start + 1, 0)
        start = self._breaks[min(bisect_left(self._breaks, earliest), len(self._breaks) - 1)]
        # Within a long sentence, a part of it is better than no overlap.
        start = start if earliest <= start < done else min(earliest, done)
        latest = start + self._size
        if latest >= self._words:
            return range(start, self._words)
        end = self._breaks[bisect_right(self._breaks, latest) - 1]
        return range(start, end if 2 * (end - done) >= latest - done else latest)
