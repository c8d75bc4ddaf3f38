"""Recognising a file's format and reading its documents one at a time."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

from .. import limits
from ..document import Document
from ..problems import InputError, Log, Place
from . import conll2012, conllu
from .ahead import Ahead
from .folders import files_in, is_folder
from .lines import BYTE_ORDER_MARK, FilePath, display_name, read_lines
from .names import BRAT, CONLL_2012, CONLLU, CRAC_TEXT, JSON, choice_of, format_by_name, stem

Documents: TypeAlias = FilePath | Document | Iterable[Document]
_LONGEST_PREAMBLE = 10_000
_CONLLU_WORD = re.compile(r"(1|1-[0-9]+|0\.1)(\t[^\t]*){9}")
_CONLLU_COMMENT = re.compile(r"#\s*(newdoc|sent_id\s*=|global\.Entity)")


def open_lines(path: FilePath, format: str | None = None) -> tuple[str, Iterable[str]]:
    """The file's format and its lines. CoNLL-U is also recognised as .conll or .txt."""
    named = format or format_by_name(path)
    in_columns = named in (CONLLU, CONLL_2012)
    lines = read_lines(
        path, limits.COLUMN_LINE_LENGTH if in_columns else limits.DOCUMENT_LINE_LENGTH
    )
    if named and (format or named not in (CONLL_2012, CRAC_TEXT)):
        return named, lines
    seen, found = [], named or CONLLU
    for line in islice(lines, _LONGEST_PREAMBLE):
        seen.append(line)
        text = line.removeprefix(BYTE_ORDER_MARK).lstrip()
        if conll2012.BEGIN.match(text):
            found = CONLL_2012
        elif _CONLLU_WORD.match(text):
            found = CONLLU
        elif text.startswith(("{", "[")) and not named:
            found = JSON
        elif not text or text.startswith("#"):
            # So that a fault in its first word line gets CoNLL-U's message.
            found = CONLLU if _CONLLU_COMMENT.match(text) else found
            continue
        break
    return found, chain(seen, lines)


def read_documents(
    path: FilePath, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[Document]:
    """Of a file, or of a folder of one-document files.

    `is_key` chooses between the gold and the predictions of a file that holds both.
    """
    if is_folder(path):
        files = files_in(path, log)
        documents = (_only_document(Path(path), file, log, format, is_key) for file in files)
        yield from checked(documents, display_name(path), log)
    else:
        yield from checked(_documents(path, log, format, is_key), display_name(path), log)


def _documents(path: FilePath, log: Log, format: str | None, is_key: bool) -> Iterable[Document]:
    name, choice = display_name(path), choice_of(format)
    format, lines = open_lines(path, choice.format)
    if format == CONLLU:
        return (conllu.parse(chunk, log, is_key) for chunk in conllu.split(lines, name))
    if format == CONLL_2012:
        return conll2012.read(lines, name, log)
    # Only now, since most runs read columns alone.
    from . import brat, crac, json_documents

    if format == CRAC_TEXT:
        return crac.read_text(lines, name, log)
    if format == BRAT:
        return [brat.read(lines, name, log, choice.field)]
    return json_documents.read(lines, name, log, choice._replace(format=format), is_key)


def _only_document(
    folder: Path, path: Path, log: Log, format: str | None, is_key: bool
) -> Document:
    found = list(islice(_documents(path, log, format, is_key), 2))
    if not found:
        raise empty_file(str(path))
    if found[1:]:
        cause = "a folder is one corpus only if each file holds one document. Name the files."
        raise InputError(cause, found[1].place)
    inner = path.relative_to(folder) if path.is_relative_to(folder) else Path(path.name)
    name = inner.with_name(stem(path)).as_posix()
    # A brat document's id is its file's name, in which some characters must be escaped.
    return replace(found[0], id=found[0].id or (unquote(name) if found[0].format == BRAT else name))


def _read_annotated(
    path: FilePath, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[Document]:
    """As `read_documents`, for a file that is expected to hold coreference."""
    return annotated(read_documents(path, log, format, is_key), display_name(path), log)


def annotated_in(
    source: Documents, log: Log, format: str | None = None, is_key: bool = True
) -> Iterator[Document]:
    """As `read_annotated`, for a file or for documents in memory."""
    if isinstance(source, Ahead):
        return source.documents(
            partial(_read_annotated, source.path, format=format, is_key=is_key), log
        )
    if isinstance(source, str | os.PathLike):
        return _read_annotated(source, log, format, is_key)
    name = "<key>" if is_key else "<response>"
    return annotated(checked(in_memory(source), name, log), name, log)


def in_memory(source: Document | Iterable[Document]) -> Iterator[Document]:
    for document in [source] if isinstance(source, Document) else source:
        if not isinstance(document, Document):
            raise InputError(
                f"expected a path or Documents, not {type(document).__name__} items. "
                "Use scorer.read, Document.from_words or, for bare clusters, score_clusters."
            )
        yield document


def annotated(documents: Iterable[Document], name: str, log: Log) -> Iterator[Document]:
    has_mentions = False
    for document in documents:
        has_mentions = has_mentions or bool(document.annotations)
        yield document
    if not has_mentions:
        cause = "the file has no mentions, so it scores 0. Is it the right file and format?"
        log.warn(Place(name), cause, kind="files without mentions")


def checked(documents: Iterable[Document], name: str, log: Log) -> Iterator[Document]:
    """The same documents, which must have words and distinct ids."""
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


warn_if_no_mentions, check_documents = annotated, checked  # TEMP-ALIAS


read_annotated = annotated_in  # TEMP-ALIAS
