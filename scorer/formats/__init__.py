"""Recognising a file's format and reading its documents one at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from .. import limits
from ..document import Document
from ..problems import InputError, Log, Place, quoted
from . import conll2012, conllu, crac, json_documents
from .lines import BYTE_ORDER_MARK, FilePath, display_name, read_lines

CONLLU = "conllu"
FORMATS = (CONLLU, conll2012.FORMAT, *json_documents.READERS, crac.TEXT_FORMAT)
_ANY_JSON = "json"
_BY_ENDING = {
    ".conllu": CONLLU,
    ".conll": conll2012.FORMAT,
    "_conll": conll2012.FORMAT,
    ".json": _ANY_JSON,
    ".jsonl": _ANY_JSON,
    ".jsonlines": _ANY_JSON,
    ".txt": crac.TEXT_FORMAT,
}
_LONGEST_PREAMBLE = 10_000


def format_by_name(path: FilePath) -> str | None:
    name = display_name(path).lower().removesuffix(".gz")
    return next((format for ending, format in _BY_ENDING.items() if name.endswith(ending)), None)


def open_lines(path: FilePath, format: str | None = None) -> tuple[str, Iterable[str]]:
    """The file's format and its lines."""
    if format is not None and format not in FORMATS:
        raise InputError(f"unknown format {quoted(format)}. Choose from {', '.join(FORMATS)}.")
    format = format or format_by_name(path)
    in_columns = format in (CONLLU, conll2012.FORMAT)
    lines = read_lines(
        path, limits.COLUMN_LINE_LENGTH if in_columns else limits.DOCUMENT_LINE_LENGTH
    )
    if format:
        return format, lines
    seen = []
    for line in islice(lines, _LONGEST_PREAMBLE):
        seen.append(line)
        text = line.removeprefix(BYTE_ORDER_MARK).lstrip()
        if conll2012.BEGIN.match(text):
            return conll2012.FORMAT, chain(seen, lines)
        if text.startswith(("{", "[")):
            return _ANY_JSON, chain(seen, lines)
        if text and not text.startswith("#"):
            break
    return CONLLU, chain(seen, lines)


def read_documents(
    path: FilePath, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[Document]:
    """`is_key` chooses between the gold and the predictions of a file that holds both."""
    return (document for document, _ in _read(path, log, format, is_key))


def read_annotated(
    path: FilePath, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[Document]:
    """As `read_documents`, for a file that is expected to hold coreference."""
    return (document for document, _ in read_with_lines(path, log, format, is_key))


def read_with_lines(
    path: FilePath, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[tuple[Document, conllu.Chunk | None]]:
    """As `read_annotated`, with each CoNLL-U document's own lines."""
    has_mentions = False
    for document, chunk in _read(path, log, format, is_key):
        has_mentions = has_mentions or bool(document.annotations)
        yield document, chunk
    if not has_mentions:
        cause = "the file has no mentions, so it scores 0. Is it the right file and format?"
        log.warn(Place(display_name(path)), cause, kind="files without mentions")


def _read(
    path: FilePath, log: Log, format: str | None, is_key: bool
) -> Iterator[tuple[Document, conllu.Chunk | None]]:
    name = display_name(path)
    format, lines = open_lines(path, format)
    documents: Iterable[tuple[Document, conllu.Chunk | None]]
    if format == CONLLU:
        documents = ((conllu.parse(chunk, log), chunk) for chunk in conllu.split(lines, name))
    elif format == conll2012.FORMAT:
        documents = zip(conll2012.read(lines, name, log), repeat(None))
    elif format == crac.TEXT_FORMAT:
        documents = zip(crac.read_text(lines, name, log), repeat(None))
    else:
        chosen = None if format == _ANY_JSON else format
        documents = zip(json_documents.read(lines, name, log, chosen, is_key), repeat(None))
    seen: dict[str, Place] = {}
    has_words = False
    for document, chunk in documents:
        if document.id is not None:
            first = seen.setdefault(document.id, document.place)
            if first is not document.place:
                cause = f"this document id is already used at line {first.line}. Rename one."
                log.error(document.place, cause)
        has_words = has_words or bool(document.forms)
        yield document, chunk
    if not has_words:
        raise empty_file(name)


def empty_file(name: str) -> InputError:
    return InputError("the file is empty: it holds no words.", Place(name))
