"""Writing entities into the CoNLL-U lines that they were found in."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, count
from operator import gt
from typing import NamedTuple

from ..document import DEFAULT_FIELDS, Annotation, Chunk, Document, Node, all_nodes, runs_of
from ..problems import InputError, Place, quoted
from .conllu import comment_of, is_blank
from .lines import BYTE_ORDER_MARK

_COREFERENCE_ITEMS = ("Entity=", "Bridge=", "SplitAnte=", "coref_chains=")
NODE_LINE = re.compile(r"\ufeff?\s*[0-9]+(\.[0-9]+)?\s*\t")
# Enough of the end of a document to see how its last line ends.
_TAIL_LENGTH = 200
_UNSAFE = re.compile(r"[^\w.]")


class BracketedSpan(NamedTuple):
    """A run of nodes, by its first and last offsets, with the text of its two brackets."""

    first: int
    last: int
    entity: str
    opening: str
    closing: str


def bracket_marks(spans: Iterable[BracketedSpan], place: Place) -> dict[int, list[str]]:
    """Return the brackets at each offset, in an order that all known readers interpret alike."""
    ordered = sorted(spans, key=lambda span: (span.first, -span.last))
    _refuse_crossing(ordered, place)
    marks: dict[int, list[str]] = {}
    single_word: dict[int, list[str]] = {}
    for first, last, _, opening, closing in ordered:
        if first == last:
            single_word.setdefault(first, []).append(f"({opening})")
        else:
            marks.setdefault(first, []).append(f"({opening}")
            marks.setdefault(last, []).insert(0, f"{closing})")
    for at, brackets in single_word.items():
        others = marks.get(at, [])
        # A one-word mention goes inside the brackets that open here, or else those that close.
        marks[at] = (
            others + brackets if others and others[-1].startswith("(") else brackets + others
        )
    return marks


def _refuse_crossing(ordered: Sequence[BracketedSpan], place: Place) -> None:
    open_ends: dict[str, list[int]] = {}
    for span in ordered:
        ends = open_ends.setdefault(span.entity, [])
        while ends and ends[-1] <= span.first:
            ends.pop()
        if ends and ends[-1] < span.last:
            raise InputError(
                f"two mentions of {quoted(span.entity)} cross at word {span.first + 1}, "
                "which brackets cannot express. Write JSON lines, or drop one of them.",
                place,
            )
        ends.append(span.last)


class Style(NamedTuple):
    """How mentions are written."""

    fields: str
    # Gives an opening bracket from the mention, its id with any [1/2], and its head's number.
    opening: Callable[[Annotation, str, str], str]
    # By node, further items of MISC such as `Bridge=e1<e2`.
    items: Mapping[Node, Sequence[str]] = {}


def as_field(text: str) -> str:
    """Replace the characters that could be taken for the syntax of a bracket."""
    return _UNSAFE.sub("_", text)


def default_style(note: Callable[[Annotation], str] = lambda _: "") -> Style:
    """Return the style `eid-etype-head-other`, in which `note` gives each mention's `other`."""

    def opening(annotation: Annotation, name: str, head: str) -> str:
        # udapi takes an empty head for a fault, so without one no field may follow.
        other = as_field(note(annotation)) if head else ""
        return f"{name}-{as_field(annotation.type or '')}-{head}-{other}".rstrip("-")

    return Style(DEFAULT_FIELDS, opening)


def _spans_of(
    annotation: Annotation, offsets: Mapping[Node, int], style: Style
) -> list[BracketedSpan]:
    entity, nodes, head, *_ = annotation
    number = "" if head is None else str(nodes.index(head) + 1)
    first, last = offsets[nodes[0]], offsets[nodes[-1]]
    if last - first + 1 == len(nodes):
        return [
            BracketedSpan(first, last, entity, style.opening(annotation, entity, number), entity)
        ]
    runs = runs_of(offsets[node] for node in nodes)
    names = (f"{entity}[{part}/{len(runs)}]" for part in range(1, len(runs) + 1))
    return [
        BracketedSpan(run[0], run[-1], entity, style.opening(annotation, name, number), name)
        for run, name in zip(runs, names, strict=True)
    ]


