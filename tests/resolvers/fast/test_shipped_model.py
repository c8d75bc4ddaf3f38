"""The shipped fast model, which needs no extra."""

import pickle
import subprocess
import sys

import pytest

import harness
import scorer
from resolvers import neural
from tests.resolvers.learned.reasons import assert_reasons_are_true
from tests.resolvers.reported_texts import wrong_kinds
from tests.support import ROOT, SAMPLE, run, run_json

STORY = "Maria Lopez sold her boat to Tom Baker. She still misses it."


def test_it_beats_the_sieve_from_words():
    sieve, fast = harness.compare(["sieve", "fast"], parser="fast").systems
    assert fast.result.metrics["conll"].f1 > sieve.result.metrics["conll"].f1


def test_it_runs_without_torch_or_the_hub():
    script = (
        "import sys, harness;"
        "sys.modules.update(dict.fromkeys(['torch', 'transformers', 'huggingface_hub', 'onnx']));"
        f"result = harness.load('fast')({STORY!r});"
        "print([(e.type, [m.text for m in e.mentions]) for e in result.entities[:2]])"
    )
    found = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    expected = [("person", ["Maria Lopez", "her", "She"]), ("object", ["her boat", "it"])]
    assert found == f"{expected}\n"


def test_a_reason_is_what_taking_the_evidence_away_gives(monkeypatch):
    assert_reasons_are_true("fast", monkeypatch)


def test_the_kinds_of_text_that_users_complain_about():
    assert len(wrong_kinds("fast")) <= 3


def test_it_gives_most_mentions_the_right_entity_type():
    *_, total = run_json("mentions", "fast")["entity_types"]
    assert total["matched"] > 250 and total["recall"] > 0.75


def test_a_result_does_not_depend_on_the_other_texts_of_its_batch():
    model = pickle.loads(pickle.dumps(harness.load("fast")))
    texts = [STORY, "", *(document.text for document in scorer.read(SAMPLE))][:4]
    together = [result.entities for result in model.pipe(texts)]
    assert together == [model(text).entities for text in texts]


@pytest.mark.parametrize("resolver", ["sieve", "arkref"])
def test_without_the_extra_its_parser_serves_the_rules(monkeypatch, write, tmp_path, resolver):
    monkeypatch.setattr(neural, "is_installed", lambda: False)
    key = tmp_path / "key.conll"
    assert run("resolve", write("story.txt", STORY), "-o", key).returncode == 0

    def signature(*options):
        return run_json("compare", resolver, "--corpus", key, *options)["signature"]

    assert "parser:" in signature()
    assert signature() == signature("--parser", "fast")
