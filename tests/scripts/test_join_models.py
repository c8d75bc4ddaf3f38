"""scripts/join_models.py, on untrained networks."""

import pytest

from tests.resolvers.neural.extra import needs_extra  # noqa: F401


@pytest.fixture
def join():
    from scripts.join_models import join

    return join


def write_pair(folder, share):
    """Write a model and its partner, which standardize the encoder's vectors differently."""
    import torch

    from resolvers.learned.config import ModelConfig, Scheme
    from resolvers.learned.ensemble import Ensemble
    from resolvers.learned.model import Model
    from resolvers.learned.stored import TrainedModel, write_model
    from resolvers.neural.encoder import EncoderSpec
    from resolvers.neural.torch_encoder import encoder_for

    torch.manual_seed(0)
    spec, model = EncoderSpec("unused", "0", (1, 2), 4), None
    for seed in range(2):
        network = Model(spec, ModelConfig(width=8))
        network.mentions.scale.fit([seed + (1 + seed) * torch.randn(9, 2, 4)])
        record = {"options": {"vectors": True, "rules": True}, "seed": seed, "corpora": []}
        parts = Ensemble([network]), Scheme(True, True, True), record | {"trained_on": ""}
        model = TrainedModel(encoder_for(spec), *parts, model, share)
    write_model(folder, model)


def test_the_joined_networks_read_the_encoder_as_before(join, tmp_path):
    import torch

    from resolvers.learned.stored import read_model

    write_pair(tmp_path, 0.5)
    vectors = torch.randn(5, 2, 4)

    def read(member, scale):
        layers = member.mentions.mix, member.mentions.direct
        return torch.cat([layer(scale(vectors)) for layer in layers])

    apart = [part.networks.members[0] for part in read_model(str(tmp_path))[0].parts()]
    join(tmp_path)
    joined, _ = read_model(str(tmp_path))
    assert not joined.partner and not (tmp_path / "partner").exists()
    shared = joined.networks.members[0].mentions.scale
    for before, after in zip(apart, joined.networks.members, strict=True):
        # Weights are stored in half precision.
        assert read(after, shared).allclose(read(before, before.mentions.scale), atol=0.01)


def test_unequal_shares_are_refused(join, tmp_path):
    write_pair(tmp_path, 0.4)
    with pytest.raises(SystemExit, match="equal shares"):
        join(tmp_path)
