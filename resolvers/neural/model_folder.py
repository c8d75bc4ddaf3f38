"""A trained model on disk: `model.json` and safetensors, neither of which can hold code."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, NamedTuple

from msgspec.structs import asdict
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from scorer import InputError, __version__
from scorer.files import atomic_write
from scorer.fingerprint import short_hash
from scorer.guard import allow_new_version, note_input
from scorer.problems import Place, quoted

from .devices import device
from .model_card import VERSION, C, card_format, parse_card
from .pretrained import EncoderSpec

CARD, WEIGHTS = "model.json", "weights.safetensors"


class StoredModel(NamedTuple, Generic[C]):
    # The contents of model.json.
    card: C
    encoder: EncoderSpec
    weights: bytes
    fingerprint: str

    def load_into(self, network: nn.Module) -> None:
        network.load_state_dict(load(self.weights))
        network.to(device()).eval().requires_grad_(False)


def write(
    folder: Path, kind: str, encoder: EncoderSpec, card: Mapping[str, Any], network: nn.Module
) -> None:
    """Save the weights in half precision, and `card` with a header as model.json."""
    weights = save({name: value.half().cpu() for name, value in network.state_dict().items()})
    header = {
        "version": VERSION,
        "kind": kind,
        "written_by": __version__,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "encoder": encoder._asdict(),
    }
    text = json.dumps(header | dict(card), indent=1, ensure_ascii=False) + "\n"
    # Training may have read the model that it continues.
    for name in CARD, WEIGHTS:
        allow_new_version(folder / name)
    with atomic_write(folder / CARD) as card_file, atomic_write(folder / WEIGHTS) as weights_file:
        card_file.write(text.encode())
        weights_file.write(weights)


@contextmanager
def reading(folder: Path, kind: str, schema: type[C]) -> Iterator[StoredModel[C]]:
    """Read a model folder. The `with` block builds the networks, and loads the weights."""
    place, stored = Place(str(folder)), card_format(kind)
    for name in CARD, WEIGHTS:
        note_input(folder / name)
    try:
        text = (folder / CARD).read_bytes()
        card = parse_card(text, kind, schema, place)
        weights = (folder / WEIGHTS).read_bytes()
    except OSError as error:
        cause = f"cannot read {Path(error.filename or CARD).name}: {error.strerror}."
        raise InputError(f"{cause} {stored.remedy}", place) from None
    if hashlib.sha256(weights).hexdigest() != card.weights_sha256:
        raise InputError(f"{WEIGHTS} is damaged, or another model's. {stored.remedy}", place)
    try:
        yield StoredModel(card, EncoderSpec(**asdict(card.encoder)), weights, short_hash([text]))
    except (RuntimeError, SafetensorError) as error:
        cause = f"it does not fit the weights: {quoted(str(error), 100)}"
        raise stored.damaged(cause, place) from None
