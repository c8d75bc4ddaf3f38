"""Reading records in batches, so that memory does not depend on their number."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple, TypeAlias

import polars as pl

from scorer import InputError
from scorer.formats.folders import is_folder, visible_files
from scorer.formats.lines import (
    BYTE_ORDER_MARK,
    STDIN,
    FilePath,
    display_name,
    numbered_rows,
    read_lines,
)
from scorer.guard import note_input
from scorer.problems import Place, quoted, suggestion

from ..corpora.extensions import record_format
from ..corpora.sources import Text

ADDED_FIELDS = "resolved_text", "entities"
# A batch ends when it reaches either limit.
_BATCH_RECORDS, _BATCH_CHARACTERS = 500, 50_000
_DELIMITERS = ",;\t"
_DELIMITER_LINE = re.compile(r"sep=.\n")
# Raises the error or, with `--keep-going`, warns of it. The string says what then happens.
OnFault: TypeAlias = Callable[[InputError, str], None]


class Batch(NamedTuple):
    """Some records of one file."""

    path: str
    texts: Sequence[Text]
    # JSON lines stay as they were written, since their fields may vary in a way that columns can't.
    records: pl.DataFrame | Sequence[str]


def record_files(path: FilePath) -> list[FilePath]:
    """Return the file itself, or a folder's files of records."""
    if not is_folder(path):
        return [path]
    if not (files := [file for file in visible_files(Path(path)) if record_format(file)]):
        raise InputError("the folder holds no .jsonl, .csv or .parquet file.", Place(str(path)))
    return [*files]


def format_of_records(path: FilePath) -> str:
    if format := "jsonl" if path == STDIN else record_format(path):
        return format
    raise InputError("--text-field reads .jsonl, .csv and .parquet files.", Place(str(path)))


def read_batches(path: FilePath, field: str, on_fault: OnFault) -> Iterator[Batch]:
    """Yield the file's records, with the text in `field`. Even an empty file gives a batch."""
    name, format = display_name(path), format_of_records(path)
    if format == "jsonl":
        yield from _json_batches(path, field, on_fault)
        return
    for frame, places in _csv_frames(path, field) if format == "csv" else _parquet_frames(path):
        _refuse_added_fields(frame.columns, Place(name))
        if (column := _column_named(field, frame.columns)) is None:
            raise _no_such_field(field, frame.columns, name)
        values = zip(frame[column].to_list(), places, strict=True)
        yield Batch(name, [_text(value, field, place, on_fault) for value, place in values], frame)


@contextmanager
def polars_errors(action: str, place: Place) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(f"cannot {action}: {cause}.", place) from None


def _text(value: object, field: str, place: Place, on_fault: OnFault) -> Text:
    if not isinstance(value, str | None):
        cause = f"the field {quoted(field)} must hold text, not {type(value).__name__}."
        on_fault(InputError(cause, place), "It counts as empty.")
    return Text(value if isinstance(value, str) else "", None, place)


def _column_named(field: str, columns: Sequence[str]) -> str | None:
    """Return that column, or else the only one that differs just in case or in spaces around it."""
    alike = [name for name in columns if name.strip().lower() == field.strip().lower()]
    return field if field in columns else alike[0] if len(alike) == 1 else None


def _no_such_field(field: str, known: Iterable[str], name: str) -> InputError:
    return InputError(f"there is no field {quoted(field)}. {suggestion(field, known)}", Place(name))


def _refuse_added_fields(fields: Iterable[str], place: Place) -> None:
    for field in fields:
        if field in ADDED_FIELDS:
            raise InputError(f"the result would replace the field '{field}'. Rename it.", place)


