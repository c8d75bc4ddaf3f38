"""The files of a folder."""

from dataclasses import dataclass
from pathlib import Path

from ..problems import InputError, Log, Place
from .lines import STDIN, FilePath, numbered_rows, read_lines
from .names import stem, unpacked_name
from .table import FORMATS, format_by_name


@dataclass(frozen=True)
class FileSet:
    """Files that are read as a folder, wherever they lie."""

    name: str
    files: tuple[Path, ...]

    def __fspath__(self) -> str:
        return self.name


def is_folder(path: FilePath) -> bool:
    return isinstance(path, FileSet) or (path != STDIN and Path(path).is_dir())


def visible_files(folder: Path) -> list[Path]:
    """Return a folder's files in order, without hidden ones or those that accompany another."""
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    ]
    companions = {
        path.with_name(stem(path) + spelling)
        for path in files
        if (format := format_by_name(path))
        for ending in FORMATS[format].companions
        for spelling in (ending, ending.upper())
    }
    kept = (path for path in files if path not in companions)
    return [path for path in kept if not (companions and path.suffix == ".conf")]


def format_of_file(path: FilePath) -> str | None:
    """Return the format that a file's name gives, unless the file lacks that format's header."""
    named = format_by_name(path)
    if named and (header := FORMATS[named].header) and Path(path).is_file():
        _, first = next(numbered_rows(read_lines(path)), (0, ""))
        return named if header.match(first) else None
    return named


def is_one_corpus(folder: Path) -> bool:
    """Tell whether a folder's files are in a format that has a file for each document."""
    formats = filter(None, map(format_of_file, visible_files(folder)))
    return any(FORMATS[format].one_per_file for format in formats)


def files_in(folder: FilePath, log: Log, also: tuple[str, ...] = ()) -> list[Path]:
    """Return a folder's files of known formats or with an extension in `also`. Warn of the rest."""
    if isinstance(folder, FileSet):
        return list(folder.files)
    files = []
    for path in visible_files(Path(folder)):
        if format_of_file(path) or unpacked_name(path).lower().endswith(also):
            files.append(path)
        else:
            cause = f"{path.name} is skipped, since its extension is of no known format."
            log.warn(Place(str(folder)), cause, kind="files skipped")
    if not files:
        raise InputError("the folder holds no file of a known format.", Place(str(folder)))
    return files
