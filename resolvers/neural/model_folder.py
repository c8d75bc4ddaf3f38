"""A trained model on disk: `model.json` and safetensors, neither of which can hold code."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, NamedTuple

from msgspec import to_builtins
from msgspec.structs import asdict
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from scorer import InputError, __version__
from scorer.files import atomic_write
from scorer.fingerprint import short_hash
from scorer.guard import allow_new_version, note_input
from scorer.problems import Place, quoted

from .devices import device
from .encoder import EncoderSpec
from .model_card import CARD, VERSION, C, card_format, parse_card
from .torch_encoder import TorchEncoder, encoder_for
from .tuning import TunedEncoder

WEIGHTS = "weights.safetensors"
# It starts the names of a fine-tuned encoder's weights.
_ENCODER = "encoder."


class StoredModel(NamedTuple, Generic[C]):
    # What is read of model.json, and all of it.
    card: C
    record: Mapping[str, Any]
    encoder: EncoderSpec
    weights: bytes
    fingerprint: str

    def load_into(self, network: nn.Module) -> TorchEncoder:
        """Load the network's weights, and return the encoder that it reads."""
        weights = load(self.weights)
        names = [name for name in weights if name.startswith(_ENCODER) and self.card.tuning]
        tuned = {name.removeprefix(_ENCODER): weights.pop(name) for name in names}
        network.load_state_dict(weights)
        network.to(device()).eval().requires_grad_(False)
        if self.card.tuning:
            return TunedEncoder(self.encoder, self.card.tuning, tuned)
        return encoder_for(self.encoder)


def trained_weights(network: nn.Module, encoder: TorchEncoder | None) -> dict[str, Tensor]:
    """Return the weights that training changes, by their names in a file. They are not copies."""
    tuned = encoder.weights.items() if encoder else ()
    return network.state_dict() | {_ENCODER + name: weight.detach() for name, weight in tuned}


def write(
    folder: Path, kind: str, encoder: TorchEncoder, card: Mapping[str, Any], network: nn.Module
) -> None:
    """Save the weights in half precision, and `card` with a header as model.json."""
    trained = trained_weights(network, encoder)
    weights = save({name: value.half().cpu().contiguous() for name, value in trained.items()})
    header = {
        "version": VERSION,
        "kind": kind,
        "written_by": __version__,
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "encoder": encoder.spec._asdict(),
        "tuning": to_builtins(encoder.tuning),
    }
    others = {key: value for key, value in card.items() if key not in header}
    text = json.dumps(header | others, indent=1, ensure_ascii=False) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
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
        spec = EncoderSpec(**asdict(card.encoder))
        yield StoredModel(card, json.loads(text), spec, weights, short_hash([text]))
    except (RuntimeError, SafetensorError) as error:
        cause = f"it does not fit the weights: {quoted(str(error), 100)}"
        raise stored.damaged(cause, place) from None
