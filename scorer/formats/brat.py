"""brat's standoff format: a document is NAME.ann, with offsets into NAME.txt."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..document import (
    Annotation,
    Document,
    Sentence,
    annotations_by_entity,
    runs_of,
    sentences_of,
)
from ..files import atomic_write, new_folder
from ..problems import InputError, Log, Place, quoted
from ..spacing import RunningText, Span, with_no_break_spaces
from . import offsets
from .format import JOINED_WORDS, Format, Holds, InputFile, joined_words, spaces_in_words
from .lines import BYTE_ORDER_MARK, STDIN, FilePath, read_lines
from .names import BRAT, stem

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
_COREFERENCE = re.compile(
    r"coref.*|equiv.*|ident(ity|ical)?|alias|same.?as|anaphor(a|ic)?", re.IGNORECASE
)


class _TextBound(NamedTuple):
    spans: Sequence[Span]
    quote: str | None
    line: int
    type: str


class _Relation(NamedTuple):
    type: str
    ids: Sequence[str]
    line: int


def _read(file: InputFile) -> list[Document]:
    """Read each text-bound annotation as a mention, except an event's trigger that has no link."""
    place, log = Place(file.name), file.log
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in file.lines]
    bounds, relations, triggers = _parse(lines, place, log)
    links = _coreferential(relations, file.options.field, place, log)
    unread = Counter(_UNREAD[line[0]] for line in lines if line[:1] in _UNREAD)
    unread["other relations"] = len(relations) - len(links)
    entity_of = {name: [name] for name in bounds}
    for _, ids, line in links:
        members = [triggers.get(name, name) for name in ids]
        if unknown := [name for name in members if name not in bounds]:
            log.error(place.at(line), f"{quoted(unknown[0])} is no text-bound annotation here.")
            continue
        for first, second in pairwise(members):
            smaller, larger = sorted((entity_of[first], entity_of[second]), key=len)
            if smaller is not larger:
                larger += smaller
                entity_of.update(dict.fromkeys(smaller, larger))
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
    sentences = _lines_as_sentences(document)
    return [replace(document, annotations=typed, sentences=sentences, unread=+unread)]


def _parse(
    lines: Iterable[str], place: Place, log: Log
) -> tuple[dict[str, _TextBound], list[_Relation], dict[str, str]]:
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
            relations.append(_Relation(found[1], found.groups()[1:], number))
        elif found := _EQUIVALENCE.fullmatch(line):
            relations.append(_Relation(found[1], found[2].split(), number))
        elif found := _EVENT.fullmatch(line):
            triggers[found[1]] = found[2]
        elif line.strip() and not _OTHER.fullmatch(line):
            cause = "this is no line of brat, which has an id, a tab, and then as in 'Mention 0 5'."
            log.error(place.at(number), cause)
    return bounds, relations, triggers


def _coreferential(
    relations: Sequence[_Relation], chosen: str | None, place: Place, log: Log
) -> list[_Relation]:
    """Return the relations of the chosen types, or else those whose name suggests coreference."""
    types = Counter(relation.type for relation in relations)
    wanted = chosen.split("+") if chosen else list(filter(_COREFERENCE.fullmatch, types))
    others = [relation for relation in relations if relation.type not in wanted]
    if others and not chosen:
        listed = ", ".join(quoted(name) for name in types if name not in wanted)
        remedy = "Name the types of coreference in the format, as in brat:field=Coref+Alias."
        if not wanted:
            cause = f"no relation is plainly coreference: there are {listed}. {remedy}"
            raise InputError(cause, place.at(others[0].line))
        cause = f"relations of the type {listed} are not taken for coreference. {remedy}"
        log.warn(place.at(others[0].line), cause, kind="other relations")
    return [relation for relation in relations if relation.type in wanted]


