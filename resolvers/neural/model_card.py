"""The schema of `model.json`. It needs no torch.

Each kind of model subclasses `Card` with the fields that it reads. A field that is added later
needs a default.
"""

import dataclasses
from contextlib import suppress
from math import isfinite
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, MsgspecError, Struct, json
from msgspec.structs import asdict

from scorer import InputError
from scorer.problems import Place, quoted
from scorer.schema import Count, PositiveInt, StoredFormat

# Version 2 added fine-tuned encoders, several seeds and entity types.
VERSION = 2
CARD = "model.json"
# For a model of one kind, where another is needed.
_ADVICE = {
    ("exported", "learned"): " Use it with the resolver 'fast'.",
    ("learned", "exported"): " Use it with the resolver 'learned', or run `harness export` on it.",
}


class StoredEncoder(Struct, forbid_unknown_fields=True):
    """The fields of an `EncoderSpec`."""

    name: str
    revision: str
    layers: Annotated[tuple[Count, ...], Meta(min_length=1)]
    width: PositiveInt
    debiased: bool = False


class Tuning(Struct, frozen=True, forbid_unknown_fields=True):
    """How the encoder was fine-tuned."""

    method: Literal["adapters", "whole"]
    # How many of the highest layers in use were trained.
    layers: PositiveInt
    # The adapters' rank. Their output is multiplied by `alpha / rank`.
    rank: PositiveInt = 16
    alpha: PositiveInt = 32
    # With "whole": whether the pieces' embeddings were trained too.
    embeddings: bool = True
    # The most pieces that it reads at once, if that is fewer than it could.
    window: PositiveInt | None = None


class Card(Struct, kw_only=True):
    """What every kind of model has. A field that is a dataclass holds the networks' settings."""

    version: int
    kind: str
    weights_sha256: str
    encoder: StoredEncoder
    tuning: Tuning | None = None

    def __post_init__(self) -> None:
        for section in self.settings().values():
            for name, value in section.items():
                if isinstance(value, float) and not isfinite(value):
                    raise ValueError(f"{name} is {value}")

    def settings(self) -> dict[str, dict[str, Any]]:
        """Return the fields that are dataclasses, as dictionaries."""
        fields = asdict(self).items()
        return {name: vars(value) for name, value in fields if dataclasses.is_dataclass(value)}


C = TypeVar("C", bound=Card)


def card_format(kind: str) -> StoredFormat:
    remedy = f"Restore it, or make a model with `harness train {kind} ... -o FOLDER`."
    return StoredFormat(CARD, VERSION, remedy)


class _Kind(Struct):
    kind: str


def _kind_in(text: bytes) -> str | None:
    with suppress(MsgspecError, UnicodeError):
        return json.decode(text, type=_Kind).kind
    return None


def kind_of(folder: Path) -> str | None:
    """Return the kind of model in a folder. If it cannot be told, reading the model says why."""
    with suppress(OSError):
        return _kind_in((folder / CARD).read_bytes())
    return None


def check_kind(text: bytes, kind: str, place: Place) -> None:
    if (found := _kind_in(text)) not in (kind, None):
        advice = _ADVICE.get((found, kind), "")
        raise InputError(f"this model's kind is {quoted(found)}, not '{kind}'.{advice}", place)


def parse_card(text: bytes, kind: str, schema: type[C], place: Place) -> C:
    """Return the card of a model of this kind."""
    stored = card_format(kind)
    check_kind(text, kind, place)
    card, data = stored.parse(text, schema, place), stored.parse(text, dict[str, Any], place)
    # To ignore a setting, as other unknown fields are ignored, would change the model's answers.
    for section, known in card.settings().items():
        if unknown := sorted(data.get(section, {}).keys() - known.keys()):
            cause = f"this model has the unknown setting {quoted(unknown[0])}."
            raise InputError(f"{cause} Upgrade coref-harness.", place)
    return card
