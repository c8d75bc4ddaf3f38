"""JSON objects, one a line or in an array, with located errors for their fields."""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, TypeVar

from .. import limits
from ..problems import InputError, Log, Place, quoted
from .lines import BYTE_ORDER_MARK

T = TypeVar("T")
_GAP = re.compile(r"[\s\ufeff]*")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}


# The texts of the mentions, which follow from their spans.
_DERIVED_KEYS = {"clusters_text_mentions", "clusters_strings"}


def unread_keys(fields: Mapping[str, Any], read: Container[str]) -> dict[str, int]:
    """Count each key that has a value and is not among `read`, as `Document.unread` does."""
    unread = (key for key, value in fields.items() if key not in read and value not in (None, []))
    return {f"values of {quoted(key)}": 1 for key in unread}


class _Fields(dict[str, Any]):
    """Remembers which keys were looked up."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__(fields)
        self.read = set(_DERIVED_KEYS)

    def __getitem__(self, key: str) -> Any:
        self.read.add(key)
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        self.read.add(key)
        return super().get(key, default)


class Record:
    """One document's JSON object, with accessors that check its values."""

    def __init__(self, fields: dict[str, Any], place: Place, log: Log) -> None:
        self.fields = _Fields(fields)
        self.place = place
        self.log = log

    @property
    def unread(self) -> dict[str, int]:
        """The keys that no reader has looked up."""
        return unread_keys(self.fields, self.fields.read)

    def get(self, name: str, kind: type[T]) -> T:
        if name not in self.fields:
            raise InputError(f"the key '{name}' is missing. Add it.", self.place)
        return self.checked(self.fields[name], kind, f"'{name}'")

    def checked(self, value: object, kind: type[T], what: str) -> T:
        if isinstance(value, str) and not value.isascii() and _HALF_CHARACTER.search(value):
            raise InputError(f"{what} holds half of a character's escape.", self.place)
        if isinstance(value, kind) and not isinstance(value, bool):
            return value
        raise InputError(f"{what} must be {_KINDS[kind]}, not {quoted(str(value))}.", self.place)

    def name_by(self, field: str) -> str | None:
        """Take the document's id, if it has one, so that later errors can name it."""
        value = self.fields.get(field)
        if value is not None:
            name = str(value) if type(value) is int else self.get(field, str)
            self.place = self.place._replace(document=name or None)
        return self.place.document

    def words(self, value: object, field: str) -> list[str]:
        words = self.checked(value, list, f"'{field}'")
        return [self.checked(word, str, f"each word of '{field}'") for word in words]

    def tokens(self) -> list[str]:
        name = "tokens" if "tokens" in self.fields else "text"
        return self.words(self.get(name, list), name)

    def numbers(self, field: str, size: int) -> list[int]:
        """Return a field that must hold `size` numbers from 0, in ascending order."""
        found = [
            self.checked(item, int, f"each item of '{field}'") for item in self.get(field, list)
        ]
        if (
            len(found) != size
            or found != sorted(found)
            or (found and not 0 <= found[0] <= found[-1] <= 2 * size)
        ):
            raise InputError(f"'{field}' must give a rising number for each subtoken.", self.place)
        return found

    def spans(self, field: str, size: int, end_included: bool) -> Iterator[tuple[str, int, int]]:
        """Yield each valid mention's entity, start and exclusive end."""
        for entity, span in self.mentions(field):
            if self.is_span(span, field, size, end_included):
                yield entity, span[0], span[1] + end_included

    def mentions(self, field: str) -> Iterator[tuple[str, Any]]:
        """Yield each mention as the file gives it, with its entity."""
        for number, cluster in enumerate(self.get(field, list), 1):
            for mention in self.checked(cluster, list, f"each cluster of '{field}'"):
                yield f"cluster {number}", mention

    def spellings(self) -> list[str]:
        """Return each mention's text without spaces, if the tool wrote the texts too."""
        clusters = self.fields.get("clusters_strings")
        lists = clusters if isinstance(clusters, list) else ()
        texts = (text for cluster in lists if isinstance(cluster, list) for text in cluster)
        return [
            "".join("".join(map(str, text)).split()) if isinstance(text, str | list) else ""
            for text in texts
        ]

    def is_span(self, span: object, field: str, size: int, end_included: bool) -> bool:
        match span:
            case [int() as start, int() as end] if bool not in (type(start), type(end)):
                if 0 <= start < end + end_included <= size:
                    return True
                rule = "included" if end_included else "excluded"
                fault = f"is empty or outside 0 to {size - end_included}. The end is {rule}."
            case _:
                fault = "must be a pair of offsets, as whole numbers without quotes."
        self.log.error(self.place, f"the span {quoted(str(span))} in '{field}' {fault}")
        return False


def records(lines: Iterable[str], path: str, log: Log) -> Iterator[Record]:
    for value, number in _values(iter(lines), path, log):
        if isinstance(value, dict):
            yield Record(value, Place(path, number), log)
        else:
            log.error(Place(path, number), "each document must be a JSON object.")


def _values(lines: Iterator[str], path: str, log: Log) -> Iterator[tuple[object, int]]:
    by_line = False
    for number, line in enumerate(lines, 1):
        text = line.removeprefix(BYTE_ORDER_MARK).strip()
        if not text:
            continue
        by_line = by_line or (text.startswith("{") and text.endswith("}"))
        whole = text if by_line else "".join(chain([line], lines))
        yield from _decode(whole, Place(path, number), log)


def _decode(text: str, place: Place, log: Log) -> Iterator[tuple[object, int]]:
    """Yield each value of the text, or of its outer array, with the line where it starts."""
    if text.count("[") + text.count("{") > limits.JSON_CONTAINERS:
        raise limits.exceeded("the number of JSON lists and objects", limits.JSON_CONTAINERS, place)
    first_line = line = place.line or 1
    decoder = json.JSONDecoder(parse_float=_number)
    counted = 0
    at = _skip(text, 0)
    in_array = text.startswith("[", at)
    at = _skip(text, at + in_array)
    try:
        while not text.startswith("]", at) if in_array else at < len(text):
            line += text.count("\n", counted, at)
            counted = at
            value, at = decoder.raw_decode(text, at)
            yield value, line
            at = _skip(text, at)
            if in_array and text.startswith(",", at):
                at = _skip(text, at + 1)
        if in_array and _skip(text, at + 1) < len(text):
            raise json.JSONDecodeError("Extra data", text, _skip(text, at + 1))
    except json.JSONDecodeError as error:
        cause = f"not valid JSON: {error.msg} (column {error.colno})."
        rest = text[error.pos :].strip()
        is_cut = not rest or error.msg.startswith("Unterminated")
        cause += " Is the file cut short?" if is_cut else f" There it has {quoted(rest, 20)}."
        log.error(place.at(first_line + error.lineno - 1), cause)
    except (RecursionError, ValueError):
        log.error(place.at(line), "the JSON is nested too deeply or has a number too long.")
    except MemoryError:
        raise InputError("the JSON is too large for this machine's memory.", place) from None


def _number(text: str) -> float:
    """Take 12.0 for 12, as pandas and R write a whole number."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