def _sort_discontinuous(
    mentions: list[list[BracketedSpan]], place: Place
) -> list[list[BracketedSpan]]:
    """Sort discontinuous mentions, and refuse those that would be read back differently.

    A reader gives each part to the first mention of the entity that still lacks it.
    """

    def places(parts: list[BracketedSpan]) -> list[tuple[int, int]]:
        return [(part.first, -part.last) for part in parts]

    ordered = sorted(mentions, key=places)
    latest: dict[tuple[str, int], list[BracketedSpan]] = {}
    for parts in ordered:
        kind = parts[0].entity, len(parts)
        if any(map(gt, places(latest.get(kind, [])), places(parts))):
            raise InputError(
                f"the parts of two mentions of {quoted(kind[0])} cross after word "
                f"{parts[0].first + 1}, which brackets cannot express. Drop one of them.",
                place,
            )
        latest[kind] = parts
    return ordered


def write(chunk: Chunk, document: Document, style: Style | None = None) -> str:
    """Return the chunk's text with the document's annotations in place of its own."""
    style = style or default_style()
    items = _items(document, style)
    lines = with_header(chunk.lines, style.fields)
    annotated = {
        number for name in _COREFERENCE_ITEMS for number, line in enumerate(lines) if name in line
    }
    for offset, number in enumerate(compress(count(), map(NODE_LINE.match, lines))):
        if offset in items or number in annotated:
            lines[number] = _with_items(lines[number], items.get(offset, ()))
    return "".join(lines)


def _items(document: Document, style: Style) -> dict[int, list[str]]:
    """Return the items to add to MISC, by the node's offset."""
    offsets = dict(zip(all_nodes(document), count()))
    continuous, discontinuous = [], []
    for annotation in document.annotations:
        parts = _spans_of(annotation, offsets, style)
        if len(parts) > 1:
            discontinuous.append(parts)
        else:
            continuous += parts
    items = bracket_marks(
        chain(continuous, *_sort_discontinuous(discontinuous, document.place)), document.place
    )
    for brackets in items.values():
        brackets[:] = [f"Entity={''.join(brackets)}"]
    for node, more in style.items.items():
        items.setdefault(offsets[node], []).extend(more)
    return items


def with_header(lines: Sequence[str], fields: str = DEFAULT_FIELDS) -> list[str]:
    """Return the lines with this `global.Entity` in place of any other, or else after `newdoc`."""
    written = list(lines)
    at = next((at for at, line in enumerate(lines) if not is_blank(line)), 0)
    in_preamble = True
    declared = False
    for number, line in enumerate(lines):
        may_matter = in_preamble or ("#" in line and ("newdoc" in line or "global.Entity" in line))
        if may_matter and (comment := comment_of(line)):
            if comment[0] == "global.Entity":
                mark = BYTE_ORDER_MARK * line.startswith(BYTE_ORDER_MARK)
                written[number] = f"{mark}# global.Entity = {fields}{line_end(line)}"
                declared = declared or in_preamble
            elif comment[0] == "newdoc" or (comment[0] == "doc_id" and in_preamble):
                at = number + 1
        elif in_preamble and not is_blank(line):
            in_preamble = False
    if not declared and at < len(lines):
        mark = BYTE_ORDER_MARK * lines[at].startswith(BYTE_ORDER_MARK)
        written[at] = written[at].removeprefix(mark)
        written.insert(at, f"{mark}# global.Entity = {fields}{line_end(lines[0])}")
    return written


def line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :] or "\n"


def _with_items(line: str, new: Sequence[str]) -> str:
    row = line.rstrip("\r\n")
    cells = row.split("\t")
    misc = cells[9].rstrip()
    items = misc.split("|") if misc not in ("_", "") else []
    kept = [item for item in items if not item.lstrip().startswith(_COREFERENCE_ITEMS)]
    for added in new:
        # CoNLL-U tools keep MISC in alphabetical order.
        at = 0
        while at < len(kept) and kept[at] <= added:
            at += 1
        kept.insert(at, added)
    cells[9] = ("|".join(kept) or "_") + cells[9][len(misc) :]
    return "\t".join(cells) + line[len(row) :]


def concatenate(documents: Iterable[str]) -> Iterator[str]:
    """Yield documents' texts with a blank line between them, and no byte-order mark inside."""
    ending = None
    for document in documents:
        if ending is not None:
            document = ending + document.removeprefix(BYTE_ORDER_MARK)
        yield document
        last = document[-_TAIL_LENGTH:].splitlines(keepends=True)[-1]
        if last.endswith(("\r", "\n")):
            ending = "" if is_blank(last) else line_end(last)
        else:
            ending = "\n\n"
