"""Reading files and stdin as lines of UTF-8 text, within the size limits."""

import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from .. import limits
from ..guard import note_input
from ..problems import InputError, Place

FilePath: TypeAlias = str | os.PathLike[str]
STDIN = "-"
BYTE_ORDER_MARK = "\ufeff"
_BLOCK_LENGTH = 1 << 18
# Each extension's module, and how its files begin.
COMPRESSIONS = {
    ".gz": ("gzip", b"\x1f\x8b"),
    ".xz": ("lzma", b"\xfd7zXZ\0"),
    ".bz2": ("bz2", b"BZh"),
}
_ZIP_START = b"PK\3\4"
_BZIP_BLOCK_STARTS = (b"1AY&SY", b"\x17rE8P\x90")


def display_name(path: FilePath) -> str:
    return "<stdin>" if path == STDIN else os.fspath(path)


def read_lines(path: FilePath, max_length: int = limits.DOCUMENT_LINE_LENGTH) -> Iterator[str]:
    """Yield each line with its line end, so that a writer can leave the bytes as they were."""
    return chain.from_iterable(_blocks(path, max_length))


def numbered_rows(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that is not blank, with its number and without its line end."""
    for number, line in enumerate(lines, 1):
        if (row := line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n")).strip():
            yield number, row


def _blocks(path: FilePath, max_length: int) -> Iterator[list[str]]:
    place = Place(display_name(path))
    lines_read = size = 0
    try:
        with ExitStack() as stack:
            text, max_size = _open(path, stack)
            while block := text.read(_BLOCK_LENGTH) + text.readline(max_length + 1):
                size += len(block)
                if size > max_size:
                    raise limits.exceeded("the decompressed size", max_size, place)
                # Not `splitlines`, which also breaks at form feeds and Unicode's separators.
                lines = io.StringIO(block, newline="").readlines()
                _check_encoding(block, lines, place.at(lines_read + 1))
                lines_read += len(lines)
                if len(lines[-1]) > max_length:
                    raise limits.exceeded("the line's length", max_length, place.at(lines_read))
                yield lines
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"cannot read the file: {error.strerror}.", place) from None
        cause = f"the compressed data is damaged ({error}). Copy it again."
        raise InputError(cause, place) from None


def _open(path: FilePath, stack: ExitStack) -> tuple[io.TextIOWrapper, int]:
    """Return the decompressed text, and the most characters that it may hold."""
    source = sys.stdin.fileno() if path == STDIN else Path(path)
    raw = stack.enter_context(open(source, "rb", closefd=path != STDIN))  # noqa: SIM115
    note_input(raw.fileno())
    stream, max_size, start = raw, sys.maxsize, raw.peek(10)
    if start.startswith(_ZIP_START):
        cause = "this is a zip archive, or an office document. Unpack it, or save it as plain text."
        raise InputError(cause, Place(display_name(path)))
    module = next((name for name, magic in COMPRESSIONS.values() if start.startswith(magic)), None)
    # Plain text may begin with "BZh" too, so check the bytes that follow.
    if module and (module != "bz2" or start[4:10] in _BZIP_BLOCK_STARTS):
        stream = import_module(module).open(raw)
        by_ratio = os.fstat(raw.fileno()).st_size * limits.COMPRESSION_RATIO or sys.maxsize
        max_size = min(limits.DECOMPRESSED_SIZE, max(limits.RATIO_APPLIES_FROM, by_ratio))
    # Bad bytes are let through as surrogates so that the error can name their line.
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="surrogateescape", newline="")
    return stack.enter_context(text), max_size


def _check_encoding(block: str, lines: list[str], first: Place) -> None:
    if _is_text(block):
        return
    offset = next(offset for offset, line in enumerate(lines) if not _is_text(line))
    raise InputError(
        "the text is not UTF-8, or holds a NUL. Save or convert the file as UTF-8.",
        first.at((first.line or 1) + offset),
    )


def _is_text(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    # UTF-16 without a byte-order mark is valid UTF-8, full of NULs.
    return "\0" not in text
