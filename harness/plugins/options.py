"""Converting options between text, such as `window=2,deixis=on`, and a resolver's dataclass."""

import dataclasses
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from pathlib import Path, PurePath
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from resolvers.contract import CorpusPath
from scorer.problems import InputError, quoted

from ..corpora.named import locate
from .errors import MAX_NAME_LENGTH

_TRUE, _FALSE = ("on", "true", "yes", "1"), ("off", "false", "no", "0")
_SWITCH = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_QUOTED = r'"(?:[^"]|"")*"'
_OPTION = re.compile(rf"([^=,]+)=\s*({_QUOTED}(?=\s*(?:,|\Z))|[^,]*)\s*(?:,(?!\Z)|\Z)")
_COLLECTIONS = {tuple: tuple, list: list, set: set, frozenset: frozenset, Sequence: tuple}


def parse(text: str, spec: str) -> dict[str, str]:
    """Read `name=value,...`. A value with a comma is double-quoted, as in CSV."""
    options: dict[str, str] = {}
    start = 0
    while start < len(text):
        match = _OPTION.match(text, start)
        if not match or (name := match[1].strip().replace("-", "_")) in options:
            option = text[start:].partition(",")[0]
            raise InputError(
                f"bad option {quoted(option)} in {quoted(spec, MAX_NAME_LENGTH)}. Give "
                "each once, as in sieve:window=2,deixis=off. A value with a comma needs double "
                "quotes that the shell leaves in place, as in 'mine.py:layers=\"2,6\"'."
            )
        value, start = match[2].strip(), match.end()
        options[name] = _unquoted(value) if "," in value else value
    return options


def _unquoted(value: str) -> str:
    return value[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, value) else value


def as_text(options: Iterable[tuple[str, str]], separator: str = ",") -> str:
    """Write options so that `parse` reads them back."""
    values = ((name, '"' + v.replace('"', '""') + '"' if "," in v else v) for name, v in options)
    return separator.join(f"{name}={value}" for name, value in values)


def show(value: object) -> str:
    """Return a value as a user would type it, without quotes."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple | list | set | frozenset):
        items = map(show, value)
        return ",".join(items if isinstance(value, Sequence) else sorted(items))
    return str(value.value if isinstance(value, Enum) else value)


def defaults(options: type | None) -> dict[str, str]:
    """Map each option to its default as text, or to "?" if it has none."""
    return {
        field.name: "?" if field.default is dataclasses.MISSING else show(field.default)
        for field in (dataclasses.fields(options) if options else ())
    }


def switches(options: type | None) -> set[str]:
    """Return the names of the on/off options."""
    kinds = get_type_hints(options) if options else {}
    return {name for name, kind in kinds.items() if kind is bool}


def build(options: type, given: Mapping[str, str], owner: str) -> Any:
    """Build the dataclass from those `given` options that it has. Errors name `owner`."""
    try:
        kinds = get_type_hints(options)
        names = [name for name in defaults(options) if name in given]
        return options(**{name: _convert(name, given[name], kinds[name]) for name in names})
    except (ValueError, TypeError, NameError) as error:
        raise InputError(f"bad options for {quoted(owner, MAX_NAME_LENGTH)}: {error}.") from None


def _convert(name: str, text: str, kind: Any) -> object:
    if get_origin(kind) in (Union, UnionType):
        return _first_that_fits(name, text, get_args(kind))
    if kind in (str, Any):
        return text
    text, base = _unquoted(text), get_origin(kind) or kind
    if kind is CorpusPath:
        return CorpusPath(locate(os.path.expanduser(text)))  # noqa: PTH111
    if base in _COLLECTIONS:
        return _COLLECTIONS[base](_items(name, text, get_args(kind), is_tuple=base is tuple))
    if base is os.PathLike or (isinstance(base, type) and issubclass(base, PurePath)):
        if not text:
            raise ValueError(f"{name} must be a path, and is empty")
        return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown user)
    choices: Mapping[str, object]
    if kind is bool:
        choices, text, expected = _SWITCH, text.lower(), "on or off"
    elif base is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        choices = {show(choice): choice for choice in get_args(kind) or kind}
        expected = "one of " + ", ".join(choices)
    else:
        try:
            return kind(text)
        except ValueError:
            choices, expected = {}, "a whole number" if kind is int else f"a {kind.__name__}"
    if text not in choices:
        raise ValueError(f"{name} must be {expected}, not {quoted(text)}")
    return choices[text]


def _first_that_fits(name: str, text: str, kinds: Sequence[Any]) -> object:
    if NoneType in kinds and text.lower() == "none":
        return None
    first, *others = (kind for kind in kinds if kind is not NoneType)
    try:
        return _convert(name, text, first)
    except ValueError:
        if not others:
            raise
    return _first_that_fits(name, text, others)


def _items(name: str, text: str, kinds: Sequence[Any], is_tuple: bool) -> list[object]:
    items = [item.strip() for item in text.split(",")] if text else []
    if not (is_tuple and kinds and kinds[-1] is not ...):
        kinds = [kinds[0] if kinds else str] * len(items)
    if len(kinds) != len(items):
        raise ValueError(f"{name} must be {len(kinds)} values with commas between them")
    return [_convert(name, item, kind) for item, kind in zip(items, kinds, strict=True)]
