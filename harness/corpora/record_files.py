"""The extensions of files of records, in a module that does not need polars."""

from pathlib import Path

from scorer.formats.lines import FilePath
from scorer.formats.names import unpacked_name

_FORMATS = dict.fromkeys((".jsonl", ".ndjson", ".jsonlines", ".json"), "jsonl")
_FORMATS |= {".csv": "csv", ".parquet": "parquet"}
RECORD_FORMATS = tuple(dict.fromkeys(_FORMATS.values()))


def record_format(path: FilePath) -> str | None:
    """Return the format of records that a file's extension names, if any."""
    return _FORMATS.get(Path(unpacked_name(path)).suffix.lower())
