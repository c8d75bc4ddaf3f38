"""A trained model in memory, and in its folder."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from ..neural import SHIPPED, model_folder
from ..neural.encoder import Encoder
from .config import LearnedCard, Scheme
from .ensemble import Ensemble, TypeNetwork
from .model import Model

KIND = "learned"
_SHIPPED_MODELS = ("gum", "litbank")


class TrainedModel(NamedTuple):
    encoder: Encoder
    networks: Ensemble
    scheme: Scheme
    # The other keys of model.json, which say how it was trained.
    record: Mapping[str, Any]


def read_model(name: str) -> tuple[TrainedModel, model_folder.StoredModel[LearnedCard]]:
    """Read a shipped model, or the folder `name`."""
    folder = SHIPPED / name if name in _SHIPPED_MODELS else Path(name).expanduser()
    with model_folder.reading(folder, KIND, LearnedCard) as stored:
        config, scheme, spec = stored.card.config, stored.card.scheme, stored.encoder
        members = [Model(spec, config) for _ in range(stored.card.seeds)]
        types = TypeNetwork(spec, config, len(scheme.types)) if scheme.types else None
        networks = Ensemble(members, types)
        # A folder of version 1 has the weights of a single `Model`.
        encoder = stored.load_into(members[0] if stored.card.version == 1 else networks)
    return TrainedModel(encoder, networks.eval(), scheme, stored.record), stored


def write_model(folder: Path, model: TrainedModel) -> None:
    encoder, networks, scheme, record = model
    settings = {"config": asdict(networks.config), "scheme": asdict(scheme)}
    card = {**record, **settings, "seeds": len(networks.members)}
    model_folder.write(folder, KIND, encoder, card, networks)
