"""What the formats with a file for each document share: file names, and files that go together."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from urllib.parse import quote

from ..document import Document
from ..files import new_folder
from ..problems import InputError, Place
from .lines import STDIN, FilePath
from .names import stem


def companion(path: str, extension: str, what: str) -> Path:
    """Return the file of the same name and another extension. `what` describes it to the user."""
    beside = (Path(path).with_name(stem(path) + end) for end in (extension, extension.upper()))
    if not (found := next(filter(Path.is_file, beside), None)):
        raise InputError(f"its {what}, {stem(path)}{extension}, must be beside it.", Place(path))
    return found


@contextmanager
def files_written(
    documents: Iterable[Document],
    path: FilePath,
    extension: str,
    write: Callable[[Document, Path], None],
) -> Iterator[Path | None]:
    """Write a single document to a path with the extension, or else make a folder of files.

    Yield that folder, if there is one, so that more can be added before it is moved into place.
    """
    if path == STDIN:
        raise InputError("this format needs a file for each document. Name a folder with -o.")
    documents = iter(documents)
    first, target = list(islice(documents, 2)), Path(path)
    if len(first) == 1 and target.suffix.lower() == extension:
        write(first[0], target)
        yield None
        return
    with new_folder(target) as folder:
        for number, document in enumerate(chain(first, documents), 1):
            name = quote(document.id or f"{number:06}", safe=" ")
            # A name that starts with a full stop would be hidden.
            name = f"%2E{name[1:]}" if name.startswith(".") else name
            if (folder / f"{name}{extension}").exists():
                raise InputError("another document has the same file name.", document.place)
            write(document, folder / f"{name}{extension}")
        yield folder
