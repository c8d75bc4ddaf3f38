"""The table of formats, and finding a format by its name or by a file's name."""

from collections.abc import Iterable
from importlib import import_module

from ..problems import InputError, Place, quoted
from .format import Format, ReadOptions
from .json_reader import Dialect, any_dialect
from .lines import FilePath, display_name
from .names import JSON, TOKENS, unpacked_name

# To add a format, write a module whose `FORMATS` holds its record, and name the module here.
# Where two formats fit a file, the earlier one is taken.
_MODULES = (
    "conllu_format",
    "conll2012",
    "crac",
    "brat",
    "litbank",
    "webanno",
    "booknlp",
    "corenlp",
    "label_studio",
    "universal_anaphora_format",
    "scico",
    "json_dialects",
)


def _load() -> list[Format]:
    formats = [f for name in _MODULES for f in import_module(f".{name}", __package__).FORMATS]
    dialects = [format for format in formats if isinstance(format.read, Dialect)]
    others = [format for format in formats if format not in dialects]
    return [*others, any_dialect(dialects), *dialects]


FORMATS = {format.name: format for format in _load()}
WRITABLE = {name: format for name, format in FORMATS.items() if format.write}
BY_CHARACTERS = {name for name, format in FORMATS.items() if format.by_characters}
NAMING_ENTITIES = {name for name, format in FORMATS.items() if format.names_entities}
SPLIT_TEXT = {name for name, format in FORMATS.items() if format.splits_text}


def parse_format(text: str | None) -> tuple[str | None, ReadOptions]:
    """Split a user's choice, such as `json:field=predictions`, into a name and options."""
    if text is None:
        return None, ReadOptions()
    format, _, rest = text.partition(":")
    if format not in FORMATS:
        raise InputError(f"unknown format {quoted(format)}. Choose from {', '.join(FORMATS)}.")
    options = dict(option.partition("=")[::2] for option in rest.split(",") if option)
    field, end = options.pop("field", None), options.pop("end", None)
    takes_end = format in (JSON, TOKENS)
    if options or (end and not takes_end) or end not in (None, "included", "excluded"):
        raise InputError(
            f"bad format {quoted(text)}. It may name the clusters' key, as in json:field=NAME, and "
            "say of a list of tokens that end=included or end=excluded."
        )
    return format, ReadOptions(field, None if end is None else end == "included")


def _by_extension(path: FilePath, formats: Iterable[Format]) -> str | None:
    name = unpacked_name(path).lower()
    return next((format.name for format in formats if name.endswith(format.extensions)), None)


def format_by_name(path: FilePath) -> str | None:
    """Return the format in which a file of this name is read, if its extension gives one."""
    return _by_extension(path, FORMATS.values())


def output_format(path: FilePath) -> str:
    """Return the format in which a file of this name is written."""
    if format := _by_extension(path, WRITABLE.values()):
        return format
    known = ", ".join(name for format in WRITABLE.values() for name in format.extensions[:1])
    cause = f"this extension names no format that can be written. Use {known}."
    raise InputError(cause, Place(display_name(path)))
