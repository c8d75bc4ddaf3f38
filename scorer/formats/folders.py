"""The files of a folder."""

from dataclasses import dataclass
from pathlib import Path

from ..problems import InputError, Log, Place
from .lines import STDIN, FilePath
from .table import format_by_name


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
    """Return a folder's files in order, without hidden ones or brat's texts and settings."""
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    ]
    texts = {
        path.with_suffix(ending)
        for path in files
        if path.suffix.lower() == ".ann"
        for ending in (".txt", ".TXT")
    }
    return [path for path in files if path not in texts and not (texts and path.suffix == ".conf")]


def files_in(folder: FilePath, log: Log) -> list[Path]:
    """Return a folder's files of known formats, and warn of the others."""
    if isinstance(folder, FileSet):
        return list(folder.files)
    files = []
    for path in visible_files(Path(folder)):
        if format_by_name(path):
            files.append(path)
        else:
            cause = f"{path.name} is skipped, since its extension is of no known format."
            log.warn(Place(str(folder)), cause, kind="files skipped")
    if not files:
        raise InputError("the folder holds no file of a known format.", Place(str(folder)))
    return files
