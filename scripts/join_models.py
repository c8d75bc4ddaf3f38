"""Turn a model and its partner into one model of several seeds, in place.

    python scripts/join_models.py FOLDER

Both must read the same frozen encoder, and have equal shares. Seeds share all the work that depends
only on the encoder's vectors, so the result is faster and needs less memory.

Seeds must also standardize those vectors alike. The partner's layers are adjusted to make up for
that exactly, but its cosines between mentions change a little.
"""

import shutil
import sys
from pathlib import Path
from typing import cast

import torch

from resolvers.learned.ensemble import Ensemble
from resolvers.learned.model import MentionNetwork, Model
from resolvers.learned.stored import read_model, write_model
from resolvers.neural.layers import Standardize


@torch.no_grad()
def restandardize(network: MentionNetwork, scale: Standardize) -> None:
    """Give the network another `Standardize`, and keep what its `LayerMix` layers give."""
    old = network.scale
    factor, shift = scale.deviation / old.deviation, (scale.mean - old.mean) / old.deviation
    for mix in network.mix, network.direct:
        linear = cast(torch.nn.Linear, mix.project[-1])
        linear.bias.add_(linear.weight @ (mix.weights * shift).sum(0))
        mix.weights.mul_(factor)
    old.load_state_dict(scale.state_dict())


def join(folder: Path) -> None:
    model, _ = read_model(str(folder))
    partner = model.partner
    if not partner or partner.partner or partner.encoder is not model.encoder:
        sys.exit(f"error: {folder} must have one partner, over the same frozen encoder.")
    own, added = (cast(list[Model], list(each.networks.members)) for each in (model, partner))
    if model.partner_share != len(added) / len(own + added):
        sys.exit(f"error: the networks of {folder} must have equal shares.")
    for member in added:
        restandardize(member.mentions, own[0].mentions.scale)
    record = {key: value for key, value in model.record.items() if key != "partner_share"}
    record["joined"] = {key: partner.record[key] for key in ("options", "seed", "corpora")}
    networks = Ensemble(own + added, model.networks.types)
    write_model(folder, model._replace(networks=networks, record=record, partner=None))
    shutil.rmtree(folder / "partner")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    join(Path(sys.argv[1]))
