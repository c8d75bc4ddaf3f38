"""Pairing a submission's files with the key's. Either side is a file, a folder or a zip."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from .. import limits
from ..files import atomic_write
from ..formats.folders import visible_files
from ..formats.lines import FilePath, display_name
from ..formats.names import stem, unpacked_name
from ..problems import InputError, Log, Place, quoted

# What macOS adds to a zip.
_RESOURCE_FOLDER = "__MACOSX"


class Member(NamedTuple):
    """One file of a submission or a key."""

    path: FilePath
    # For messages, as in "run.zip/en_gum.conllu".
    name: str
    # Its path within the folder or zip. A file given by itself has none.
    inner: PurePosixPath | None = None


def members(path: FilePath, stack: ExitStack) -> list[Member]:
    """Return the files. Those of a zip are unpacked, and last until the stack is closed."""
    name = display_name(path)
    if Path(name).is_dir():
        inner = (PurePosixPath(f.relative_to(name).as_posix()) for f in visible_files(Path(name)))
        found = [Member(Path(name, file), str(Path(name, file)), file) for file in inner]
    elif name.lower().endswith(".zip"):
        found = list(_unpacked(name, Path(stack.enter_context(TemporaryDirectory()))))
    else:
        return [Member(path, name)]
    if not found:
        raise InputError("there are no files in it.", Place(name))
    return found


def _unpacked(name: str, folder: Path) -> Iterator[Member]:
    try:
        with ZipFile(name) as archive:
            by_ratio = Path(name).stat().st_size * limits.COMPRESSION_RATIO
            limit = min(limits.DECOMPRESSED_SIZE, max(limits.RATIO_APPLIES_FROM, by_ratio))
            if sum(entry.file_size for entry in archive.infolist()) > limit:
                raise limits.exceeded("the decompressed size", limit, Place(name))
            for number, entry in enumerate(archive.infolist()):
                inner = PurePosixPath(entry.filename)
                is_hidden = inner.name.startswith(".") or _RESOURCE_FOLDER in inner.parts
                if entry.is_dir() or is_hidden:
                    continue
                # An entry's path is not trusted: only its last part names the unpacked file.
                path = folder / f"{number}-{unpacked_name(inner.name)}"
                with archive.open(entry) as packed, atomic_write(path) as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                yield Member(path, f"{name}/{inner}", inner)
    except (OSError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the zip: {cause}.", Place(name)) from None


def paired_files(
    keys: list[Member], responses: list[Member], submission: str, log: Log
) -> Iterator[tuple[Member, Member | None]]:
    """Yield each key with the response of its name, and report the files that have no partner."""
    if len(keys) == len(responses) == 1 and not (keys[0].inner and responses[0].inner):
        yield keys[0], responses[0]
        return
    unpaired = list(responses)
    for key in keys:
        found = next((file for file in unpaired if stem(file.name) == stem(key.name)), None)
        wanted = key.inner or PurePosixPath(Path(key.name).name)
        if not found and responses[0].inner:
            log.error(Place(submission), f"there is no file {quoted(str(wanted), 200)}. Add it.")
        elif found and found.inner not in (None, wanted):
            cause = f"the key's file is {quoted(str(wanted), 200)}. Give this one the same path."
            log.error(Place(found.name), cause)
        unpaired = [file for file in unpaired if file is not found]
        if found or responses[0].inner:
            yield key, found
    for file in unpaired:
        # Beside other files it does no harm. Alone, it is what the user asked about.
        if file.inner:
            log.warn(Place(file.name), "the key has no file of this name.", kind="extra files")
        else:
            log.error(Place(file.name), "the key has no file of this name.")
