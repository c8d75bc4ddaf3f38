"""brat's standoff format: a document is NAME.ann, with offsets into NAME.txt."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..document import Annotation, Document, runs_of
from ..files import atomic_write
from ..problems import InputError, Log, Place, quoted
from ..spacing import Span
from . import offsets
from .clusters import annotations_by_entity
from .document_files import companion, files_written
from .format import Format, Holds, InputFile, spaces_in_words
from .lines import BYTE_ORDER_MARK, FilePath, read_lines
from .names import BRAT
from .relations import Relation, connected, coreferential

# The type that stands for none, since brat needs one.
_UNTYPED = "Mention"
_TEXT_BOUND = re.compile(
    r"(T\S+)\t(\S+) ([0-9]{1,10} [0-9]{1,10}(?:;[0-9]{1,10} [0-9]{1,10})*)(?:\t(.*))?"
)
_RELATION = re.compile(r"R\S+\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)(?:\s.*)?")
_EQUIVALENCE = re.compile(r"\*\S*\t(\S+)((?: \S+)+)\s*")
_EVENT = re.compile(r"(E\S+)\t[^\s:]+:(\S+)(?:\s.*)?")
_OTHER = re.compile(r"[AMN#]\S*\t.*")
# What is not read, by the first character of its line.
_UNREAD = {"A": "attributes", "M": "attributes", "N": "normalisations", "#": "notes", "E": "events"}
_CONFIGURATION = "annotation.conf"
# Without the line <OVERLAP>, brat reports nested mentions as faults.
_RELATIONS = """[relations]
Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>
<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>
"""


class _TextBound(NamedTuple):
    spans: Sequence[Span]
    quote: str | None
    line: int
    type: str


def _read(file: InputFile) -> list[Document]:
    """Read each text-bound annotation as a mention, except an event's trigger that has no link."""
    place, log = Place(file.name), file.log
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in file.lines]
    bounds, relations, triggers = _parse(lines, place, log)
    links = coreferential(relations, file.options.field, BRAT, place, log)
    unread = Counter(_UNREAD[line[0]] for line in lines if line[:1] in _UNREAD)
    unread["other relations"] = len(relations) - len(links)
    groups = []
    for _, ids, line in links:
        members = [triggers.get(name, name) for name in ids]
        if unknown := [name for name in members if name not in bounds]:
            log.error(place.at(line), f"{quoted(unknown[0])} is no text-bound annotation here.")
        else:
            groups.append(members)
    entity_of = connected(bounds, groups)
    lone_triggers = {name for name in triggers.values() if len(entity_of.get(name, [])) < 2}
    # Of two annotations on one span, keep the one that is linked.
    ordered = sorted(
        bounds.keys() - lone_triggers, key=lambda n: (len(entity_of[n]) == 1, bounds[n].line)
    )
    text = _text_for(file.name, list(bounds.values()), place)
    mentions = [(entity_of[name][0], bounds[name].spans, bounds[name].line) for name in ordered]
    document = offsets.document_of(text, mentions, place, BRAT, log)
    types = {bound.line: bound.type for bound in bounds.values() if bound.type != _UNTYPED}
    typed = [a._replace(type=types.get(a.line)) for a in document.annotations]
    sentences = offsets.lines_as_sentences(document)
    return [replace(document, annotations=typed, sentences=sentences, unread=+unread)]


def _parse(
    lines: Iterable[str], place: Place, log: Log
) -> tuple[dict[str, _TextBound], list[Relation], dict[str, str]]:
    bounds, relations, triggers = dict[str, _TextBound](), [], {}
    for number, raw in enumerate(lines, 1):
        line = raw.rstrip("\r\n")
        if found := _TEXT_BOUND.fullmatch(line if line.count("\t") > 1 else line.rstrip()):
            edges = (part.split() for part in found[3].split(";"))
            bound = _TextBound(
                [(int(start), int(end)) for start, end in edges], found[4], number, found[2]
            )
            if bounds.setdefault(found[1], bound) is not bound:
                log.error(place.at(number), f"the id {quoted(found[1])} is already used.")
        elif found := _RELATION.fullmatch(line):
            relations.append(Relation(found[1], found.groups()[1:], number))
        elif found := _EQUIVALENCE.fullmatch(line):
            relations.append(Relation(found[1], found[2].split(), number))
        elif found := _EVENT.fullmatch(line):
            triggers[found[1]] = found[2]
        elif line.strip() and not _OTHER.fullmatch(line):
            cause = "this is no line of brat, which has an id, a tab, and then as in 'Mention 0 5'."
            log.error(place.at(number), cause)
    return bounds, relations, triggers


