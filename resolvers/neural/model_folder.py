"""A trained model on disk: `model.json` and safetensors, neither of which can hold code."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from scorer import InputError, __version__
from scorer.files import atomic_write
from scorer.fingerprint import short_hash
from scorer.problems import Place, quoted

from .encoder import device
from .pretrained import EncoderSpec

VERSION = 1
CARD, WEIGHTS = "model.json", "weights.safetensors"


class StoredModel(NamedTuple):
    # The contents of model.json.
    card: Mapping[str, Any]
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
    with atomic_write(folder / CARD) as card_file, atomic_write(folder / WEIGHTS) as weights_file:
        card_file.write(text.encode())
        weights_file.write(weights)


@contextmanager
def reading(folder: Path, kind: str) -> Iterator[StoredModel]:
    """Read a model folder. Any error in the `with` block is reported as damage to its files."""
    remedy = f"Restore it, or make a model with `harness train {kind} ... -o FOLDER`."
    place = Place(str(folder))
    try:
        text = (folder / CARD).read_bytes()
        card = json.loads(text)
        if card["version"] != VERSION:
            cause = f"this model is of format {card['version']!r}. Upgrade coref-harness."
            raise InputError(cause, place)
        if card["kind"] != kind:
            raise InputError(f"this is a {quoted(card['kind'])} model, not a '{kind}' one.", place)
        weights = (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != card["weights_sha256"]:
            raise InputError(f"{WEIGHTS} is damaged, or another model's. {remedy}", place)
        encoder = EncoderSpec(**card["encoder"] | {"layers": tuple(card["encoder"]["layers"])})
        yield StoredModel(card, encoder, weights, short_hash([text]))
    except InputError:
        raise
    except OSError as error:
        cause = f"cannot read {Path(error.filename or CARD).name}: {error.strerror}."
        raise InputError(f"{cause} {remedy}", place) from None
    except (ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        cause = f"{CARD} is damaged ({type(error).__name__}: {quoted(str(error), 100)})."
        raise InputError(f"{cause} {remedy}", place) from None
