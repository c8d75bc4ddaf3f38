"""The encoder's vectors as safetensors files, so that a text is encoded only once."""

import json
import struct
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from scorer.files import atomic_write

from . import vectors as in_memory
from .features import equal_parts
from .vectors import Encoded, VectorFile

# A safetensors file starts with the length of its JSON header, which is a multiple of 8.
_HEADER_LENGTH = struct.Struct("<Q")
_PIECES_PER_WRITE = 1000


def read_vectors(path: Path) -> Encoded | None:
    """Read a safetensors file with the fields of `Encoded`. Return None if it cannot be read."""
    try:
        with safe_open(path, "np") as stored:
            starts, ends = (stored.get_tensor(name) for name in ("starts", "ends"))
            if len(starts) <= in_memory.MAX_PIECES_IN_MEMORY:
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
    count, first = len(starts), vectors[np.array([0])]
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
        stream.write(starts.tobytes() + ends.tobytes())
        for start, end in equal_parts(count, _PIECES_PER_WRITE):
            stream.write(vectors[np.arange(start, end)].tobytes())
