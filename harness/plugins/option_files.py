"""The state of the files that a resolver's options name, so that the cache notices a change."""

import dataclasses
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from scorer.formats.folders import FileSet


def option_files(options: object) -> list[object]:
    """Return the state of each file and folder in a resolver's `Options`, defaults included."""
    return [_state(path) for path in _paths_in(options)]


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, FileSet):
        yield from value.files
    elif isinstance(value, os.PathLike):
        yield Path(value)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _paths_in(getattr(value, field.name))
    elif isinstance(value, tuple | list | set | frozenset):
        paths = [path for item in value for path in _paths_in(item)]
        yield from sorted(paths) if isinstance(value, set | frozenset) else paths


def _state(path: Path) -> object:
    """Hash a file. A folder may hold many gigabytes, so use its files' sizes and times."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = ((file, file.stat()) for file in sorted(path.rglob("*")) if file.is_file())
    listing = [(str(file.relative_to(path)), s.st_size, s.st_mtime_ns) for file, s in files]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()
