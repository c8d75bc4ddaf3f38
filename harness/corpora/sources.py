"""Files, folders and strings to be resolved, cut into documents that a worker can prepare."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from scorer import Document, InputError
from scorer.document import Chunk
from scorer.formats import conll2012, conllu, universal_anaphora
from scorer.formats.conllu_lines import one_line
from scorer.formats.folders import FileSet, files_in, format_of_file, is_folder, visible_files
from scorer.formats.format import InputFile
from scorer.formats.lines import BYTE_ORDER_MARK, STDIN, FilePath, display_name, read_lines
from scorer.formats.names import CONLLU, CRAC_TEXT, stem
from scorer.formats.reading import Documents, empty_file, open_lines, read_annotated, read_documents
from scorer.formats.table import format_by_name
from scorer.problems import Log, Place

from .extensions import HTML_EXTENSIONS, record_format
from .named import locate

# How many lines are read to guess a file's format.
_SNIFFED_LINES = 1000
_CHARACTERS_PER_WORD = 5
_TEXT_EXTENSIONS = (".md", ".markdown", ".text", ".rst")
# It also matches a word line with spaces for tabs, so that the CoNLL-U reader reports that.
_CONLLU_LINE = re.compile(
    r"\ufeff?(#\s*(newdoc|sent_id\s*=|global\.)|[0-9][0-9.-]*(\t[^\t]*){8}|1( +\S+){5} +[0-9]+ )"
)
_RECORDS_ADVICE = "To resolve a field of each record, use `harness resolve --text-field NAME`."
_JSON = re.compile(r'\ufeff?\s*(\[\s*)?\{\s*"')


class Text(NamedTuple):
    """A document of plain text."""

    content: str
    # Without one, it is named after its number.
    id: str | None
    place: Place


Source: TypeAlias = Chunk | Text | Document


def read_corpus(corpus: Documents, log: Log, format: str | None = None) -> Iterator[Document]:
    """Yield the annotated documents of a named corpus, a file, a folder or an iterable."""
    return read_annotated(locate(corpus) if isinstance(corpus, str) else corpus, log, format)


def files_of(paths: Iterable[FilePath], log: Log) -> list[FilePath]:
    """Return the paths, replacing each folder with its files."""
    listed = (_files_in(path, log) if is_folder(path) else [path] for path in paths)
    return [file for files in listed for file in files]


def _files_in(folder: FilePath, log: Log) -> list[Path]:
    """Take Markdown for text, unless it stands beside annotated files, as their README does."""
    files = [] if isinstance(folder, FileSet) else visible_files(Path(folder))
    is_corpus = any(format_of_file(file) not in (None, CRAC_TEXT) for file in files)
    # Beside other texts, a page is more likely to be an earlier output.
    has_only_pages = not any(format_of_file(f) or f.suffix in _TEXT_EXTENSIONS for f in files)
    texts = HTML_EXTENSIONS * has_only_pages + _TEXT_EXTENSIONS
    return files_in(folder, log, () if is_corpus else texts)


def read_sources(paths: Iterable[FilePath], log: Log) -> Iterator[Source | InputError]:
    """Yield each document. A file's error is yielded too, so that a run can go on to the next."""
    files = files_of(paths, log)
    for path in files:
        try:
            for source in _sources(path, log):
                yield _named(source, stem(path)) if len(files) > 1 else source
        except InputError as error:
            yield error


def _sources(path: FilePath, log: Log) -> Iterator[Source]:
    name, format = display_name(path), format_of_file(path)
    if format is None and record_format(path) in ("csv", "parquet"):
        raise InputError(f"this is a table of records. {_RECORDS_ADVICE}", Place(name))
    if format not in (None, CRAC_TEXT):
        format, content = open_lines(path)
        return (
            chunks_of(content, name)
            if format == CONLLU
            else read_documents(path, log, needs_clusters=False)
        )
    lines = read_lines(path)
    first = list(islice(lines, _SNIFFED_LINES))
    if first and universal_anaphora.HEADER.match(first[0].removeprefix(BYTE_ORDER_MARK)):
        return universal_anaphora.read(InputFile(chain(first, lines), name, log))
    if _is_conllu(first) and (format is None or open_lines(path)[0] == CONLLU):
        return chunks_of(chain(first, lines), name)
    if format is None and (_JSON.match("".join(first)) or any(map(conll2012.BEGIN.match, first))):
        if path == STDIN:
            raise InputError("only CoNLL-U or plain text is read here.", Place(name))
        return read_documents(path, log, needs_clusters=False)
    if path == STDIN and not first:
        # More often a failed command before the pipe than an empty text.
        raise empty_file(name)
    return iter([Text("".join(chain(first, lines)), stem(path), Place(name))])


def _is_conllu(lines: Iterable[str]) -> bool:
    return any(map(_CONLLU_LINE.match, lines))


def string_sources(content: str) -> Iterator[Source]:
    """Yield the documents in a string of CoNLL-U or plain text."""
    if _is_conllu(islice(io.StringIO(content, newline=""), _SNIFFED_LINES)):
        return chunks_of(io.StringIO(content, newline=""), "<string>")
    if format_by_name(content) and len(content.split()) == 1:
        raise InputError("a string is the content itself. For a file, give a pathlib.Path.")
    return iter([Text(content, "text", Place("<string>"))])


def chunks_of(lines: Iterable[str], name: str) -> Iterator[Chunk]:
    """Cut CoNLL-U lines into documents. It is an error if there are no words."""
    has_words = False
    for chunk in conllu.split(lines, name):
        has_words = has_words or conllu.has_nodes(chunk.lines)
        yield chunk
    if not has_words:
        raise empty_file(name)


def id_of(source: Source) -> str | None:
    return conllu.document_id(source.lines) if isinstance(source, Chunk) else source.id


def size_of(source: Source) -> int:
    """Estimate the number of words."""
    if isinstance(source, Text):
        return len(source.content) // _CHARACTERS_PER_WORD
    return len(source.lines if isinstance(source, Chunk) else source.forms)


def _named(source: Source, name: str) -> Source:
    """Give a document an id, without which it would merge with the previous one in the output."""
    if isinstance(source, Document):
        return source if source.id else replace(source, id=f"{name}-{source.place.line or 1}")
    if isinstance(source, Text) or conllu.opens_document(source.lines):
        return source
    return conllu.with_newdoc(source, f"# newdoc id = {one_line(name)}")


def count_documents(paths: Iterable[FilePath], texts: bool) -> int | None:
    """Count documents for a progress bar, or return None if an input can be read only once.

    With `texts`, a .txt file is plain text and not an annotated format.
    """
    try:
        files = files_of(paths, Log())
        if not all(path != STDIN and Path(path).is_file() for path in files):
            return None
        return sum(_count(path, texts) for path in files)
    except InputError:
        return None


def _count(path: FilePath, texts: bool) -> int:
    is_quick = texts or format_by_name(path) == CONLLU
    return sum(1 for _ in (_sources if is_quick else read_documents)(path, Log()))
