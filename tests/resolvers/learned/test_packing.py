import numpy as np
import pytest

from resolvers import Mention
from resolvers.learned import packing
from resolvers.learned.scored import ScoredMention


def scored(nodes, antecedents, probabilities):
    features = np.arange(3 * len(antecedents), dtype=np.uint8).reshape(-1, 3)
    mention = Mention(nodes, nodes[-1])
    arrays = np.array(probabilities), features, np.array([nodes[0], 1], np.float32)
    return ScoredMention(mention, True, False, 2, antecedents, *arrays)


MENTIONS = [
    scored((0, 2), [0], [[1.0, 0.0], [1.0, 0.0]]),
    scored((5,), [0, 1], [[1 / 3, 2 / 3, 0.0], [1 - 1e-30, 1e-30, 0.0]]),
]


def test_what_decides_the_entities_is_exact_and_no_probability_becomes_0():
    for old, new in zip(MENTIONS, packing.unpack(packing.pack(MENTIONS)), strict=True):
        assert new[:5] == old[:5]
        assert new.probabilities[0].tolist() == old.probabilities[0].tolist()
        np.testing.assert_allclose(new.probabilities, old.probabilities, rtol=0.04)
        assert new.pair_features.tolist() == old.pair_features.tolist()
        assert new.types.tolist() == old.types.tolist()
    assert packing.unpack(packing.pack([])) == []


def test_damage_and_other_versions_are_refused(monkeypatch):
    packed = packing.pack(MENTIONS)
    with pytest.raises(ValueError, match="damaged"):
        packing.unpack(packed[:-30])
    monkeypatch.setattr(packing, "VERSION", packing.VERSION + 1)
    with pytest.raises(ValueError, match="another version"):
        packing.unpack(packed)
