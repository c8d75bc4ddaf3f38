"""The encoder's output for a text: in memory if the text is short, and in a file if it is long."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from tempfile import TemporaryFile, gettempdir
from threading import Lock
from typing import IO, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from scorer import InputError
from scorer.problems import Place

from .features import Array

# About 60 MB with the default encoder.
MAX_PIECES_IN_MEMORY = 10_000
HALF = np.dtype(np.float16)


class Vectors(Protocol):
    """[pieces, layers, width]. They are a torch tensor only while the encoder is being trained."""

    def __getitem__(self, pieces: Array, /) -> Any: ...


class VectorFile:
    """Half-precision vectors that are read as needed. Mapping the file would fill the memory."""

    def __init__(self, file: IO[bytes], shape: tuple[int, ...], offset: int = 0) -> None:
        self._file, self._shape, self._offset, self._lock = file, shape, offset, Lock()
        weakref.finalize(self, file.close)

    def _seek(self, piece: int) -> None:
        self._file.seek(self._offset + piece * prod(self._shape[1:]) * HALF.itemsize)

    def __getitem__(self, pieces: Array) -> Array:
        needed, places = np.unique(pieces, return_inverse=True)
        rows = np.empty((len(needed), *self._shape[1:]), HALF)
        firsts = np.flatnonzero(np.diff(needed, prepend=-2) > 1)
        with self._lock:
            for piece, run in zip(needed[firsts].tolist(), np.split(rows, firsts)[1:], strict=True):
                self._seek(piece)
                run[:] = np.frombuffer(self._file.read(run.nbytes), HALF).reshape(run.shape)
        return rows[places]

    def __setitem__(self, pieces: slice, rows: Array) -> None:
        with self._lock, _temporary_file_errors():
            self._seek(pieces.start)
            self._file.write(rows.tobytes())
            self._file.flush()


@contextmanager
def _temporary_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot keep a long text's vectors here: {error.strerror}."
        remedy = "Set TMPDIR to a folder with room for about 2 GB for each 100,000 words."
        raise InputError(f"{cause} {remedy}", Place(gettempdir())) from None


def empty_vectors(shape: tuple[int, ...]) -> Array | VectorFile:
    if shape[0] <= MAX_PIECES_IN_MEMORY:
        return np.empty(shape, HALF)
    with _temporary_file_errors():
        return VectorFile(TemporaryFile(), shape)


class Pieces(NamedTuple):
    """The pieces that some spans of characters touch, span by span."""

    vectors: Any  # [pieces, layers, width], as `Vectors` gives them
    # The rows of `vectors` are each span's first piece, and then all the further ones.
    counts: Array  # [spans]: how many pieces each has
    span_of_further: Array  # [pieces - spans]


class Encoded(NamedTuple):
    vectors: Vectors
    starts: Array  # [pieces], in characters
    ends: Array  # [pieces]

    def pieces(self, spans: ArrayLike) -> Pieces:
        start, end = np.reshape(spans, (-1, 2)).T
        first = np.searchsorted(self.ends, start, side="right").clip(max=len(self.ends) - 1)
        counts = (np.searchsorted(self.starts, end) - first).clip(min=1)
        further = counts - 1
        span_of_further = np.repeat(np.arange(len(first)), further)
        steps = 1 + np.arange(further.sum()) - (further.cumsum() - further)[span_of_further]
        vectors = self.vectors[np.concatenate([first, first[span_of_further] + steps])]
        return Pieces(vectors, counts, span_of_further)

    def pool(self, spans: ArrayLike) -> Array:
        """[spans, layers, width]: the mean of the pieces that each span touches."""
        vectors, counts, span_of_further = self.pieces(spans)
        pooled, further = np.split(vectors.astype(np.float32), [len(counts)])
        several, offsets = np.unique(span_of_further, return_index=True)
        sums = pooled[several] + np.add.reduceat(further, offsets)
        pooled[several] = sums / counts[several, None, None].astype(np.float32)
        return pooled
