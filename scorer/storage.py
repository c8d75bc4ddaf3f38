"""`read` and `write`, for programs."""

from collections.abc import Iterable, Iterator

from .conversion import Conversion
from .document import Document
from .formats.lines import FilePath
from .formats.reading import in_memory, read_documents
from .formats.table import WRITABLE, output_format
from .problems import InputError, Log


def read(path: FilePath, format: str | None = None, *, gold: bool = False) -> Iterator[Document]:
    """The documents of a file in any format, or of a folder of one-document files.

    Of a file that holds both gold and predicted clusters, `gold` chooses the first.
    """
    log = Log()
    yield from read_documents(path, log, format, is_key=gold)
    log.emit_python_warnings()


def write(
    documents: Document | Iterable[Document], path: FilePath, format: str | None = None
) -> None:
    """The format follows the extension. What it cannot hold is counted in a warning."""
    if format not in (None, *WRITABLE):
        raise InputError(f"format is {format!r}. Choose from {', '.join(WRITABLE)}.")
    log = Log()
    Conversion(format or output_format(path)).write(in_memory(documents), path, log)
    log.emit_python_warnings()
