"""What a file's extension says of text to be resolved: that it has markup, or is in records."""

from pathlib import Path
from typing import Literal, TypeAlias

from scorer.formats.lines import FilePath
from scorer.formats.names import unpacked_name

Markup: TypeAlias = Literal["markdown", "html"]
HTML_EXTENSIONS = ".html", ".htm"
_MARKUP: dict[str, Markup] = {".md": "markdown", ".markdown": "markdown"}
_MARKUP |= dict.fromkeys(HTML_EXTENSIONS, "html")
_RECORDS = dict.fromkeys((".jsonl", ".ndjson", ".jsonlines", ".json"), "jsonl")
_RECORDS |= {".csv": "csv", ".parquet": "parquet"}
RECORD_FORMATS = tuple(dict.fromkeys(_RECORDS.values()))


def _extension(path: FilePath) -> str:
    return Path(unpacked_name(path)).suffix.lower()


def markup_of(path: FilePath) -> Markup | None:
    return _MARKUP.get(_extension(path))


def record_format(path: FilePath) -> str | None:
    return _RECORDS.get(_extension(path))
