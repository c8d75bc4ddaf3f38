"""The shipped resolver: its reasons, its probabilities and long documents."""

import json
import re
import shutil

import pytest

import harness
import scorer
from resolvers.neural import SHIPPED
from tests.resolvers.learned.reasons import assert_reasons_are_true, links
from tests.resolvers.neural.extra import needs_extra  # noqa: F401
from tests.support import ROOT, SAMPLE, conllu_text, run, run_json


def test_it_beats_the_sieve_on_text_that_neither_was_trained_on():
    comparison = harness.compare(["sieve", "learned"])
    assert comparison.systems[1].difference > 0
    assert not comparison.warnings


def test_every_link_has_a_probability_and_a_reason_that_is_named_for_what_moved_it():
    every = links("learned").values()
    assert all(0 < link["probability"] <= 1 and link["evidence"] for link in every)
    found = [
        link for link in every if link["pass"] not in ("name", "narrator", "speaker", "addressee")
    ]
    for link in found:
        figures = [float(one) for one in re.findall(r"([01]\.\d\d) without", link["evidence"])]
        assert (link["pass"] == "context") == link["evidence"].startswith("the context alone")
        if link["pass"] != "context":
            assert figures[0] < link["probability"] - 0.04
        if link["pass"] not in ("context", "combined"):
            assert re.search(r"without the (\w+)", link["evidence"])[1] == link["pass"]
    assert {"context", "wording", "agreement"} <= {link["pass"] for link in found}
    assert any("without the speakers" in link["evidence"] for link in found)


# Without its vectors, `large` downloads no encoder, and still averages all of its networks.
@pytest.mark.parametrize("resolver", ["learned", "learned:model=large,vectors=off"])
def test_a_reason_is_what_taking_the_evidence_away_gives(monkeypatch, resolver):
    assert_reasons_are_true(resolver, monkeypatch)


def test_a_users_folder_named_large_wins_over_the_shipped_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def first_type():
        (record,) = harness.resolve("Ida Berg rowed.", "learned:model=large,vectors=off")
        return record["cast"][0]["type"]

    assert first_type().islower()
    path = shutil.copytree(SHIPPED / "gum", tmp_path / "large") / "model.json"
    card = json.loads(path.read_bytes())
    card["scheme"]["types"] = [name.upper() for name in card["scheme"]["types"]]
    path.write_text(json.dumps(card))
    assert first_type().isupper()


def test_it_gives_most_mentions_the_right_entity_type():
    *_, total = run_json("mentions", "learned")["entity_types"]
    assert total["matched"] > 250 and total["recall"] > 0.8


def test_a_model_of_a_corpus_without_types_gives_none(write):
    text = write("a.txt", "Ida Berg rowed. She was tired.")
    written = run("resolve", text, "--resolver", "learned:model=litbank").stdout
    assert re.findall(r"Entity=\((\w+\.\w+)-(\w*)", written) == [("d1.e1", "")] * 2


def test_scoring_mentions_in_batches_changes_no_link(monkeypatch):
    found = []
    for size in 45, 10_000:
        monkeypatch.setattr("resolvers.learned.inference._MENTIONS_PER_BATCH", size)
        found.append(links("learned"))
    for place, link in found[0].items():
        assert link["antecedent"] == found[1][place]["antecedent"]
        assert link["probability"] == pytest.approx(found[1][place]["probability"], abs=0.001)
    assert len(found[0]) == len(found[1])


def test_a_threshold_trades_recall_for_precision():
    loose, strict = harness.compare(["learned", "learned:threshold=0.9"]).systems
    assert strict.result.metrics["muc"].precision > loose.result.metrics["muc"].precision
    assert strict.result.metrics["muc"].recall < loose.result.metrics["muc"].recall
    assert min(link["probability"] for link in links("learned:threshold=0.9").values()) >= 0.9


def test_ablate_explain_and_the_report():
    found = run_json("ablate", "learned")
    changes = {row["ablation"]: row["conll_change"] for row in found["ablations"]}
    assert changes["no encoder"] < 0 and changes["no rules"] != 0
    assert sum(row["links"] for row in found["calibration"]) == len(links("learned"))
    shown = run("explain", "sample", "--resolver", "learned", "--mention", "ferry-2:it").stdout
    assert re.search(r"→ \[.*probability 0\.\d\d.*rejected \[.*probability", shown, re.DOTALL)


def test_a_character_returns_after_many_segments(tmp_path):
    # A book in small: the name must outlast far more candidates than are kept.
    card = shutil.copytree(SHIPPED / "gum", tmp_path / "model") / "model.json"
    config = {"segment_words": 150, "recent_candidates": 30, "older_candidates": 90}
    card.write_text(json.dumps(json.loads(card.read_bytes()) | {"config": config}))
    between = "\n\n".join(one.text for one in scorer.read(SAMPLE))
    text = f"Ingrid Halloran left town. She never wrote.\n\n{between}\n\nIngrid Halloran came back."
    (record,) = harness.resolve(text, f"learned:model={card.parent}")
    texts = [mention["text"] for mention in record["entities"][0]]
    assert texts == ["Ingrid Halloran", "She", "Ingrid Halloran"]


def test_empty_nodes_stay_and_an_empty_text_is_an_empty_document(write, tmp_path):
    text = conllu_text("Ada=(1--1) said #2:nsubj=(1--1) she=(1--1) left .")
    inputs = write("a.conllu", text), write("b.txt", " \n")
    assert (
        run("resolve", *inputs, "--resolver=learned", "-o", tmp_path / "o.conllu").returncode == 0
    )
    first, second = scorer.read(tmp_path / "o.conllu")
    assert first.empty_nodes == next(scorer.read(inputs[0])).empty_nodes != {}
    assert (second.id, second.forms) == ("b", [])


def test_its_scores_are_the_pinned_ones():
    (checked,) = run_json("check", ROOT / "baselines" / "neural")["systems"]
    assert (checked["system"], checked["state"]) == ("learned", "same")
