"""Writing a file whole or not at all, and never over an input. All output goes through here."""

import gzip
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from .formats.lines import COMPRESSIONS, STDIN, FilePath
from .guard import replacing
from .problems import InputError, Place


@contextmanager
def atomic_write(path: FilePath | None) -> Iterator[BinaryIO | BufferedIOBase]:
    """Yield a stream whose content replaces the file once the block ends without an error.

    It is compressed if the extension says so. No path, or "-", means stdout.
    """
    if path is None or path == STDIN:
        yield sys.stdout.buffer
        return
    if names_folder(path):
        raise InputError("this names a folder. Give a file's name.", Place(os.fspath(path)))
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(_temporary_for(Path(path)))
            stack.enter_context(replacing(path))
            ending = Path(path).suffix.lower()
            if ending == ".gz":
                # Leave out the name and time, so that the same content gives the same bytes.
                yield stack.enter_context(gzip.GzipFile("", "wb", fileobj=stream, mtime=0))
            elif ending in COMPRESSIONS:
                yield stack.enter_context(import_module(COMPRESSIONS[ending][0]).open(stream, "wb"))
            else:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = f"cannot write the file: {error.strerror}."
        raise InputError(cause, Place(os.fspath(path))) from None


def names_folder(path: FilePath) -> bool:
    """Return whether the path is that of a folder, or ends in a slash."""
    return os.fspath(path).endswith(("/", os.sep)) or Path(path).is_dir()


@contextmanager
def _temporary_for(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        # A device or a pipe cannot be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    # Write to a file with no name first, so that a killed process leaves nothing behind.
    with tempfile.TemporaryFile(dir=target.parent) as unnamed:
        yield unnamed
        unnamed.seek(0)
        draft = target.with_name(f".harness-{os.urandom(16).hex()}.part")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                shutil.copyfileobj(unnamed, stream)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a temporary folder that is moved to `path` once the block ends without an error."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError("this is not empty. Remove it, or name a new folder.", Place(str(path)))
    with tempfile.TemporaryDirectory(prefix=".harness-", dir=path.absolute().parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft
        draft.replace(path)
