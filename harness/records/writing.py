"""Writing records with their new fields."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TypeAlias

import polars as pl
from polars.io.plugins import register_io_source

from scorer import InputError
from scorer.formats.jsonl import line_of
from scorer.problems import Place, quoted

from .reading import Batch, polars_errors
from .resolving import SCHEMA, Fields

_Results: TypeAlias = Iterable[tuple[Batch, list[Fields]]]
# The writer holds a few row groups in memory, and a record's entities are large.
_CHARACTERS_PER_ROW_GROUP = 100_000


def write_records(results: _Results, stream: IO[bytes], format: str, place: Place) -> None:
    """Write the batches as one file, in the format "jsonl", "csv" or "parquet"."""
    with polars_errors(f"write these records as {format}", place):
        if format == "jsonl":
            for batch, added in results:
                stream.writelines(line.encode() for line in _json_lines(batch, added))
            return
        with TemporaryDirectory() as folder:
            _write_table(results, stream, format, Path(folder))


def _json_lines(batch: Batch, added: list[Fields]) -> Iterator[str]:
    lines = batch.records
    if isinstance(lines, pl.DataFrame):
        _refuse_binary(lines, batch.path)
        lines = lines.write_ndjson().split("\n")[:-1]
    for line, fields in zip(lines, added, strict=True):
        opening = line.strip().removesuffix("}").rstrip()
        yield opening + ", " * (opening != "{") + line_of(fields).removeprefix("{")


def _write_table(results: _Results, stream: IO[bytes], format: str, folder: Path) -> None:
    """Keep the batches on disk until all columns are known, since any record may add one."""
    columns, parts, records, characters = pl.DataFrame(), list[Path](), 0, 1
    for batch, added in results:
        frame = _own_columns(batch).hstack(pl.DataFrame(added, SCHEMA))
        frame = _flat(frame, batch.path) if format == "csv" else frame
        columns = pl.concat([columns, frame.clear()], how="diagonal_relaxed")
        parts.append(folder / f"{len(parts)}.arrow")
        frame.write_ipc(parts[-1], compression="lz4")
        records += len(frame)
        characters += sum(len(text.content) for text in batch.texts)
    columns = columns.select(pl.exclude(*SCHEMA), *SCHEMA)

    def frames(*_: object) -> Iterator[pl.DataFrame]:
        for part in parts:
            yield pl.concat([columns, pl.read_ipc(part.read_bytes())], how="diagonal_relaxed")

    if format == "csv":
        for number, frame in enumerate(frames()):
            stream.write(frame.write_csv(include_header=number == 0).encode())
    else:
        rows = max(1, records * _CHARACTERS_PER_ROW_GROUP // characters)
        register_io_source(frames, schema=columns.schema).sink_parquet(stream, row_group_size=rows)


def _own_columns(batch: Batch) -> pl.DataFrame:
    if isinstance(batch.records, pl.DataFrame):
        return batch.records
    if not batch.records:
        return pl.DataFrame()
    with polars_errors("make columns of the records from here on", batch.texts[0].place):
        return pl.read_ndjson("\n".join(batch.records).encode(), infer_schema_length=None)


def _flat(frame: pl.DataFrame, path: str) -> pl.DataFrame:
    """Return the frame with lists and structures as JSON, since a CSV cell holds only text."""
    _refuse_binary(frame, path)
    return frame.with_columns(
        pl.Series(column.name, map(_as_json, column.to_list()), pl.String)
        for column in frame
        if column.dtype.is_nested()
    )


def _as_json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)


def _refuse_binary(frame: pl.DataFrame, path: str) -> None:
    for name, kind in frame.schema.items():
        # The text of a type also names those within it.
        if "Binary" in str(kind):
            cause = f"the field {quoted(name)} holds bytes, which only Parquet can keep."
            raise InputError(cause, Place(path))
