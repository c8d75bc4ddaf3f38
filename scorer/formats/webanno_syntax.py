"""The syntax of WebAnno TSV 3: its header, rows, escapes and offsets. It knows no coreference."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .. import limits
from ..problems import InputError, Log, Place, quoted
from ..spacing import utf16_length
from .lines import numbered_rows

HEADER = re.compile(r"#FORMAT=WebAnno TSV 3")
SPAN, CHAIN, RELATION = "SP", "CH", "RL"
# A cell without annotation, and an annotation without a value.
NO_ANNOTATION, NO_VALUE = "_", "*"
TEXT, SENTENCE_ID = "#Text=", "#Sentence.id="
_LAYER = re.compile(rf"#T_({SPAN}|{CHAIN}|{RELATION})=(.+)")
_ROW = re.compile(r"([0-9]+-[0-9]+(\.[0-9]+)?)\t([0-9]{1,10})-([0-9]{1,10})\t([^\t]*)\t?(.*)")
_STACKED = re.compile(r"(?:\\.|[^|])+")
_ESCAPE = re.compile(r"\\(.)")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_CONTROL_LETTERS = {control: letter for letter, control in _CONTROLS.items()}
_RESERVED_IN_VALUE = re.compile(r"[\\\[\]|_;*\t\n\r]|->")
_RESERVED_IN_TEXT = re.compile(r"[\\\x00-\x0a\x0c-\x1f]")


class Layer(NamedTuple):
    kind: str
    # In full, as in webanno.custom.Referent.
    name: str
    features: Sequence[str]
    # That of its first feature, counted from the column after the token's text.
    column: int

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def width(self) -> int:
        """The number of its columns. A layer without features has one."""
        return len(self.features) or 1


class Row(NamedTuple):
    """A token, or a part of one that has annotation."""

    # Such as 2-5, or 2-5.1 for a part.
    id: str
    is_part: bool
    # Offsets in UTF-16.
    start: int
    end: int
    text: str
    cells: Sequence[str]
    line: int

    def stacked(self, column: int) -> list[str]:
        """Return the values in a column, one for each annotation, still escaped."""
        cell = self.cells[column].strip()
        return [] if cell == NO_ANNOTATION else _STACKED.findall(cell)


class Block(NamedTuple):
    """A sentence."""

    id: str | None
    text: str
    rows: list[Row]


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: _CONTROLS.get(found[1], found[1]), text)


def _escaped(found: re.Match[str]) -> str:
    return "\\" + _CONTROL_LETTERS.get(found[0], found[0])


def escape_value(text: str) -> str:
    return _RESERVED_IN_VALUE.sub(_escaped, text)


def escape_text(text: str) -> str:
    return _RESERVED_IN_TEXT.sub(_escaped, text)


def parse(lines: Iterable[str], place: Place, log: Log) -> tuple[list[Layer], list[Block]]:
    """Return a file's layers and sentences."""
    layers, blocks, texts = list[Layer](), list[Block](), list[str]()
    sentence_id, width = None, 0
    for number, line in numbered_rows(lines):
        if number > limits.DOCUMENT_LINES:
            raise limits.exceeded("the number of lines", limits.DOCUMENT_LINES, place)
        if blocks and line.startswith(("#FORMAT=", "#T_")):
            cause = "a second header starts here. Give each document a file, in one folder."
            raise InputError(cause, place.at(number))
        if found := _LAYER.fullmatch(line.strip()):
            name, *features = filter(None, found[2].split("|")) if found[2].strip("|") else [""]
            layers.append(Layer(found[1], name, features, width))
            width += layers[-1].width
        elif line.startswith(TEXT):
            texts.append(unescape(line.removeprefix(TEXT)))
        elif line.startswith(SENTENCE_ID):
            sentence_id = unescape(line.removeprefix(SENTENCE_ID)).strip()
        elif not line.startswith("#"):
            row = _row(line, width, place.at(number))
            if texts or not blocks or _sentence_of(row) != _sentence_of(blocks[-1].rows[-1]):
                blocks.append(Block(sentence_id, "\n".join(texts), []))
                sentence_id, texts = None, []
            _check_order(row, blocks[-1].rows, place, log)
            blocks[-1].rows.append(row)
    if texts or (blocks and _lacks_tokens(blocks[-1])):
        log.error(place, "the last sentence has more text than tokens. Is the file cut short?")
    return layers, blocks


def _lacks_tokens(block: Block) -> bool:
    text = "".join(block.text.split())
    tokens = "".join("".join(row.text.split()) for row in block.rows if not row.is_part)
    return text != tokens and text.startswith(tokens)


def _sentence_of(row: Row) -> str:
    return row.id.partition("-")[0]


def _row(line: str, width: int, place: Place) -> Row:
    if not (found := _ROW.fullmatch(line)):
        cause = "this is no row of WebAnno TSV, which starts as in '1-2 4-8 word', with tabs."
        raise InputError(cause, place)
    cells = found[6].rstrip().split("\t") if found[6].strip() else []
    if len(cells) != width:
        cause = f"the header declares {width} columns after the token, and here are {len(cells)}."
        raise InputError(f"{cause} Correct the row or the header.", place)
    start, end, text = int(found[3]), int(found[4]), found[5].strip(" ") or found[5]
    # Some writers escape the token and others, such as GUM's, do not.
    is_plain = end - start in (len(text), utf16_length(text))
    text = text if is_plain else unescape(text)
    return Row(found[1], bool(found[2]), start, end, text, cells, place.line or 1)


def _check_order(row: Row, before: Sequence[Row], place: Place, log: Log) -> None:
    last = before[-1].id.partition(".")[0] if before else f"{_sentence_of(row)}-0"
    expected = last if row.is_part else f"{_sentence_of(row)}-{int(last.split('-')[1][:9]) + 1}"
    if row.id.partition(".")[0] != expected:
        cause = f"the id is {quoted(row.id)} where {expected} should come."
        log.error(place.at(row.line), f"{cause} Look for a lost, repeated or misplaced line.")
