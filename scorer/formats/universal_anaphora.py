"""Reading the Universal Anaphora format: CoNLL-U Plus with a column for each kind of anaphora.

The lines are turned into plain CoNLL-U, which gives the words, trees and comments.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from .. import limits
from ..document import (
    BRIDGE,
    SPLIT_ANTECEDENT,
    Annotation,
    Chunk,
    Document,
    EntityLink,
    Node,
    all_nodes,
    is_empty,
)
from ..problems import InputError, Log, Place, quoted
from . import conllu
from .brackets import without_repeats
from .entity_attribute import NUMBERS
from .format import InputFile
from .lines import BYTE_ORDER_MARK
from .names import UNIVERSAL_ANAPHORA

CONLLU_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()  # noqa: SIM905
LAYERS = IDENTITY, BRIDGING, DEIXIS = "IDENTITY", "BRIDGING", "DISCOURSE_DEIXIS"
COLUMNS = (*CONLLU_COLUMNS, *LAYERS, "REFERENCE", "NOM_SEM")
HEADER = re.compile(rf"#\s*global\.columns\s*=.*\b({'|'.join(LAYERS)})\b")
NON_REFERRING = "-Pseudo"
_KNOWN_FIELDS = "EntityID", "MarkableID", "Min", "ZeroHead", "ElementOf", "EntityType"
_NODE_ID = re.compile(r"([0-9]{1,9})(\.[0-9]{1,9}|-[0-9]{1,9})?")
_WORD_NUMBER = re.compile(r"(?:^|(?<=\|))[0-9]{1,9}|(?<=[0-9]-)[0-9]{1,9}$")
# An opening with its fields, or a closing, which may name its mention.
_BRACKET = re.compile(r"\(([^()]*)|([^()]*)\)|(.+)")
_MINIMAL = re.compile(r"([0-9]{1,9})(?:,([0-9]{1,9}))?")


class _Cell(NamedTuple):
    """A node's text in one of the columns of anaphora."""

    text: str
    line: int
    # The node's index among all nodes.
    offset: int
    # What must be added to a word's ID here to get its position in the document.
    to_position: int


@dataclass
class _Markable:
    fields: dict[str, str]
    first: _Cell
    # The offsets of its nodes.
    parts: list[range] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)


def renumbered(cells: Sequence[str], change: Callable[[int], int]) -> list[str]:
    """Return a CoNLL-U line's cells with each word number in ID, HEAD and DEPS changed."""

    def changed(text: str) -> str:
        return _WORD_NUMBER.sub(lambda n: n[0] if n[0] == "0" else str(change(int(n[0]))), text)

    return [changed(cell) if at in (0, 6, 8) else cell for at, cell in enumerate(cells)]


def read(file: InputFile) -> Iterator[Document]:
    columns: Sequence[str] = COLUMNS
    for chunk in conllu.split(file.lines, file.name):
        for line in chunk.lines:
            if "global.columns" in line and (comment := conllu.comment_of(line)):
                columns = comment[1].split() if comment[0] == "global.columns" else columns
        yield _document(chunk, columns, file.log)


def _document(chunk: Chunk, columns: Sequence[str], log: Log) -> Document:
    plain, cells = _separate(chunk, columns, log)
    words = conllu.parse(plain, log)
    nodes, place = all_nodes(words), words.place
    if any(cell.offset >= len(nodes) for cell in chain(*cells.values())):
        raise InputError("the mentions cannot be read until the IDs are corrected.", place)
    identity, deixis = (_Layer(cells[name], nodes, place, log) for name in (IDENTITY, DEIXIS))
    mentions = identity.annotations()
    non_referring = [a for a in mentions if a.entity.endswith(NON_REFERRING)]
    if len({annotation.entity for annotation in non_referring}) < len(non_referring):
        cause = "non-referring expressions share an EntityID, so only the first of them is scored."
        log.warn(place, f"{cause} Give each its own.", kind="documents with such ids")
    referring, passages = (
        without_repeats((a for a in found if not a.entity.endswith(NON_REFERRING)), log, place)
        for found in (mentions, deixis.annotations())
    )
    return replace(
        words.with_annotations(referring),
        format=UNIVERSAL_ANAPHORA,
        entity_links=[*identity.split_antecedents(), *identity.bridges(cells[BRIDGING])],
        non_referring=non_referring,
        deixis=passages,
        deixis_links=list(deixis.split_antecedents()),
        unread=identity.unread() + deixis.unread() + _other_columns(cells),
    )


