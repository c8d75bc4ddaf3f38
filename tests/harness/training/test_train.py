"""Training for real, on the sample and with a small encoder."""

import json
import shutil
from contextlib import nullcontext
from dataclasses import asdict

import pytest

import harness
import scorer
from harness.evaluation.evaluator import Evaluator
from harness.pipeline.settings import RunSettings
from harness.plugins.systems import resolver_named
from harness.training.train import Plan, train_parser, train_resolver
from resolvers.learned.config import ModelConfig
from resolvers.neural.parser.config import ParserConfig
from scorer import InputError
from scorer.problems import Log
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.support import SAMPLE, run

SMALL = "encoder=sentence-transformers/all-MiniLM-L6-v2,depth=3"


def train(folder, options="epochs=2", corpus=SAMPLE, seed=0):
    plan = Plan([str(corpus)], [str(corpus)], folder, seed)
    resolver = resolver_named(f"learned:{SMALL},{options}")
    train_resolver(resolver, plan, lambda one: nullcontext(Evaluator(one, RunSettings())))
    return folder


def card(folder):
    return json.loads((folder / "model.json").read_text(encoding="utf-8"))


def conll(system, corpus=SAMPLE, **options):
    return harness.compare(system, corpus, **options).systems[0].result.metrics["conll"].f1


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    corpora = "--corpus", "sample", "--dev", "sample"
    done = run("train", f"learned:{SMALL},epochs=12", *corpora, "-o", folder)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "epoch 12 of 12" in done.stderr
    return folder


def test_it_learns_and_records_how(model):
    assert sorted(path.name for path in model.iterdir()) == ["model.json", "weights.safetensors"]
    comparison = harness.compare([f"learned:model={model}", "sieve"])
    learned, sieve = (one.result.metrics["conll"].f1 for one in comparison.systems)
    assert learned > sieve
    assert "was trained on this document" in comparison.warnings[0]
    stored = card(model)
    assert stored["dev_scores"]["CoNLL"] == pytest.approx(learned)
    assert f"|key:{stored['corpora'][0]['hash']}|" in comparison.signature
    assert (stored["version"], stored["seed"], len(stored["encoder"]["revision"])) == (2, 0, 40)


def test_a_corpus_without_trees_or_singletons_gives_a_model_without_them(tmp_path):
    corpus = tmp_path / "plain.conll"
    scorer.write(
        (
            scorer.Document.from_words(
                [one.forms[start:end] for start, end, *_ in one.sentences],
                [[(m.start, m.end) for m in entity] for entity in one.entities if entity[1:]],
                one.id,
            )
            for one in scorer.read(SAMPLE)
        ),
        corpus,
    )
    learned = f"learned:model={train(tmp_path / 'model', 'epochs=25', corpus)}"
    comparison = harness.compare(learned, corpus)
    assert comparison.systems[0].result.metrics["conll"].f1 > 0.6
    assert "parser" not in comparison.signature
    entities = [entity for one in harness.resolve(corpus, learned) for entity in one["entities"]]
    assert min(map(len, entities)) == 2
    assert {mention["head"] for entity in entities for mention in entity} == {None}


def test_a_seed_gives_one_model_also_after_an_interruption(tmp_path, monkeypatch, capsys):
    from resolvers.neural import training

    whole, other = card(train(tmp_path / "whole")), card(train(tmp_path / "other", seed=1))
    assert whole["weights_sha256"] != other["weights_sha256"]

    def interrupt(message):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "log", interrupt)
        train(tmp_path / "broken")
    capsys.readouterr()
    assert card(train(tmp_path / "broken")) == whole
    said = capsys.readouterr().err
    assert "Resuming after epoch 1" in said and "epoch 1 of 2" not in said


def test_gold_mentions_the_cache_and_jobs(model, tmp_path):
    learned = f"learned:model={model}"
    (system,) = harness.compare(learned, mentions="gold", singletons=True, match="exact").systems
    assert system.result.metrics["mention"].f1 == 1
    assert system.result.metrics["conll"].f1 > 0.8
    expected = list(harness.resolve(SAMPLE, learned))
    done = run(
        "resolve", SAMPLE, "--resolver", learned, "--jobs=2", "--cache", tmp_path, "--format=jsonl"
    )
    assert [json.loads(line) for line in done.stdout.splitlines()] == expected
    assert list(harness.resolve(SAMPLE, learned, cache=tmp_path)) == expected


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("weights.safetensors", None, "cannot read weights.safetensors.*harness train learned"),
        ("weights.safetensors", lambda old: old[:-1], "damaged"),
        ("model.json", lambda old: old[:50], "model.json is damaged"),
        ("model.json", lambda old: old.replace(b'"version": 2', b'"version": 3'), "Upgrade"),
        ("model.json", lambda old: old.replace(b'"learned"', b'"parser"'), "kind is 'parser'"),
    ],
)
def test_a_faulty_folder_gets_the_remedy(model, tmp_path, name, change, cause):
    path = shutil.copytree(model, tmp_path / "copy") / name
    if change:
        path.write_bytes(change(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(InputError, match=cause):
        conll(f"learned:model={path.parent}")


def test_a_parser_learns_a_treebank(tmp_path):
    train_parser(f"parser:{SMALL},epochs=6", Plan(["sample"], ["sample"], tmp_path, 0), Log())
    scores = card(tmp_path)["dev_scores"]
    assert min(scores["LAS"], scores["UPOS"], scores["sentences"]) > 0.8
    assert conll("sieve", parser=tmp_path) > 0.6
    assert card(tmp_path)["config"] == asdict(ParserConfig())


def test_a_model_is_loaded_with_the_configuration_that_it_was_trained_with(tmp_path, monkeypatch):
    from resolvers.learned import training

    config = ModelConfig(width=32, pair_width=16, shortlist=5, tag_scale=1)
    monkeypatch.setattr(training, "ModelConfig", lambda: config)
    stored = card(train(tmp_path, "epochs=1"))
    assert stored["config"] == asdict(config)
    assert conll(f"learned:model={tmp_path}") == pytest.approx(stored["dev_scores"]["CoNLL"])
