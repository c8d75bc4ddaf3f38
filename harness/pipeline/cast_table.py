"""Reading the table that `--cast` names, as a spreadsheet saves it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scorer import InputError
from scorer.guard import note_input
from scorer.problems import Log, Place, printable, quoted

_NAME = "name"
_DELIMITERS = ",;\t"
_LIST_SEPARATOR = re.compile(r"[;\r\n]")
# The apostrophe that keeps a spreadsheet from taking text for a formula.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
# Spreadsheets may group thousands, and add a fraction of zero.
_OFFSET = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3})+|\d{1,15})(?:[.,]0{1,2})?")
_NO_HEADER = "there is no header with the column 'name'. Edit the table that `-o cast.csv` writes."


class CastRow(NamedTuple):
    # May be empty, if there are other names or offsets.
    name: str
    other_names: Sequence[str]
    # Where its entity's first mention starts, and where those of entities merged into it do.
    offsets: Sequence[int]
    place: Place


class CastTable(NamedTuple):
    # By document. The rows under "" are for every document.
    rows: Mapping[str, Sequence[CastRow]]

    def rows_for(self, document: str) -> list[CastRow]:
        return [*self.rows.get(_document_key(document), ()), *self.rows.get("", ())]

    def warn_of_other_documents(self, names: Collection[str], log: Log) -> None:
        known = {"", *map(_document_key, names)}
        for name, rows in self.rows.items():
            if name not in known:
                cause = f"the input has no document {quoted(name, 200)}, so its rows are ignored."
                remedy = "To use them anyway, delete the column 'document'."
                log.warn(rows[0].place, f"{cause} {remedy}", kind="unknown documents")


def read_cast(path: str) -> CastTable:
    """Read the columns `document`, `name`, `other_names`, `first_character` and `merged`."""
    rows: dict[str, list[CastRow]] = {}
    for place, cells in _records(_text_of(path), Place(path)):
        other_names = _items(cells.get("other_names", ""))
        numbers = [*_items(cells.get("first_character", "")), *_items(cells.get("merged", ""))]
        offsets = [_offset(number, place) for number in numbers]
        if (name := printable(" ".join(cells.get(_NAME, "").split()))) or other_names:
            row = CastRow(name, other_names, offsets, place)
            rows.setdefault(_document_key(cells.get("document", "")), []).append(row)
    return CastTable(rows)


def _document_key(name: str) -> str:
    """A file system may decompose the accents in a file's name, and a spreadsheet compose them."""
    return unicodedata.normalize("NFC", printable(name.strip()))


def _text_of(path: str) -> str:
    note_input(path)
    try:
        data = Path(path).read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}.", Place(path)) from None
    except UnicodeDecodeError:
        cause = "this is not text in UTF-8 or UTF-16. In a spreadsheet, save it as 'CSV UTF-8'."
        raise InputError(cause, Place(path)) from None


def _records(text: str, place: Place) -> Iterator[tuple[Place, dict[str, str]]]:
    """Yield each row's cells by column."""
    lines = io.StringIO(text, newline="").readlines()
    start, delimiter, header = _find_header(lines, place)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            cells = [_FORMULA_GUARD.sub("", cell.strip()) for cell in row]
            if any(cells[len(header) :]):
                cause = f"this row has more cells than the header. Quote any with {delimiter!r}."
                raise InputError(cause, place.at(line))
            if _column_names(row) != header:
                yield place.at(line), dict(zip(header, cells, strict=False))
            line = start + reader.line_num + 1
    except csv.Error as error:
        cause = f"cannot read this row ({error}). Is a quotation mark missing?"
        raise InputError(cause, place.at(line)) from None


def _find_header(lines: Sequence[str], place: Place) -> tuple[int, str, list[str]]:
    """Return the header's index, delimiter and column names. A title may stand above it."""
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            header = _column_names(line.split(delimiter))
            if header.count(_NAME) > 1:
                raise InputError("two columns are called 'name'. Delete one.", place.at(index + 1))
            if _NAME in header:
                return index, delimiter, header
    raise InputError(_NO_HEADER, place)


def _column_names(cells: Sequence[str]) -> list[str]:
    return ["_".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells]


def _items(cell: str) -> list[str]:
    return [item.strip() for item in _LIST_SEPARATOR.split(cell) if item.strip()]


def _offset(text: str, place: Place) -> int:
    if not (number := _OFFSET.fullmatch(text)):
        cause = f"{quoted(text)} is not the offset of a character. Restore the cell, or empty it."
        raise InputError(cause, place)
    return int(re.sub(r"\D", "", number[1]))
