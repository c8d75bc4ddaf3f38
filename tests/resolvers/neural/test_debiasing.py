"""Stereotypes are removed from nouns for people of any gender, and from nothing else."""

import json

import numpy as np
import pytest

from scorer import InputError
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.resolvers.neural.tiny import LAYERS, WIDTH, tiny_encoder
from tests.support import SAMPLE, run

TEXT = "A pilot met the king.\nHis witness rows the boat. " * 12


@pytest.fixture
def spec(tmp_path, monkeypatch):
    """An encoder of several windows, whose first dimension is the stereotype."""
    import torch
    from safetensors.torch import save_file

    from resolvers.neural import debiasing
    from resolvers.neural.pretrained import describe

    monkeypatch.delenv("HARNESS_VECTORS", raising=False)
    monkeypatch.setattr(debiasing, "SHIPPED", tmp_path)
    folder = tiny_encoder(tmp_path / "encoder", words=["pilot"], max_position_embeddings=64)
    spec = describe(str(folder), LAYERS)._replace(debiased=True)
    first = torch.eye(WIDTH)[[0] * LAYERS]
    debiasing.path_of(spec).parent.mkdir()
    debiasers = {"probe": 2 * first, "offset": torch.full([LAYERS], 6.0), "direction": first / 2}
    save_file(debiasers, debiasing.path_of(spec), {"nouns": "pilot witness"})
    return spec


def windows_of(spec, vocabulary):
    from resolvers.neural.debiasing import neutral_nouns_in
    from resolvers.neural.windows import split_text

    return split_text(TEXT, vocabulary, neutral_nouns_in(TEXT, spec)).windows


def test_only_nouns_for_a_person_of_any_gender_are_neutral():
    from resolvers.learned.stored import read_model
    from resolvers.neural.debiasing import neutral_nouns_in

    spec = read_model("gum")[0].encoder.spec
    assert spec.debiased
    text = "A nurse, her aunt, a duke, a seamstress, a fireman, a witness, Cook and the cook's pan."
    assert [text[a:b] for a, b in neutral_nouns_in(text, spec)] == ["nurse", "witness", "cook"]


def test_each_window_knows_the_pieces_of_its_nouns(spec):
    from resolvers.neural.pretrained import load

    vocabulary = load(spec).vocabulary
    windows = windows_of(spec, vocabulary)
    found = [
        "".join(map(vocabulary.tokenizer.id_to_token, window.ids[noun])).replace("#", "")
        for window in windows
        for noun in window.neutral_nouns
    ]
    assert found.count("pilot") >= 12 and "witness" in found
    # A window's edge can cut a word.
    assert all(word == "pilot" or word in "witness" for word in found)


def test_a_layer_reads_each_noun_without_its_stereotype(spec):
    import torch

    from resolvers.neural.pretrained import load

    transformer, inputs = load(spec), []
    window = windows_of(spec, transformer.vocabulary)[0]
    for layer in transformer.model.encoder.layer:
        layer.register_forward_hook(lambda _, args, output: inputs.append(args[0][0]))
    transformer.run([window])
    transformer.run([window._replace(neutral_nouns=())])
    first, second, plain, _ = inputs
    for noun in window.neutral_nouns:
        assert [float(rows[noun, 0].mean()) for rows in (first, second)] == pytest.approx([3, 3])
    changed = [[at, 0] for noun in window.neutral_nouns for at in range(noun.start, noun.stop)]
    assert torch.nonzero(first != plain).tolist() == changed


def test_new_adapters_keep_the_debiasing_of_their_layers(spec):
    import torch

    from resolvers.learned import Options
    from resolvers.neural.torch_encoder import TorchEncoder
    from resolvers.neural.tuning import encoder_to_train

    adapted = encoder_to_train(spec, Options(tune="adapters", tuned_layers=1), seed=0)
    encoders = adapted, TorchEncoder(spec), TorchEncoder(spec._replace(debiased=False))
    with torch.no_grad():
        found, frozen, plain = (e.encode(["A pilot rows."])[0].vectors for e in encoders)
    assert np.allclose(found, frozen, atol=0.01)
    assert not np.allclose(frozen, plain, atol=0.5)


@pytest.mark.parametrize(("option", "expected"), [("", True), (",debias=off", False)])
def test_a_model_records_whether_it_is_debiased(spec, tmp_path, option, expected):
    resolver = f"learned:encoder={spec.name},depth={LAYERS},epochs=1{option}"
    run("train", resolver, "--corpus", SAMPLE, "--dev", SAMPLE, "-o", tmp_path / "model")
    card = json.loads((tmp_path / "model" / "model.json").read_bytes())
    assert card["encoder"]["debiased"] is expected


def test_a_model_whose_debiasers_are_missing_is_refused(spec):
    from resolvers.neural import debiasing, pretrained

    debiasing.path_of(spec).unlink()
    with pytest.raises(InputError, match="Upgrade"):
        pretrained.load(spec)