def _other_columns(cells: Mapping[str, Sequence[_Cell]]) -> Counter[str]:
    return Counter({f"values of {name}": len(cells[name]) for name in cells if name not in LAYERS})


def _separate(
    chunk: Chunk, columns: Sequence[str], log: Log
) -> tuple[Chunk, dict[str, list[_Cell]]]:
    """Return the lines as plain CoNLL-U, one for one, and the filled cells of the other columns."""
    lines: list[str] = []
    layers: dict[str, list[_Cell]] = {
        name: [] for name in (*LAYERS, *columns) if name not in CONLLU_COLUMNS
    }
    # The last two columns are often left out.
    needed = max((at + 1 for at, name in enumerate(columns) if name in LAYERS), default=1)
    words = offset = 0
    # The ID before the sentence's first. It is None until the sentence has a word.
    base: int | None = None
    for number, line in enumerate(chunk.lines, chunk.place.line or 1):
        text = line.removeprefix(BYTE_ORDER_MARK).strip()
        if not text or text.startswith("#"):
            base = None if not text or "sent_id" in text else base
            lines.append("" if HEADER.match(text) else line)
            continue
        cells = [cell.strip() for cell in text.split("\t")]
        cells = cells if len(cells) == len(columns) else text.split()
        row = dict(zip(columns, cells, strict=False))
        node_id = _NODE_ID.fullmatch(row.get("ID", ""))
        if not node_id or not needed <= len(cells) <= len(columns):
            cause = f"a word line needs an ID and the {len(columns)} columns of global.columns"
            log.error(chunk.place.at(number), f"{cause}; this has {len(cells)}. Correct it.")
            lines.append("# (faulty)\n")
            continue
        word, rest = int(node_id[1]), node_id[2] or ""
        is_zero, is_token = rest.startswith("."), rest.startswith("-")
        start = base = word - (not is_zero) if base is None else base
        plain = renumbered([row.get(name) or "_" for name in CONLLU_COLUMNS], (-start).__add__)
        lines.append("\t".join(plain) + "\n")
        words += not rest
        for name in layers:
            if row.get(name, "_") not in ("_", "-", ""):
                if is_token:
                    cause = f"{name} is on a multiword token's line. Move it to the words."
                    log.error(chunk.place.at(number), cause)
                else:
                    layers[name].append(_Cell(row[name], number, offset, words - 1 - word))
        offset += not is_token
    return chunk._replace(lines=lines), layers


def _fields(text: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in text.split("|"))


