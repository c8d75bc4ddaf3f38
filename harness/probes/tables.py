"""Reading a probe's items and answers, as published or as a spreadsheet saves them."""

import re
from collections.abc import Iterator, Sequence
from csv import QUOTE_MINIMAL, QUOTE_NONE, Error, reader
from itertools import dropwhile

from scorer import InputError
from scorer.formats.lines import BYTE_ORDER_MARK, FilePath, display_name, read_lines
from scorer.problems import Log, Place, quoted

_QUOTED_FIELD = re.compile(r'(?<![^\t\r\n])"((?:[^"]|"")*+)"(?![^\t\r\n])')
# Excel also quotes a field with a comma.
_NEEDS_QUOTES = re.compile(r'[",\t\r\n]')
_ID_COLUMNS = "id", "sentid"
Row = tuple[Place, list[str]]


def _is_quoted(text: str) -> bool:
    """Tell CSV's quoting from quotation marks that are plain text, as in GAP's own files.

    A writer quotes either every field, or those that need it and then all that have such a mark.
    """
    fields = _QUOTED_FIELD.findall(text)
    all_needed = all(_NEEDS_QUOTES.search(field) for field in fields)
    return text.startswith('"') or (all_needed and '"' not in _QUOTED_FIELD.sub("", text))


def _delimiter(lines: Sequence[str]) -> str:
    """A table's own delimiter is on every row, so take the first that is on the most lines."""
    return max("\t;,", key=lambda delimiter: sum(delimiter in line for line in lines))


def read_rows(path: FilePath) -> Iterator[Row]:
    """Yield the rows of a file with tabs, semicolons or commas between its fields."""
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in read_lines(path)]
    delimiter = _delimiter(lines)
    is_quoted = delimiter != "\t" or _is_quoted("".join(lines))
    rows = reader(lines, delimiter=delimiter, quoting=QUOTE_MINIMAL if is_quoted else QUOTE_NONE)
    try:
        for row in rows:
            if any(map(str.strip, row)):
                yield Place(display_name(path), rows.line_num), row
    except Error as error:
        raise InputError(f"{error}.", Place(display_name(path), rows.line_num)) from None


def _column_key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def read_columns(
    path: FilePath, columns: Sequence[str], format: str
) -> Iterator[tuple[Place, dict[str, str]]]:
    """Yield each row's fields by column. The header has `columns[0]`, and may be under a title."""
    known = {_column_key(name): name for name in columns}
    first = _column_key(columns[0])
    rows = dropwhile(lambda row: first not in map(_column_key, row[1]), read_rows(path))
    place, header = next(rows, (Place(display_name(path)), []))
    header = [known.get(_column_key(name), name) for name in header]
    if missing := [name for name in columns if name not in header]:
        cause = f"this is not {format}'s format: the header lacks the column {missing[0]}."
        raise InputError(cause, place)
    for place, row in rows:
        if len(row) != len(header):
            raise InputError(f"expected {len(header)} fields, not {len(row)}.", place)
        yield place, dict(zip(header, row, strict=True))


def read_answers(path: str, ids: Sequence[str], width: int, log: Log) -> dict[str, Row]:
    """Return each item's `width` answer fields by its id. The first line may be a header."""
    answers: dict[str, Row] = {}
    known = set(ids)
    for index, (place, row) in enumerate(read_rows(path)):
        name, *fields = (field.strip() for field in row)
        if index == 0 and name.lower() in _ID_COLUMNS:
            continue
        if len(fields) < width or any(fields[width:]):
            raise InputError(
                f"expected {width + 1} fields, with tabs or commas between them.", place
            )
        if name not in known or name in answers:
            fault = "is answered twice" if name in known else "is not in this probe"
            raise InputError(f"the item {quoted(name)} {fault}.", place)
        answers[name] = place, fields[:width]
    if not answers:
        raise InputError("the file holds no answers.", Place(display_name(path)))
    if missing := [name for name in ids if name not in answers]:
        cause = f"{len(missing):,} items have no answer, and count as wrong. The first is"
        log.warn(Place(display_name(path)), f"{cause} {missing[0]}.", kind="unanswered items")
    return answers
