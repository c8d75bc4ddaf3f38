"""Keeping a command from writing over a file that it reads.

`read_lines` notes each file that it opens, and `atomic_write` asks before it replaces one. Files
are compared by device and inode, so the spelling of a path and links make no difference.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeAlias

from .problems import InputError, Place

# A path, or the descriptor of an open file.
_File: TypeAlias = str | os.PathLike[str] | int
_Identity: TypeAlias = tuple[int, int]


@dataclass
class _Files:
    inputs: set[_Identity] = field(default_factory=set)
    replaceable: set[_Identity] = field(default_factory=set)
    # The existing files whose replacements are being written, with their names.
    outputs: dict[_Identity, str] = field(default_factory=dict)

    def check(self, identity: _Identity) -> None:
        is_protected = identity in self.inputs and identity not in self.replaceable
        if is_protected and identity in self.outputs:
            cause = "this is an input, which would be lost. Choose another output file."
            raise InputError(cause, Place(self.outputs[identity]))


_current: ContextVar[_Files | None] = ContextVar("files", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this block, refuse to replace a file that is read in it. Blocks may be nested."""
    token = _current.set(_current.get() or _Files())
    try:
        yield
    finally:
        _current.reset(token)


def note_input(file: _File) -> None:
    """Record that a file is read. Whatever is not an ordinary file is ignored."""
    if (files := _current.get()) and (identity := _identity(file)):
        files.inputs.add(identity)
        files.check(identity)


def allow_new_version(path: _File) -> None:
    """Let an input be replaced. The caller knows that the output is its own new version."""
    if (files := _current.get()) and (identity := _identity(path)):
        files.replaceable.add(identity)


def is_same_file(first: _File, second: _File) -> bool:
    """Return whether both name one existing file."""
    return (identity := _identity(first)) is not None and identity == _identity(second)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[None]:
    """Refuse if the file was read before this block or is read in it.

    The block writes the new content, and the caller puts it in place afterwards.
    """
    files, identity = _current.get(), _identity(path)
    if not files or not identity:
        yield
        return
    files.outputs[identity] = os.fspath(path)
    try:
        files.check(identity)
        yield
        # A run with --keep-going carries on after the error of `note_input`.
        files.check(identity)
    finally:
        files.outputs.pop(identity, None)
    # The system may give the inode to another file.
    files.inputs.discard(identity)
    files.replaceable.discard(identity)


def _identity(file: _File) -> _Identity | None:
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
