"""Fine-tuning, seeds, a teacher, swapping and types, on one document and with a tiny encoder."""

import json
import shutil

import pytest

import harness
import scorer
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.resolvers.neural.tiny import tiny_encoder
from tests.support import SAMPLE, assert_refused, run, run_json


@pytest.fixture(autouse=True)
def no_store(monkeypatch):
    monkeypatch.delenv("HARNESS_VECTORS", raising=False)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A folder with `gold.conllu`, `other.conllu` and an encoder that needs several windows."""
    folder = tmp_path_factory.mktemp("data")
    gold, other, *_ = sorted(scorer.read(SAMPLE), key=lambda document: len(document.forms))
    scorer.write(gold, folder / "gold.conllu")
    scorer.write(other, folder / "other.conllu")
    tiny_encoder(folder / "encoder", words=gold.forms, max_position_embeddings=64)
    return folder


@pytest.fixture
def train(data, tmp_path):
    def train(spec, *arguments, name="model", status=0):
        kind, _, options = spec.partition(":")
        corpora = "--corpus", data / "gold.conllu", "--dev", data / "gold.conllu"
        depth = "" if "depth=" in options else "depth=2,"
        spec = f"{kind}:encoder={data / 'encoder'},{depth}{options}"
        done = run("train", spec, *corpora, *arguments, "-o", tmp_path / name)
        assert done.returncode == status, done.stderr
        return done

    return train


def card(folder):
    return json.loads((folder / "model.json").read_bytes())


def weights(path):
    from safetensors.torch import load

    return load(path.read_bytes())


def conll(data, folder):
    (system,) = harness.compare(f"learned:model={folder}", data / "gold.conllu").systems
    return system.result.metrics["conll"].f1


def encoder_of(folder):
    from resolvers.learned.stored import read_model
    from resolvers.neural.parser.stored import read_parser

    is_parser = card(folder)["kind"] == "parser"
    return read_parser(folder)._encoder if is_parser else read_model(folder)[0].encoder


@pytest.mark.parametrize("kind", ["learned", "parser"])
@pytest.mark.parametrize("method", ["adapters,tuned_layers=1", "whole"])
def test_fine_tuning_moves_the_weights_that_it_should(train, data, tmp_path, kind, method):
    from resolvers.neural.torch_encoder import encoder_for

    train(f"{kind}:epochs=2,encoder_rate=0.01,tune={method}")
    folder = tmp_path / "model"
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "weights.safetensors"]
    stored = weights(folder / "weights.safetensors")
    if method == "whole":
        before = weights(data / "encoder" / "model.safetensors")
        for name in "embeddings.word_embeddings.weight", "encoder.layer.1.output.dense.weight":
            assert (stored[f"encoder.{name}"] - before[name]).abs().max() > 0.001
    else:
        # The second matrix of an adapter starts at 0.
        adapters = [name for name in stored if name.startswith("encoder.")]
        assert all(".layer.1." in name and "lora_" in name for name in adapters)
        assert [bool(stored[name].any()) for name in adapters if "lora_B" in name] == [True] * 6
    # The store of vectors must keep the two encoders apart.
    tuned = encoder_of(folder)
    (after,), (frozen,) = (e.encode(["Ida"], tmp_path) for e in (tuned, encoder_for(tuned.spec)))
    is_same = [(after.vectors[:, at] == frozen.vectors[:, at]).all() for at in (0, 1)]
    assert is_same == [method != "whole", False]
    if kind == "learned":
        assert conll(data, folder) == pytest.approx(card(folder)["dev_scores"]["CoNLL"])


def test_vectors_with_gradients_are_those_without_also_in_mixed_precision(data, monkeypatch):
    import torch

    from resolvers.learned import Options
    from resolvers.neural import layers, pretrained, tuning

    spec = pretrained.describe(str(data / "encoder"), 2)
    encoder = tuning.encoder_to_train(spec, Options(tune="whole"), seed=0)
    text, spans = "qxz zqx " * 60, [(400, 403), (0, 7), (100, 300)]
    with torch.no_grad():
        expected = torch.tensor(encoder.encode([text])[0].pool(spans))
    exact = layers.pool(encoder.encode([text])[0], spans)
    assert torch.allclose(exact, expected, atol=0.005)
    monkeypatch.setattr(tuning, "mixed_precision", lambda: torch.autocast("cpu", torch.bfloat16))
    mixed = layers.pool(encoder.encode([text])[0], spans)
    assert torch.allclose(mixed, exact, atol=0.1) and not mixed.equal(exact)
    mixed[0, 0, 0].backward()
    assert encoder.weights["embeddings.word_embeddings.weight"].grad.any()


def test_seeds_are_the_models_of_each_seed_over_one_pass(train, data, tmp_path, monkeypatch):
    from resolvers.neural.encoder import Encoder
    from resolvers.neural.torch_encoder import encoder_for

    computed, compute = [], Encoder._compute
    monkeypatch.setattr(Encoder, "_compute", lambda *a: computed.extend(a[1]) or compute(*a))
    encoder_for.cache_clear()
    train("learned:epochs=2,seeds=2", name="both")
    assert len(computed) == 1
    train("learned:epochs=2", "--seed=1", name="second")
    both, second = (weights(tmp_path / name / "weights.safetensors") for name in ("both", "second"))
    name = "links.query.weight"
    assert both[f"members.1.{name}"].equal(second[f"members.0.{name}"])
    assert not both[f"members.0.{name}"].equal(both[f"members.1.{name}"])
    expected = card(tmp_path / "both")["dev_scores"]["CoNLL"]
    assert conll(data, tmp_path / "both") == pytest.approx(expected)


def test_the_scores_of_seeds_and_of_partners_are_averaged():
    import numpy as np

    from resolvers.learned.average import Average
    from resolvers.learned.config import ModelConfig, Scheme
    from resolvers.learned.ensemble import Ensemble
    from resolvers.learned.inference import MentionScorer
    from resolvers.learned.model import Model
    from resolvers.learned.networks import Networks
    from resolvers.learned.token_features import token_features
    from resolvers.neural.devices import TorchSteps
    from resolvers.neural.encoder import EncoderSpec
    from resolvers.neural.passages import passages_of

    config = ModelConfig(width=8)
    members = [Model(EncoderSpec("", "", (1,), 4), config) for _ in range(2)]
    document = scorer.Document.from_words([["Ida", "saw", "her"]])
    tokens = token_features(document, passages_of(document), False, False)
    given = [scorer.Mention.span(at, at + 1, at) for at in (0, 2)]

    def log_odds(*models, shares=(1,)):
        steps = (TorchSteps(Ensemble(seeds).eval()) for seeds in models)
        networks = Average([Networks(each, config, members[0].encoder) for each in steps], shares)
        her = MentionScorer(networks, config, Scheme(True, True, False)).run((), tokens, given)[1]
        return np.log(her.probabilities[0, 1] / her.probabilities[0, 0])

    first, second = (log_odds([member]) for member in members)
    assert first != second
    assert log_odds(members) == pytest.approx((first + second) / 2, abs=1e-4)
    partners = log_odds(members[:1], members[1:], shares=(0.8, 0.2))
    assert partners == pytest.approx(0.8 * first + 0.2 * second, abs=1e-4)


def test_a_partner_over_another_encoder_is_kept_within_the_model(train, data, tmp_path):
    first, both = tmp_path / "first", tmp_path / "both"
    train("learned:epochs=8,rate=0.005,depth=1", name="first")
    refused = train(f"learned:rules=off,partner={first}", status=2)
    assert "other settings of vectors or rules" in refused.stderr
    train(f"learned:epochs=8,rate=0.005,partner={first}", name="both")
    shutil.rmtree(first)
    assert card(both)["encoder"] != card(both / "partner")["encoder"]
    assert card(both)["options"]["partner"] == "first"
    assert_refused(run("export", both, "-o", tmp_path / "exported"), "partner")

    expected = pytest.approx(card(both)["dev_scores"]["CoNLL"])
    assert conll(data, both) == expected
    (both / "model.json").write_text(json.dumps(card(both) | {"partner_share": 0}))
    assert conll(data, both) != expected


def test_a_partner_can_have_a_partner(train, data, tmp_path):
    from resolvers.learned.stored import read_model

    train("learned:epochs=1,depth=1", name="first")
    train(f"learned:epochs=1,tune=adapters,partner={tmp_path / 'first'}", name="second")
    train(f"learned:epochs=4,rate=0.005,partner={tmp_path / 'second'},partner_share=0.5")
    model, _ = read_model(str(tmp_path / "model"))
    assert model.average().shares == pytest.approx([0.5, 0.3, 0.2])
    assert [bool(part.encoder.tuning) for part in model.parts()] == [False, True, False]
    expected = card(tmp_path / "model")["dev_scores"]["CoNLL"]
    assert conll(data, tmp_path / "model") == pytest.approx(expected)


def test_training_starts_from_a_models_network_and_adapters(train, data, tmp_path):
    tuned, first = "learned:tune=adapters,tuned_layers=1", tmp_path / "first"
    train(f"{tuned},epochs=1,encoder_rate=0.01", "--corpus", data / "other.conllu", name="first")
    train(f"{tuned},epochs=1,rate=1e-12,encoder_rate=1e-12,start={first}", "--seed=1")
    before, after = (weights(tmp_path / n / "weights.safetensors") for n in ("first", "model"))
    assert all(after[name].equal(before[name]) for name in before if not name.startswith("types."))
    assert len(card(tmp_path / "model")["trained_on"].split()) == 2
    assert "other settings of tune" in train(f"learned:start={first}", status=2).stderr
    assert "other layers" in train(f"learned:depth=1,start={first}", status=2).stderr


def test_adapters_over_stored_vectors_give_what_the_whole_encoder_does(train, tmp_path):
    import numpy as np

    from resolvers.neural.windows import split_text

    train("learned:epochs=2,encoder_rate=0.01,tune=adapters,tuned_layers=1")
    tuned, text = encoder_of(tmp_path / "model"), "Ida rows.\nShe rests."
    whole = tuned.load_whole()
    (expected,) = whole.run(split_text(text, whole.vocabulary).windows)
    assert len(tuned.transformer.model.encoder.layer) == 1
    # Only the start token's input differs, and a random encoder attends to it like any other.
    assert np.allclose(tuned.encode([text])[0].vectors, expected, atol=0.02)


def test_a_teacher_comes_before_gold_and_a_tuned_run_resumes(train, data, tmp_path, monkeypatch):
    from resolvers.neural import training

    spec = "learned:epochs=2,teacher_epochs=1,tune=adapters"
    teaching = "--teacher", "sieve", "--unlabelled", data / "other.conllu"
    said = train(spec, *teaching, name="whole").stderr
    assert said.index("teacher, epoch 1 of 1") < said.index("\nepoch 1 of 2")
    whole = card(tmp_path / "whole")
    assert [corpus.get("teacher") for corpus in whole["corpora"]] == [None, "sieve"]
    assert len(whole["trained_on"].split()) == 1

    def interrupt(message):
        if message.startswith("epoch 1"):
            raise scorer.InputError("stop")

    with monkeypatch.context() as patch:
        patch.setattr(training, "log", interrupt)
        train(spec, *teaching, status=2)
    assert list((tmp_path / "model" / "unfinished-labels").iterdir())
    assert "Resuming after epoch 1" in train(spec, *teaching).stderr
    assert card(tmp_path / "model") == whole
    assert len(list((tmp_path / "model").iterdir())) == 2


def test_the_labels_are_the_teachers_and_not_the_files(data, write, tmp_path):
    student = write(
        "student.py",
        "NEEDS = set()\n"
        "def resolve(document, mentions): ...\n"
        "def train(examples, dev, options, folder, seed):\n"
        "    print([len(entity) for entity in examples[1].entities], examples.entity_types(1)[0])",
    )
    corpora = "--corpus", data / "gold.conllu", "--dev", data / "gold.conllu"
    teaching = "--teacher", "giant", "--unlabelled", data / "other.conllu"
    done = run("train", student, *corpora, *teaching, "-o", tmp_path / "model")
    (record,) = harness.resolve(data / "other.conllu", "giant")
    assert f"[{len(record['entities'][0])}] None" in done.stderr


def test_a_parser_teaches_a_parser_on_plain_text(train, write, tmp_path):
    train("parser:epochs=1", name="teacher")
    teaching = "--teacher", tmp_path / "teacher", "--unlabelled", write("a.txt", "Ida rows. " * 20)
    said = train("parser:epochs=1,teacher_epochs=1", *teaching).stderr
    assert card(tmp_path / "model")["corpora"][-1]["teacher"] == "teacher"
    assert said.index("teacher, epoch 1 of 1") < said.index("\nepoch 1 of 1")
    assert (
        card(tmp_path / "model")["weights_sha256"] != card(tmp_path / "teacher")["weights_sha256"]
    )


def test_swapping_shows_training_both_copies(train, monkeypatch):
    from resolvers.learned import training

    seen, loss = set(), training.segment_loss
    monkeypatch.setattr(
        training, "segment_loss", lambda *a: seen.add(a[2]["form"].tobytes()) or loss(*a)
    )
    train("learned:epochs=5,swap=on")
    assert len(seen) == 2


def test_new_types_are_learned_and_change_no_link(train, data, tmp_path):
    gold = data / "gold.conllu"
    renamed = tmp_path / "renamed.conllu"
    renamed.write_text(gold.read_text("utf-8").replace("-person", "-PER"), "utf-8")
    train("learned:epochs=2")
    corpora = "--corpus", renamed, "--dev", renamed
    done = run("train", f"learned:types_for={tmp_path / 'model'}", *corpora, "-o", tmp_path / "new")
    assert done.returncode == 0, done.stderr
    found = []
    for name in "model", "new":
        resolver, output = f"learned:model={tmp_path / name}", tmp_path / f"{name}.conllu"
        run("resolve", gold, "--resolver", resolver, "--mentions=gold", "-o", output)
        found += scorer.read(output)
    assert found[0].entities == found[1].entities
    assert [{"person", "PER"} & set(d.entity_types.values()) for d in found] == [
        {"person"},
        {"PER"},
    ]
    stored = card(tmp_path / "new")
    assert stored["type_scores"]["types"] > 0.6
    assert stored["dev_scores"] == card(tmp_path / "model")["dev_scores"]


def test_mentions_scores_entity_types(data, write):
    gold = data / "gold.conllu"
    types = [annotation.type for annotation in next(scorer.read(gold)).annotations]
    response = write("response.conllu", gold.read_text("utf-8").replace("-person", "-place"))
    found = run_json("mentions", response, "--corpus", gold)["entity_types"]
    rows = {row["entity_type"]: (row["matched"], row["recall"]) for row in found}
    assert rows["person"] == (types.count("person"), 0)
    assert rows["all"] == (len(types), pytest.approx(1 - types.count("person") / len(types)))
    assert "entity_types" not in run_json("mentions", "sieve", "--corpus", gold)


@pytest.mark.parametrize(
    ("spec", "arguments", "cause"),
    [
        ("learned:tune=adapters,seeds=2", [], "tune needs seeds=1"),
        ("learned:start=gum,seeds=2", [], "start needs seeds=1"),
        ("learned:partner=gum,partner_share=1", [], "between 0 and 1"),
        ("learned:encoder_rate=0.1", [], "encoder_rate needs tune"),
        ("parser:tune=on", [], "one of off, adapters, whole"),
        ("parser:epochs=0", [], "epochs must be above 0"),
        ("learned:epochs=1", ["--teacher", "sieve"], "together"),
        (
            "learned:epochs=1",
            ["--teacher", "seive", "--unlabelled", "sample"],
            "neither a resolver",
        ),
    ],
)
def test_options_that_do_not_fit_are_refused(train, spec, arguments, cause):
    assert_refused(train(spec, *arguments, status=2), cause)
