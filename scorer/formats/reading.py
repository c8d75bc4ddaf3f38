"""Recognising a file's format and reading its documents one at a time."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias, TypeVar
from urllib.parse import unquote

from .. import limits
from ..document import Document
from ..problems import InputError, Log, Place
from .folders import files_in, format_of_file, is_folder
from .format import InputFile
from .lines import BYTE_ORDER_MARK, FilePath, display_name, read_lines
from .names import BRAT, CONLLU, JSON, WEBANNO, stem
from .prefetch import Prefetched
from .table import FORMATS, parse_format

Documents: TypeAlias = FilePath | Document | Iterable[Document]
D = TypeVar("D")
_LONGEST_PREAMBLE = 10_000
_CONLLU_COMMENT = re.compile(r"#\s*(newdoc|sent_id\s*=|global\.Entity)")
# A word line with about ten columns.
_ALMOST_CONLLU = re.compile(r"[0-9][-.0-9]*(\s+\S+){7,10}\s*")


@dataclass(frozen=True)
class WholeFolder(os.PathLike[str]):
    """A folder that is one corpus, however many documents its files hold."""

    path: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.path


def as_one_corpus(source: D) -> D | WholeFolder:
    """Mark a folder as one corpus, as scoring across documents needs. Leave all else as it is."""
    is_plain = isinstance(source, str | Path) and is_folder(source)
    return WholeFolder(str(source)) if is_plain else source


def open_lines(path: FilePath, format: str | None = None) -> tuple[str, Iterable[str]]:
    """Return a file's format and its lines. Unless given, the format is found from the file."""
    named = format or format_of_file(path)
    in_columns = named and FORMATS[named].in_columns
    max_length = limits.COLUMN_LINE_LENGTH if in_columns else limits.DOCUMENT_LINE_LENGTH
    lines = read_lines(path, max_length)
    if named and (format or not FORMATS[named].shares_extensions):
        return named, lines
    # A .txt file may well start with a bracket without being JSON.
    candidates = [f for f in FORMATS.values() if not (named and f.name == JSON)]
    seen, fallback, is_certain = [], named, False
    for line in islice(lines, _LONGEST_PREAMBLE):
        seen.append(line)
        text = line.removeprefix(BYTE_ORDER_MARK).lstrip()
        for candidate in candidates:
            if candidate.recognises and candidate.recognises(text):
                return candidate.name, chain(seen, lines)
        if _CONLLU_COMMENT.match(text):
            # A fault in the first word line should then get CoNLL-U's message.
            fallback, is_certain = CONLLU, True
        elif text and not text.startswith("#"):
            resembles = FORMATS[fallback].resembles if fallback else _ALMOST_CONLLU.fullmatch
            if not (is_certain or resembles(text)):
                cause = f"this is in no known format. The formats are {', '.join(FORMATS)}."
                raise InputError(cause, Place(display_name(path), len(seen)))
            break
    return fallback or CONLLU, chain(seen, lines)


def read_documents(
    path: FilePath,
    log: Log,
    format: str | None = None,
    is_key: bool = True,
    needs_clusters: bool = True,
) -> Iterator[Document]:
    """Yield the documents of a file, or of a folder of one-document files.

    `is_key` chooses between the gold and the predictions of a file that holds both. The files of
    a response, which may be shards, or of a `WholeFolder` may hold any number of documents.
    `needs_clusters` is as in `InputFile`.
    """
    read = partial(_documents, log=log, format=format, is_key=is_key, needs_clusters=needs_clusters)
    if is_folder(path):
        files = files_in(path, log)
        documents = chain.from_iterable(
            _in_folder(path, file, read(file), is_key) for file in files
        )
        yield from check_documents(documents, display_name(path), log)
    else:
        yield from check_documents(read(path), display_name(path), log)


def _documents(
    path: FilePath, log: Log, format: str | None, is_key: bool, needs_clusters: bool
) -> Iterable[Document]:
    format, options = parse_format(format)
    format, lines = open_lines(path, format)
    file = InputFile(lines, display_name(path), log, is_key, options, needs_clusters)
    return FORMATS[format].read(file)


def _in_folder(
    folder: FilePath, path: Path, documents: Iterable[Document], is_key: bool
) -> Iterable[Document]:
    documents = iter(documents)
    found = list(islice(documents, 2))
    if not found:
        raise empty_file(str(path))
    if len(found) > 1 and (isinstance(folder, WholeFolder) or not is_key):
        return chain(found, documents)
    if len(found) > 1:
        cause = "a folder is one corpus only if each file holds one document. Name the files."
        raise InputError(cause, found[1].place)
    inner = path.relative_to(folder) if path.is_relative_to(folder) else Path(path.name)
    name = inner.with_name(stem(path)).as_posix()
    # Where a writer names each file after its document, it must escape some characters.
    name = unquote(name) if found[0].format in (BRAT, WEBANNO) else name
    return [replace(found[0], id=found[0].id or name)]


def read_annotated(
    source: Documents, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[Document]:
    """Return the documents of a path or in memory, with a warning if they hold no mentions."""
    if isinstance(source, Prefetched):
        return source.documents(
            partial(read_annotated, source.path, format=format, is_key=is_key), log
        )
    if isinstance(source, str | os.PathLike):
        name, documents = display_name(source), read_documents(source, log, format, is_key)
    else:
        name = "<key>" if is_key else "<response>"
        documents = check_documents(in_memory(source), name, log)
    return warn_if_no_mentions(documents, name, log)


def in_memory(source: Document | Iterable[Document]) -> Iterator[Document]:
    for document in [source] if isinstance(source, Document) else source:
        if not isinstance(document, Document):
            raise InputError(
                f"expected a path or Documents, not {type(document).__name__} items. "
                "Use scorer.read, Document.from_words or, for bare clusters, score_clusters."
            )
        yield document


def warn_if_no_mentions(documents: Iterable[Document], name: str, log: Log) -> Iterator[Document]:
    has_mentions = False
    for document in documents:
        has_mentions = has_mentions or bool(document.annotations or document.deixis)
        yield document
    if not has_mentions:
        cause = "the file has no mentions, so it scores 0. Is it the right file and format?"
        log.warn(Place(name), cause, kind="files without mentions")


def check_documents(documents: Iterable[Document], name: str, log: Log) -> Iterator[Document]:
    """Yield the documents, checking that their ids are distinct and that they hold words."""
    seen: dict[str, Place] = {}
    has_words = False
    for document in documents:
        if document.id in seen:
            first = seen[document.id]
            where = f"at line {first.line}" if first.path == document.place.path else f"in {first}"
            cause = f"this document id is already used {where if first.line else 'before'}."
            log.error(document.place, f"{cause} Rename one.")
        elif document.id is not None:
            seen[document.id] = document.place
        has_words = has_words or bool(document.forms)
        yield document
    if not has_words:
        raise empty_file(name)


def empty_file(name: str) -> InputError:
    return InputError("the file is empty: it holds no words.", Place(name))
