import json

import pytest

import harness
from scorer import InputError

from ...support import SAMPLE, conllu_text, run


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "run.json"
    harness.compare("giant", save=path, significance=False)
    return path


def edited(path, folder, edit):
    """A copy of a stored run, in which `edit` has changed the list of documents."""
    stored = json.loads(path.read_text())
    edit(stored["systems"][0]["runs"][0][0]["documents"])
    (folder / "edited.json").write_text(json.dumps(stored))
    return folder / "edited.json"


def without(metric):
    return lambda documents: [document["counts"].pop(metric) for document in documents]


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"mentions": "gold"}, "mentions detected, not gold"),
        ({"match": "exact"}, "match head, not exact"),
        ({"singletons": True}, "singletons no, not yes"),
        ({"zeros": "linear"}, "zeros dependent, not linear"),
        ({"heads": "tree"}, "heads auto, not tree"),
        ({"average": "documents"}, "average corpus, not documents"),
        ({"trees": SAMPLE}, "trees none, not"),
    ],
)
def test_a_run_is_refused_under_other_options(saved, option, cause):
    with pytest.raises(InputError, match=cause):
        harness.compare([saved, "giant"], **option)


def test_a_run_with_gold_mentions_opens_only_with_gold_mentions(tmp_path):
    path = tmp_path / "run.json"
    live = harness.compare("giant", mentions="gold", save=path)
    assert "|mentions:gold|" in live.signature
    assert harness.compare(path, mentions="gold").to_dict() == live.to_dict()
    with pytest.raises(InputError, match="mentions gold, not detected"):
        harness.compare(path)


def test_a_metric_that_is_newer_than_the_run_is_absent(saved, tmp_path):
    older = edited(saved, tmp_path, without("lea"))
    comparison = harness.compare({"old": older, "new": "giant"})
    old, new = (system["metrics"] for system in comparison.to_dict()["systems"])
    assert new.pop("lea")["f1"] > 0
    assert old == new
    frame = harness.breakdown(comparison)
    assert [f1 is None for f1 in frame["lea_f1"][:2]] == [True, False]
    table = run("compare", older, "giant", "--metrics", "lea")
    assert table.returncode == 0, table.stderr


@pytest.mark.parametrize(
    "edit", [without("muc"), list.pop, list.clear, lambda docs: docs[1]["counts"].pop("lea")]
)
def test_a_run_that_lacks_anything_else_is_damaged(saved, tmp_path, edit):
    with pytest.raises(InputError, match="damaged"):
        harness.compare(edited(saved, tmp_path, edit))


def test_a_label_renames_one_stored_system_and_prefixes_several(saved, tmp_path):
    harness.compare(["giant", "singletons"], save=tmp_path / "two.json", significance=False)
    comparison = harness.compare({"a": saved, "b": tmp_path / "two.json"}, significance=False)
    assert [system.name for system in comparison.systems] == ["a", "b/giant", "b/singletons"]


DOCUMENT = "systems/0/runs/0/0/documents/0"


@pytest.mark.parametrize(
    ("where", "value", "cause"),
    [
        (f"{DOCUMENT}/counts/muc", [-5, 10, 5, 10], r">= 0.*documents\[0\]\.counts"),
        (f"{DOCUMENT}/counts/muc", [11, 10, 5, 10], "muc has more hits"),
        (f"{DOCUMENT}/counts/mention", [5, 10, 5, 4], "mention has more hits"),
        (f"{DOCUMENT}/counts/muc", [1, float("inf"), 1, 1], "counts"),
        (f"{DOCUMENT}/counts/muc", [float("nan"), 1, 1, 1], "counts"),
        (f"{DOCUMENT}/counts/muc", [1, 1, 1], "length 4"),
        (f"{DOCUMENT}/failed", "no", "failed"),
        (f"{DOCUMENT}/words", -1, "words"),
        ("systems/0/runs/0/0/conll_other_singletons", 2.17, "conll_other_singletons"),
        ("systems/0/runs/0/0/inputs", {}, "one for each corpus"),
        ("systems/0/runs/0", [], "one for each corpus"),
        ("systems/0/runs", [], "runs"),
        ("systems/0/run_names", ["a", "b"], "2 names for 1 runs"),
        ("systems", [], "systems"),
        ("corpora", [], "corpora"),
        ("version", "1", "version"),
    ],
)
def test_an_impossible_value_is_damage(saved, write, where, value, cause):
    record = stored = json.loads(saved.read_text())
    *parents, last = (int(step) if step.isdigit() else step for step in where.split("/"))
    for step in parents:
        record = record[step]
    record[last] = value
    with pytest.raises(InputError, match=f"edited.json: this stored run is damaged .*{cause}"):
        harness.compare(write("edited.json", json.dumps(stored)))


def test_corpora_with_the_same_key_are_told_apart_by_name(write, tmp_path):
    key = conllu_text("Ann=(e1--1) saw Bo=(e2--1) and she=(e1--1) met him=(e2--1)")
    for name in "keys/p", "keys/q", "pred/p", "renamed":
        write(f"{name}.conllu", key)
    write("pred/q.conllu", key.replace("e2", "e1"))
    path, options = tmp_path / "run.json", {"significance": False}
    keys = {name: tmp_path / "keys" / f"{name}.conllu" for name in "pq"}
    live = harness.compare({"x": tmp_path / "pred"}, keys, save=path, **options)
    assert live.systems[0].metrics["conll"].f1 < 1
    assert harness.compare(path, keys, **options).to_dict() == live.to_dict()
    alone = harness.compare(path, keys["q"], **options)
    assert alone.systems[0].metrics == live.corpora["q"].systems[0].metrics
    with pytest.raises(InputError, match="'p' and 'q' have the same key as 'renamed'"):
        harness.compare(path, tmp_path / "renamed.conllu", **options)
