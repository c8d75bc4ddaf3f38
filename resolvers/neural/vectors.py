"""The encoder's output for a text: in memory if the text is short, and in a file if it is long."""

import json
import struct
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from math import prod
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from threading import Lock
from typing import IO, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import ArrayLike
from safetensors import SafetensorError, safe_open
from torch import Tensor

from scorer import InputError
from scorer.files import atomic_write
from scorer.problems import Place

from .devices import device

# About 60 MB with the default encoder.
MAX_PIECES_IN_MEMORY = 10_000
# A safetensors file starts with the length of its JSON header, which is a multiple of 8.
_HEADER_LENGTH = struct.Struct("<Q")
_PIECES_PER_WRITE = 1000


class Vectors(Protocol):
    """[pieces, layers, width]. A tensor is one kind."""

    def __getitem__(self, pieces: Tensor, /) -> Tensor: ...


class VectorFile:
    """Half-precision vectors that are read as needed. Mapping the file would fill the memory."""

    def __init__(self, file: IO[bytes], shape: tuple[int, ...], offset: int = 0) -> None:
        self._file, self._shape, self._offset, self._lock = file, shape, offset, Lock()
        weakref.finalize(self, file.close)

    def _seek(self, piece: int) -> None:
        self._file.seek(self._offset + piece * prod(self._shape[1:]) * torch.half.itemsize)

    def __getitem__(self, pieces: Tensor) -> Tensor:
        needed, places = np.unique(pieces.numpy(), return_inverse=True)
        rows = np.empty((len(needed), *self._shape[1:]), np.float16)
        firsts = np.flatnonzero(np.diff(needed, prepend=-2) > 1)
        with self._lock:
            for piece, run in zip(needed[firsts].tolist(), np.split(rows, firsts)[1:], strict=True):
                self._seek(piece)
                run[:] = np.frombuffer(self._file.read(run.nbytes), np.float16).reshape(run.shape)
        return torch.from_numpy(rows[places])

    def __setitem__(self, pieces: slice, rows: Tensor) -> None:
        with self._lock, _temporary_file_errors():
            self._seek(pieces.start)
            self._file.write(rows.numpy().tobytes())
            self._file.flush()


@contextmanager
def _temporary_file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot keep a long text's vectors here: {error.strerror}."
        remedy = "Set TMPDIR to a folder with room for about 1 GB for each 100,000 words."
        raise InputError(f"{cause} {remedy}", Place(gettempdir())) from None


def empty_vectors(shape: tuple[int, ...]) -> Tensor | VectorFile:
    if shape[0] <= MAX_PIECES_IN_MEMORY:
        return torch.empty(shape, dtype=torch.half)
    with _temporary_file_errors():
        return VectorFile(TemporaryFile(), shape)


class Encoded(NamedTuple):
    vectors: Vectors
    starts: Tensor  # [pieces], in characters
    ends: Tensor  # [pieces]

    def pool(self, spans: ArrayLike) -> Tensor:
        """[spans, layers, width]: the mean of the pieces that each span touches."""
        edges = torch.tensor(np.array(spans)).reshape(-1, 2)
        first = torch.searchsorted(self.ends, edges[:, 0].contiguous(), right=True)
        first = first.clamp(max=len(self.ends) - 1)
        after = torch.searchsorted(self.starts, edges[:, 1].contiguous())
        counts = (after - first).clamp(min=1)
        # Most words are one piece; the further pieces of the others are added to it.
        several = (counts > 1).nonzero()[:, 0]
        rest = counts[several] - 1
        span_of_piece = several.repeat_interleave(rest)
        steps = (
            torch.arange(len(span_of_piece)) - (rest.cumsum(0) - rest).repeat_interleave(rest) + 1
        )
        rows = self.vectors[torch.cat([first, first[span_of_piece] + steps])]
        pooled = rows[: len(first)].to(torch.float, copy=True)
        pooled.index_add_(0, span_of_piece, rows[len(first) :].float())
        pooled[several] /= counts[several, None, None]
        return pooled.to(device())


def read_vectors(path: Path) -> Encoded | None:
    """Read a safetensors file with the fields of `Encoded`. Return None if it cannot be read."""
    try:
        with safe_open(path, "pt") as stored:
            starts, ends = (stored.get_tensor(name).clone() for name in ("starts", "ends"))
            if len(starts) <= MAX_PIECES_IN_MEMORY:
                return Encoded(stored.get_tensor("vectors"), starts, ends)
        file = path.open("rb")
    except (OSError, SafetensorError):
        return None
    (length,) = _HEADER_LENGTH.unpack(file.read(_HEADER_LENGTH.size))
    entry = json.loads(file.read(length))["vectors"]
    offset = file.tell() + entry["data_offsets"][0]
    return Encoded(VectorFile(file, tuple(entry["shape"]), offset), starts, ends)


def write_vectors(path: Path, encoded: Encoded) -> None:
    """Write a safetensors file in parts. Its own library needs all the tensors in memory."""
    vectors, starts, ends = encoded
    count, first = len(starts), vectors[torch.tensor([0])]
    entries, offset = {}, 0
    for name, dtype, shape, size in (
        ("starts", "I64", [count], starts.nbytes),
        ("ends", "I64", [count], ends.nbytes),
        ("vectors", "F16", [count, *first.shape[1:]], count * first.nbytes),
    ):
        entries[name] = {"dtype": dtype, "shape": shape, "data_offsets": [offset, offset + size]}
        offset += size
    header = json.dumps(entries).encode()
    header += b" " * (-len(header) % _HEADER_LENGTH.size)
    with atomic_write(path) as stream:
        stream.write(_HEADER_LENGTH.pack(len(header)) + header)
        stream.write(torch.cat([starts, ends]).numpy().tobytes())
        for pieces in torch.split(torch.arange(count), _PIECES_PER_WRITE):
            stream.write(vectors[pieces].numpy().tobytes())