def _text_for(path: str, bounds: Sequence[_TextBound], place: Place) -> str:
    """Return the version of the text that the offsets fit.

    An editor may have changed its line ends or added a byte-order mark since it was annotated.
    """
    beside = (Path(path).with_name(stem(path) + ending) for ending in (".txt", ".TXT"))
    if not (text_path := next(filter(Path.is_file, beside), None)):
        raise InputError(f"its text, {stem(path)}.txt, must be beside it.", place)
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


def _lines_as_sentences(document: Document) -> list[Sentence]:
    gaps = enumerate(pairwise(document.offsets), 1)
    cuts = [at for at, ((_, end), (start, _)) in gaps if "\n" in document.text[end:start]]
    return [Sentence(*span) for span in pairwise([0, *cuts, len(document.forms)]) if span[1]]


def _write(documents: Iterable[Document], path: FilePath) -> None:
    """Write one document as NAME.ann and NAME.txt, or several as a folder of such pairs."""
    if path == STDIN:
        raise InputError("brat is a pair of files for each document. Name a folder with -o.")
    documents = iter(documents)
    first, target = list(islice(documents, 2)), Path(path)
    if len(first) == 1 and target.suffix.lower() == ".ann":
        _write_pair(first[0], target)
        # brat takes the nearest configuration, so a new one could hide the project's.
        if not any((folder / _CONFIGURATION).exists() for folder in target.resolve().parents):
            _write_configuration(map(_type_of, first[0].annotations), target.parent)
        return
    types: set[str] = set()
    with new_folder(target) as folder:
        for number, document in enumerate(chain(first, documents), 1):
            name = quote(document.id or f"{number:06}", safe=" ")
            # A name that starts with a full stop would be hidden.
            name = f"%2E{name[1:]}" if name.startswith(".") else name
            if (folder / f"{name}.ann").exists():
                raise InputError("another document has the same file name.", document.place)
            _write_pair(document, folder / f"{name}.ann")
            types.update(map(_type_of, document.annotations))
        _write_configuration(types, folder)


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
    text, offsets = document.written or _tokenised(document)
    bounds, relations = list[str](), list[str]()
    for entity in annotations_by_entity(document):
        first = len(bounds) + 1
        for mention in sorted(entity, key=lambda a: a.nodes):
            spans = [
                span
                for run in runs_of(map(int, mention.nodes))
                for span in _spans_by_line(text, offsets, run)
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


def _tokenised(document: Document) -> RunningText:
    ends = {sentence.end for sentence in sentences_of(document)}
    pieces, offsets, length = [], [], 0
    for at, form in enumerate(map(with_no_break_spaces, document.forms), 1):
        pieces.append(form + ("\n" if at in ends else " "))
        offsets.append((length, length + len(form)))
        length += len(form) + 1
    return RunningText("".join(pieces), offsets)


def _alterations(document: Document) -> dict[str, int]:
    """Count what is lost since a text is either running, or has spaces between all its words."""
    respelt = sum(bool(a.type) and _type_of(a) != a.type for a in document.annotations)
    altered = spaces_in_words(document) | {"spellings of types": respelt}
    if not document.written:
        return altered | {JOINED_WORDS: joined_words(document)}
    runs = (run for a in document.annotations for run in runs_of(map(int, a.nodes)))
    edges = {edge for run in runs for edge in (run.start, run.stop)}
    gaps = enumerate(pairwise(document.offsets), 1)
    merged = sum(end >= start and at not in edges for at, ((_, end), (start, _)) in gaps)
    breaks = {s.end for s in document.sentences} - {s.end for s in _lines_as_sentences(document)}
    return altered | {"boundaries between words": merged, "sentence breaks": len(breaks)}


_HOLDS = Holds.DOCUMENT_IDS | Holds.SENTENCES | Holds.TYPES | Holds.GAPS | Holds.CROSSING
FORMATS = [
    Format(
        BRAT,
        _read,
        (".ann",),
        write=_write,
        holds=_HOLDS | Holds.SPACING,
        alters=_alterations,
        by_characters=True,
        writes_folder=True,
    )
]
