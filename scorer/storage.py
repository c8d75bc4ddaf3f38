"""The public functions `read` and `write`."""

from collections.abc import Iterable, Iterator

from .conversion import Conversion
from .document import Document
from .formats.lines import FilePath
from .formats.reading import in_memory, read_documents
from .formats.table import output_format
from .problems import Log


def read(path: FilePath, format: str | None = None, *, gold: bool = False) -> Iterator[Document]:
    """Yield the documents of a file in any format, or of a folder of one-document files.

    Args:
        path: The file or folder, or "-" for stdin. A file may be compressed.
        format: The format's name, perhaps with options, as in `json:field=predictions`.
            By default it is found from the file's name and content.
        gold: Of a file that holds both gold and predicted clusters, read the gold ones.
    """
    log = Log()
    yield from read_documents(path, log, format, is_key=gold)
    log.emit_python_warnings()


def write(
    documents: Document | Iterable[Document], path: FilePath, format: str | None = None
) -> None:
    """Write documents to a file. What the format cannot hold is counted in a warning.

    Args:
        documents: One document or several.
        path: The file, or "-" for stdout. For several documents in brat's format, a new folder.
        format: The format's name. By default it follows the extension.
    """
    log = Log()
    Conversion(format or output_format(path)).write(in_memory(documents), path, log)
    log.emit_python_warnings()
