"""A trained model in memory, and in its folder."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from scorer.fingerprint import short_hash

from ..neural import SHIPPED, model_folder
from ..neural.devices import TorchSteps
from ..neural.model_card import CARD
from ..neural.torch_encoder import TorchEncoder
from .average import Average
from .config import KIND, LearnedCard, Scheme
from .ensemble import Ensemble, TypeNetwork
from .model import Model
from .networks import Networks
from .options import Options
from .resolver import Learned

_SHIPPED_MODELS = ("gum", "litbank", "large")
# Programs were written before these were shipped, so a user's folder of the same name wins.
_LATER_MODELS = ("large",)
_PARTNER = "partner"
# To keep the package small, it leaves out these copies of other shipped models.
SHIPPED_PARTNERS = {SHIPPED / "large" / _PARTNER: SHIPPED / "gum"}


class TrainedModel(NamedTuple):
    encoder: TorchEncoder
    networks: Ensemble
    scheme: Scheme
    # The other keys of model.json, which say how it was trained.
    record: Mapping[str, Any] = {}
    # Another model, and the share of the scores that comes from it.
    partner: "TrainedModel | None" = None
    partner_share: float = 0

    def parts(self) -> list["TrainedModel"]:
        """Return this model, its partner, that one's partner, and so on."""
        return [self, *(self.partner.parts() if self.partner else ())]

    def _shares(self) -> list[float]:
        theirs = self.partner._shares() if self.partner else ()
        return [1 - self.partner_share, *(self.partner_share * share for share in theirs)]

    def average(self) -> Average:
        config, parts = self.networks.config, self.parts()
        models = [Networks(TorchSteps(p.networks), config, p.encoder.spec) for p in parts]
        return Average(models, self._shares())


def folder_of(name: str) -> Path:
    """Return the folder of a shipped model, or the folder `name`."""
    is_users = name not in _SHIPPED_MODELS or (name in _LATER_MODELS and Path(name, CARD).exists())
    return Path(name).expanduser() if is_users else SHIPPED / name


def read_model(name: str) -> tuple[TrainedModel, model_folder.StoredModel[LearnedCard]]:
    """Read a shipped model, or the folder `name`."""
    with model_folder.reading(folder := folder_of(name), KIND, LearnedCard) as stored:
        config, scheme, spec = stored.card.config, stored.card.scheme, stored.encoder
        members = [Model(spec, config) for _ in range(stored.card.seeds)]
        types = TypeNetwork(spec, config, len(scheme.types)) if scheme.types else None
        networks = Ensemble(members, types)
        # A folder of version 1 has the weights of a single `Model`.
        encoder = stored.load_into(members[0] if stored.card.version == 1 else networks)
    model = TrainedModel(encoder, networks.eval(), scheme, stored.record)
    if share := stored.card.partner_share:
        partner, its = read_model(str(SHIPPED_PARTNERS.get(folder / _PARTNER, folder / _PARTNER)))
        model = model._replace(partner=partner, partner_share=share)
        both = stored.fingerprint + its.fingerprint
        stored = stored._replace(fingerprint=short_hash([both.encode()]))
    return model, stored


def read_resolver(options: Options) -> Learned:
    model, stored = read_model(options.model)
    encoders = [part.encoder for part in model.parts()]
    return Learned(model.average(), encoders, stored.card, options, stored.fingerprint)


def write_model(folder: Path, model: TrainedModel) -> None:
    encoder, networks, scheme, record, partner, share = model
    settings = {"config": asdict(networks.config), "scheme": asdict(scheme)}
    card = {**record, **settings, "seeds": len(networks.members)}
    if partner:
        write_model(folder / _PARTNER, partner)
        card["partner_share"] = share
    model_folder.write(folder, KIND, encoder, card, networks)