class _Layer:
    """The markables of one column."""

    def __init__(self, cells: Sequence[_Cell], nodes: list[Node], place: Place, log: Log) -> None:
        self._place, self._log = place, log
        self._markables: dict[str, _Markable] = {}
        self._open: list[tuple[str, _Cell]] = []
        for cell in cells:
            for bracket in _BRACKET.finditer(cell.text):
                opening, closing, stray = bracket.groups()
                if opening is not None:
                    self._open_part(_fields(opening), cell)
                elif closing is not None:
                    self._close_part(closing, cell)
                else:
                    self._error(cell, f"{quoted(stray)} is no bracket")
        for name, cell in self._open:
            self._error(cell, f"the mention {quoted(name)} is opened here but never closed")
        parts = chain.from_iterable(markable.parts for markable in self._markables.values())
        if sum(map(len, parts)) > limits.MENTION_NODES:
            raise limits.exceeded("the mentions' total length", limits.MENTION_NODES, place)
        self._mentions = {
            name: self._annotation(markable, nodes)
            for name, markable in self._markables.items()
            if markable.parts and markable.fields.get("EntityID")
        }

    def _open_part(self, fields: dict[str, str], cell: _Cell) -> None:
        name = fields.get("MarkableID", "")
        if not (name and fields.get("EntityID")):
            self._error(cell, "a mention needs both an EntityID and a MarkableID")
        markable = self._markables.setdefault(name, _Markable(fields, cell))
        if name and markable.fields.get("EntityID") != fields.get("EntityID"):
            self._error(cell, f"the MarkableID {quoted(name)} is already used in another entity")
        markable.groups += filter(None, fields.get("ElementOf", "").split(","))
        self._open.append((name, cell))
        if len(self._open) > limits.NESTING:
            raise limits.exceeded("the nesting", limits.NESTING, self._place.at(cell.line))

    def _close_part(self, name: str, cell: _Cell) -> None:
        for at in reversed(range(len(self._open))):
            if name in ("", self._open[at][0]):
                name, first = self._open.pop(at)
                self._markables[name].parts.append(range(first.offset, cell.offset + 1))
                return
        self._error(cell, "a mention is closed here but was never opened")

    def _annotation(self, markable: _Markable, nodes: Sequence[Node]) -> Annotation:
        fields, cell = markable.fields, markable.first
        covered = tuple(nodes[offset] for offset in sorted(set(chain(*markable.parts))))
        words = tuple(node for node in covered if not is_empty(node))
        # Without a Min, a partial match must hold all the words.
        minimal: tuple[Node, ...] = words or covered
        number = NUMBERS.get(fields.get("ZeroHead", ""), 0)
        head = covered[number - 1] if 0 < number <= len(covered) else None
        if words and "Min" in fields:
            if found := _MINIMAL.fullmatch(fields["Min"]):
                first, last = (int(n or found[1]) + cell.to_position for n in found.groups())
                if first <= last and first in words and last in words:
                    minimal = tuple(range(first, last + 1))
                    head = first if first == last else None
                else:
                    cause = f"Min={fields['Min']} is not within its mention, so it is ignored."
                    self._log.warn(self._place.at(cell.line), cause, kind="minimal spans ignored")
            else:
                self._error(cell, f"Min is {quoted(fields['Min'])}, not one word's ID or two")
        entity, type = fields["EntityID"], fields.get("EntityType")
        return Annotation(entity, covered, head, cell.line, type, minimal=minimal)

    def annotations(self) -> list[Annotation]:
        """Return the mentions in the order of their opening brackets."""
        return list(self._mentions.values())

    def unread(self) -> Counter[str]:
        names = (name for markable in self._markables.values() for name in markable.fields)
        return Counter(f"values of {quoted(name)}" for name in names if name not in _KNOWN_FIELDS)

    def split_antecedents(self) -> Iterator[EntityLink]:
        seen = set()
        for name, member in self._mentions.items():
            for group in self._markables[name].groups:
                if (member.entity, group) not in seen:
                    seen.add((member.entity, group))
                    yield EntityLink(SPLIT_ANTECEDENT, member.entity, group)

    def bridges(self, cells: Sequence[_Cell]) -> Iterator[EntityLink]:
        """Yield the bridges that these cells of the column BRIDGING make between the markables."""
        for cell in cells:
            for opening, _, _ in _BRACKET.findall(cell.text):
                if not opening:
                    continue
                fields = _fields(opening)
                names = fields.get("MentionAnchor", ""), fields.get("MarkableID", "")
                if unknown := [name for name in names if name not in self._mentions]:
                    cause = f"this bridge is left out, since {IDENTITY} has no mention"
                    place = self._place.at(cell.line)
                    self._log.warn(place, f"{cause} {quoted(unknown[0])}.", kind="bridges left out")
                    continue
                antecedent, anaphor = (self._mentions[name] for name in names)
                ids, spans = (antecedent.entity, anaphor.entity), (antecedent.nodes, anaphor.nodes)
                yield EntityLink(BRIDGE, *ids, fields.get("Rel", ""), anaphor.line, *spans)

    def _error(self, cell: _Cell, fault: str) -> None:
        self._log.error(self._place.at(cell.line), f"{fault}. Correct it.")
