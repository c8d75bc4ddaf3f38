"""Options as text, such as `window=2,deixis=on`, into a resolver's dataclass."""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from scorer.problems import InputError, quoted

_SWITCH = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(
    ("off", "false", "no", "0"), False
)


def show(value: object) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value.value if isinstance(value, Enum) else value)


def defaults(options: type | None) -> dict[str, str]:
    """Each option's name, with its default or "?" if it has none."""
    return {
        field.name: "?" if field.default is dataclasses.MISSING else show(field.default)
        for field in (dataclasses.fields(options) if options else ())
    }


def build(options: type, given: Mapping[str, str], owner: str) -> Any:
    """An instance with those of the given options that are its fields."""
    kinds = get_type_hints(options)
    try:
        names = [name for name in defaults(options) if name in given]
        return options(**{name: _convert(name, given[name], kinds[name]) for name in names})
    except (ValueError, TypeError) as error:
        raise InputError(f"bad options for {quoted(owner, 200)}: {error}.") from None


def _convert(name: str, text: str, kind: Any) -> object:
    if get_origin(kind) in (Union, UnionType):
        if NoneType in get_args(kind) and text.lower() == "none":
            return None
        kind = next(member for member in get_args(kind) if member is not NoneType)
    choices: Mapping[str, object]
    if kind is bool:
        choices, text, expected = _SWITCH, text.lower(), "on or off"
    elif get_origin(kind) is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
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
