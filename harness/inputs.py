"""Files, folders and text to be resolved, cut into documents that a worker can prepare."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee
from pathlib import Path
from typing import NamedTuple, TypeAlias

from scorer import Document, InputError
from scorer.characters import Span
from scorer.formats import CONLLU, conllu, crac, empty_file, format_by_name, read_documents
from scorer.formats import open_lines as open_format
from scorer.formats.lines import BYTE_ORDER_MARK, STDIN, FilePath, display_name, read_lines
from scorer.heads import CYCLE
from scorer.pairing import pair_documents
from scorer.problems import FullLog, Log, Place

from .parsing import parse_words
from .raw_text import Text, parse_text
from .trees import check_trees, with_trees

Source: TypeAlias = conllu.Chunk | Text | Document


class Item(NamedTuple):
    """One document to resolve."""

    source: Source
    trees: Document | None = None


class Prepared(NamedTuple):
    document: Document
    # The same words with the trees that resolvers are to see.
    parsed: Document
    # The lines that CoNLL-U output is written into.
    chunk: conllu.Chunk
    # For plain text: the text as read, and each word's span in it.
    text: tuple[str, Sequence[Span]] | None = None


def files_in(folder: Path, log: Log) -> list[Path]:
    """The files of known formats, in a fixed order. Hidden ones are left out silently."""
    files = []
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts):
            if format_by_name(path):
                files.append(path)
            else:
                cause = "skipped, since its extension is of no known format."
                log.warn(Place(str(folder)), f"{path.name} is {cause}", kind="files skipped")
    if not files:
        raise InputError("the folder holds no file of a known format.", Place(str(folder)))
    return files


def stem(path: FilePath) -> str:
    return "stdin" if path == STDIN else Path(Path(path).name.removesuffix(".gz")).stem


def read_sources(paths: Iterable[FilePath], has_parser: bool, log: Log) -> Iterator[Source]:
    files: list[FilePath] = []
    for path in paths:
        files += files_in(Path(path), log) if path != STDIN and Path(path).is_dir() else [path]
    for path in files:
        for source in _sources(path, has_parser, log):
            yield _named(source, stem(path)) if files[1:] else source


def _sources(path: FilePath, has_parser: bool, log: Log) -> Iterator[Source]:
    name, format = display_name(path), format_by_name(path)
    if format == crac.TEXT_FORMAT or (format is None and has_parser):
        yield plain_text(Text("".join(read_lines(path)), stem(path), name), has_parser)
        return
    format, lines = open_format(path)
    if format == CONLLU:
        yield from chunks_of(lines, name)
    elif path == STDIN:
        raise InputError("only CoNLL-U, or plain text with --parser, is read here.", Place(name))
    else:
        yield from read_documents(path, log)


def plain_text(text: Text, has_parser: bool) -> Text:
    if not text.content.replace(BYTE_ORDER_MARK, "").strip():
        raise empty_file(text.path)
    if not has_parser:
        raise InputError(
            "plain text has no trees, which resolvers need. Add --parser MODEL.udpipe, or give "
            "CoNLL-U from any Universal Dependencies parser.",
            Place(text.path),
        )
    return text


def chunks_of(lines: Iterable[str], name: str) -> Iterator[conllu.Chunk]:
    has_words = False
    for chunk in conllu.split(lines, name):
        has_words = has_words or conllu.has_nodes(chunk.lines)
        yield chunk
    if not has_words:
        raise empty_file(name)


def id_of(source: Source) -> str | None:
    return conllu.document_id(source.lines) if isinstance(source, conllu.Chunk) else source.id


def _named(source: Source, name: str) -> Source:
    """Where several files are joined, one without `# newdoc` would run into the one before."""
    if isinstance(source, Document):
        return source if source.id else replace(source, id=f"{name}-{source.place.line or 1}")
    if isinstance(source, Text) or conllu.opens_document(source.lines):
        return source
    first, *rest = source.lines
    lines = [
        f"# newdoc id = {' '.join(name.split())}\n",
        first.removeprefix(BYTE_ORDER_MARK),
        *rest,
    ]
    return source._replace(lines=lines, place=source.place.at(0))


def with_tree_file(sources: Iterable[Source], trees: FilePath | None, log: Log) -> Iterator[Item]:
    if trees is None:
        return map(Item, sources)
    sources, copies = tee(sources)
    pairs = pair_documents(map(_for_pairing, copies), read_documents(trees, log))
    return (Item(source, pair[1]) for pair, source in zip(pairs, sources, strict=True))


def _for_pairing(source: Source) -> Document:
    if isinstance(source, Text):
        raise InputError("--trees needs input that is split into words.", Place(source.path))
    if isinstance(source, Document):
        return source
    return Document(conllu.document_id(source.lines), (), place=source.place)


def parsed_version(
    document: Document, trees: Document | None, parser: str | None, log: Log
) -> Document:
    if trees:
        check_trees(document, trees, log)
    elif parser:
        trees = parse_words(document, parser)
    parsed = with_trees(document, trees) if trees else document
    for word in parsed.tree.cuts if parsed.rows else ():
        log.warn(parsed.place_of(word), CYCLE, kind="cycles")
    return parsed


def prepare(item: Item, parser: str | None, log: Log) -> Prepared:
    source = item.source
    if isinstance(source, Text):
        chunk, plain, spans = parse_text(source, parser or "")
        document, parsed = (conllu.parse(lines, FullLog()) for lines in (chunk, plain))
        document = replace(document, word_lines=())
        return Prepared(document, parsed, chunk, (source.content, spans))
    document = source if isinstance(source, Document) else conllu.parse(source, log)
    parsed = parsed_version(document, item.trees, parser, log)
    if isinstance(source, conllu.Chunk):
        return Prepared(document, parsed, source)
    document = replace(document, sentences=parsed.sentences, rows=parsed.rows, empty_nodes=None)
    return Prepared(document, parsed, _as_conllu(document))


def _as_conllu(document: Document) -> conllu.Chunk:
    lines = [f"# newdoc id = {' '.join(document.id.split())}\n" if document.id else "# newdoc\n"]
    for start, end, *_ in document.sentences:
        lines += [*(f"{row}\n" for row in document.rows[start:end]), "\n"]
    return conllu.Chunk(lines, document.place)