def _text_for(path: str, bounds: Sequence[_TextBound], place: Place) -> str:
    """Return the version of the text that the offsets fit.

    An editor may have changed its line ends or added a byte-order mark since it was annotated.
    """
    text_path = companion(path, ".txt", "text")
    as_saved = "".join(read_lines(text_path))
    bare = as_saved.removeprefix(BYTE_ORDER_MARK)
    unix = bare.replace("\r\n", "\n")
    versions = as_saved, bare, unix, unix.replace("\n", "\r\n")
    faults = [[bound for bound in bounds if not _matches_text(bound, text)] for text in versions]
    if not (fewest := min(faults, key=len)):
        return versions[faults.index(fewest)]
    start, end = fewest[0].spans[0][0], fewest[0].spans[-1][1]
    raise InputError(
        f"{text_path.name} has {quoted(as_saved[start:end])} at {start} to {end}, not "
        f"{quoted(fewest[0].quote or 'a mention')}. Was the text changed?",
        place.at(fewest[0].line),
    )


def _matches_text(bound: _TextBound, text: str) -> bool:
    if not all(start < end <= len(text) for start, end in bound.spans):
        return False
    words = " ".join(text[start:end] for start, end in bound.spans).split()
    return not bound.quote or words == bound.quote.split()


def _write(documents: Iterable[Document], path: FilePath) -> None:
    """Write one document as NAME.ann and NAME.txt, or several as a folder of such pairs."""
    types: set[str] = set()

    def write_pair(document: Document, file: Path) -> None:
        _write_pair(document, file)
        types.update(map(_type_of, document.annotations))

    with files_written(documents, path, ".ann", write_pair) as folder:
        # brat takes the nearest configuration, so a new one could hide the project's.
        projects = () if folder else Path(path).resolve().parents
        if not any((project / _CONFIGURATION).exists() for project in projects):
            _write_configuration(types, folder or Path(path).parent)


def _write_configuration(types: Iterable[str], folder: Path) -> None:
    """Declare the types, without which brat neither offers nor accepts them."""
    entities = "".join(f"{type}\n" for type in sorted({*types} or {_UNTYPED}))
    with atomic_write(folder / _CONFIGURATION) as stream:
        stream.write(f"[entities]\n{entities}\n{_RELATIONS}\n[events]\n\n[attributes]\n".encode())


def _type_of(mention: Annotation) -> str:
    return "_".join((mention.type or _UNTYPED).split())


def _write_pair(document: Document, path: Path) -> None:
    text, annotations = _render(document)
    text_path = path.with_suffix(".txt")
    has_text = text_path.exists()
    if has_text and text_path.read_bytes() != text.encode():
        cause = "brat needs this name for its text, and it holds another."
        raise InputError(f"{cause} Remove it, or choose another name.", Place(str(text_path)))
    with atomic_write(path) as annotation_file:
        annotation_file.write(annotations.encode())
        if not has_text:
            with atomic_write(text_path) as text_file:
                text_file.write(text.encode())


def _render(document: Document) -> tuple[str, str]:
    """Return the text and its annotations. If the input had no text, spaces separate the words."""
    text, word_spans = document.written or offsets.tokenised(document)
    bounds, relations = list[str](), list[str]()
    for entity in annotations_by_entity(document):
        first = len(bounds) + 1
        for mention in sorted(entity, key=lambda a: a.nodes):
            spans = [
                span
                for run in runs_of(map(int, mention.nodes))
                for span in _spans_by_line(text, word_spans, run)
            ]
            edges = ";".join(f"{start} {end}" for start, end in spans)
            words = " ".join(text[start:end] for start, end in spans)
            bounds.append(f"T{len(bounds) + 1}\t{_type_of(mention)} {edges}\t{words}\n")
        for earlier, later in pairwise(range(first, len(bounds) + 1)):
            relations.append(f"R{len(relations) + 1}\tCoreference Arg1:T{later} Arg2:T{earlier}\n")
    return text, "".join([*bounds, *relations])


def _spans_by_line(text: str, offsets: Sequence[Span], words: range) -> list[Span]:
    """Return the words' characters as a span for each line, since no span may hold a line break."""
    spans = [offsets[words[0]]]
    for start, end in offsets[words[0] + 1 : words[-1] + 1]:
        if text[spans[-1][1] : start].strip(" \t\u00a0"):
            spans.append((start, end))
        else:
            spans[-1] = spans[-1][0], end
    return spans


def _alterations(document: Document) -> dict[str, int]:
    """Count what is lost since a text is either running, or has spaces between all its words."""
    respelt = sum(bool(a.type) and _type_of(a) != a.type for a in document.annotations)
    altered = spaces_in_words(document) | {"spellings of types": respelt}
    return altered | offsets.alterations(document)


_HOLDS = Holds.DOCUMENT_IDS | Holds.SENTENCES | Holds.TYPES | Holds.GAPS | Holds.CROSSING
FORMATS = [
    Format(
        BRAT,
        _read,
        (".ann",),
        write=_write,
        holds=_HOLDS | Holds.SPACING,
        alters=_alterations,
        shares_extensions=True,
        by_characters=True,
        resembles=re.compile(r"([TREAMN][^\sa-z]\S*|\*\S*)\s").match,
        one_per_file=True,
        companions=(".txt",),
        writes_folder=True,
    )
]
