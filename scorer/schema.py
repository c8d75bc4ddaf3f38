"""Check stored JSON against a schema, which is a type that msgspec understands.

Files are parsed by `json`, which wrote them: msgspec's parser refuses the escapes that stand for
a file name that is not UTF-8. A schema ignores fields that it does not know, so a new field needs
only a default, and no new version.
"""

import json
from typing import Annotated, TypeAlias, TypeVar

from msgspec import Meta, Struct, ValidationError, convert

from .problems import InputError, Place

T = TypeVar("T")
Count: TypeAlias = Annotated[int, Meta(ge=0)]
PositiveInt: TypeAlias = Annotated[int, Meta(gt=0)]
PositiveFloat: TypeAlias = Annotated[float, Meta(gt=0)]
Proportion: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
NonEmpty: TypeAlias = Annotated[list[T], Meta(min_length=1)]


class _Versioned(Struct):
    version: PositiveInt


class StoredFormat(Struct, frozen=True):
    """A kind of stored file, with the words for it in messages."""

    name: str
    version: int
    # What to do about a damaged file.
    remedy: str

    def parse(self, text: str | bytes, schema: type[T], place: Place) -> T:
        """Return a file's content, if its version is known and it fits the schema."""
        try:
            data = json.loads(text)
            if not 1 <= (version := convert(data, _Versioned).version) <= self.version:
                cause = f"this {self.name} is of format {version}. Upgrade coref-harness."
                raise InputError(cause, place)
            return convert(data, schema)
        except json.JSONDecodeError as error:
            raise self.damaged(f"it is not JSON: {error.msg}", place.at(error.lineno)) from None
        except (ValidationError, UnicodeDecodeError, RecursionError) as error:
            raise self.damaged(str(error), place) from None

    def damaged(self, cause: str, place: Place) -> InputError:
        """Return the error for a file that this format cannot have written."""
        return InputError(f"this {self.name} is damaged ({cause}). {self.remedy}", place)