def _in_groups(rows: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """Cut numbered rows into batches. There is always one, which may be empty."""
    group: list[tuple[int, str]] = []
    size = 0
    for row in rows:
        if len(group) == _BATCH_RECORDS or size >= _BATCH_CHARACTERS:
            yield group
            group, size = [], 0
        group.append(row)
        size += len(row[1])
    yield group


def _json_batches(path: FilePath, field: str, on_fault: OnFault) -> Iterator[Batch]:
    name, has_field, other_fields = display_name(path), False, list[str]()
    for group in _in_groups(numbered_rows(read_lines(path))):
        lines, texts = [], []
        for number, line in group:
            place = Place(name, number)
            try:
                record = _json_object(line, place)
            except InputError as error:
                on_fault(error, "The line is left out.")
                continue
            _refuse_added_fields(record, place)
            has_field, other_fields = has_field or field in record, other_fields or list(record)
            lines.append(line)
            texts.append(_text(record.get(field), field, place, on_fault))
        yield Batch(name, texts, lines)
    if other_fields and not has_field:
        raise _no_such_field(field, other_fields, name)


def _json_object(line: str, place: Place) -> dict[str, object]:
    try:
        record = json.loads(line)
        # JSON can spell half of a character, which no output can hold.
        json.dumps(record, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", None) or getattr(error, "reason", error)
        raise InputError(f"this line is not valid JSON: {cause}.", place) from None
    if not isinstance(record, dict):
        raise InputError("each line must be one JSON object.", place)
    return record


def _csv_rows(path: FilePath) -> Iterator[tuple[int, str]]:
    """Yield each row with its first line's number. A row goes on while a quote is open."""
    lines, first, quotes = list[str](), 1, 0
    for number, line in enumerate(read_lines(path), 1):
        lines.append(line.removeprefix(BYTE_ORDER_MARK) if number == 1 else line)
        if (quotes := quotes + line.count('"')) % 2 == 0:
            yield first, "".join(lines).rstrip("\r\n") + "\n"
            lines, first = [], number + 1
    if lines:
        cause = "a quotation mark is not closed. In CSV, quote its field and double the mark."
        raise InputError(cause, Place(display_name(path), first))


def _csv_delimiter(header: str, field: str, name: str) -> str:
    """Return the delimiter with which the header has the column `field`."""
    columns = {mark: next(csv.reader([header], delimiter=mark), []) for mark in _DELIMITERS}
    for delimiter, names in columns.items():
        if _column_named(field, names) is not None:
            return delimiter
    cause = f"the first line must be a header with the field {quoted(field)}."
    known = [column for column in max(columns.values(), key=len) if column]
    raise InputError(f"{cause} {suggestion(field, known)}" if known else cause, Place(name, 1))


def _csv_frames(path: FilePath, field: str) -> Iterator[tuple[pl.DataFrame, list[Place]]]:
    name = display_name(path)
    # Excel can name the delimiter on a line of its own.
    rows = dropwhile(lambda row: _DELIMITER_LINE.fullmatch(row[1]), _csv_rows(path))
    _, header = next(rows, (1, ""))
    delimiter = _csv_delimiter(header, field, name)
    # A blank line is a record only if there is one column.
    for group in _in_groups(row for row in rows if row[1].strip() or delimiter not in header):
        places = [Place(name, number) for number, _ in group]
        content = "".join([header, *(row for _, row in group)]).encode()
        with polars_errors("read the rows from here on", places[0] if places else Place(name)):
            # Every column is text, so that a code such as 007 stays as it is.
            frame = pl.read_csv(content, separator=delimiter, infer_schema=False)
        if len(frame) != len(places):
            raise InputError("a field from here on has a stray quotation mark.", places[0])
        yield frame, places


def _parquet_frames(path: FilePath) -> Iterator[tuple[pl.DataFrame, list[Place]]]:
    name = display_name(path)
    if not Path(path).is_file():
        raise InputError("there is no such file.", Place(name))
    note_input(path)
    table = pl.scan_parquet(Path(path).absolute(), glob=False, hive_partitioning=False)
    with polars_errors("read the file", Place(name)):
        for start in range(0, table.select(pl.len()).collect().item() or 1, _BATCH_RECORDS):
            frame = table.slice(start, _BATCH_RECORDS).collect()
            yield frame, [Place(name, None, f"row {start + n + 1}") for n in range(len(frame))]
