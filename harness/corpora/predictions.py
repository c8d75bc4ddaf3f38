"""Files of predictions, read so that most of the parsing is left to the workers."""

from collections.abc import Iterable, Iterator

from scorer import Document
from scorer.document import Chunk
from scorer.formats import conllu
from scorer.formats.folders import is_folder
from scorer.formats.format import InputFile
from scorer.formats.lines import FilePath, display_name
from scorer.formats.names import CONLLU
from scorer.formats.reading import check_documents, open_lines, read_annotated, warn_if_no_mentions
from scorer.formats.table import FORMATS, format_by_name
from scorer.problems import Log

_UNPARSED = "unparsed"


def read_predictions(path: FilePath, log: Log, format: str | None) -> Iterator[Document]:
    """Yield the documents, some with only an id and a place until `parse_prediction` is called."""
    if format or is_folder(path) or format_by_name(path) != CONLLU:
        return read_annotated(path, log, format, is_key=False)
    name, (found, lines) = display_name(path), open_lines(path)
    if found == CONLLU:
        documents = _lazily(conllu.split(lines, name), log)
    else:
        documents = iter(FORMATS[found].read(InputFile(lines, name, log, is_key=False)))
    return warn_if_no_mentions(check_documents(documents, name, log), name, log)


def _lazily(chunks: Iterable[Chunk], log: Log) -> Iterator[Document]:
    """Parse only up to the first mention, which shows that the file is annotated."""
    chunks = iter(chunks)
    for chunk in chunks:
        yield (document := conllu.parse(chunk, log, is_key=False))
        if document.annotations and document.forms:
            break
    for chunk in chunks:
        name = conllu.document_id(chunk.lines)
        place = chunk.place._replace(document=name)
        yield Document(name, (), format=_UNPARSED, place=place, chunk=chunk)


def parse_prediction(document: Document, log: Log) -> Document:
    """Finish reading a document from `read_predictions`."""
    is_unparsed = document.format == _UNPARSED
    return conllu.parse(document.chunk, log, False) if is_unparsed and document.chunk else document
