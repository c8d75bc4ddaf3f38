import json
import re

import pytest

from ...support import ROOT, assert_refused, run, run_json


@pytest.fixture
def pinned(write, tmp_path, sample_text):
    write("dev.conllu", sample_text)
    done = run("check", "--update", "--corpus", "dev.conllu", "--system", "recency", cwd=tmp_path)
    assert done.returncode == 0
    return tmp_path / "baselines" / "dev.json"


def test_the_projects_sample_baseline_holds():
    assert run("check", "--corpus", "sample", cwd=ROOT).returncode == 0


def test_the_packages_version_and_the_working_folder_do_not_matter(pinned):
    pinned.write_text(re.sub(r"version:[\w.]+", "version:0", pinned.read_text()))
    assert run("check", pinned.parent).returncode == 0


def test_a_moved_score_fails_until_it_is_updated(pinned):
    stored = json.loads(pinned.read_text())
    stored["systems"][0]["metrics"]["lea"]["recall"] = 0.99
    pinned.write_text(json.dumps(stored))
    done = run("check", pinned.parent)
    assert done.returncode == 1
    assert re.search(r"lea recall +99\.00", done.stdout)
    assert run("check", pinned.parent, "--update").returncode == 0
    assert run("check", pinned.parent).returncode == 0


def test_a_changed_corpus_is_reported_as_such(pinned, write, sample_text):
    write("dev.conllu", sample_text.replace("oldest", "newest"))
    done = run("check", pinned.parent)
    assert done.returncode == 1
    assert "the corpus is not the pinned one" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "baseline is damaged"),
        ('{"version": 2}', "Upgrade"),
        ('{"version": 1, "corpus": "sample", "trees": null, "systems": []}', "not pinned"),
    ],
)
def test_a_faulty_baseline_is_refused(write, text, cause):
    assert_refused(run("check", write("pins/a.json", text).parent), "a.json", cause)


def test_no_baseline_is_no_pass(tmp_path):
    assert_refused(run("check", cwd=tmp_path), "--update")


def test_corpora_of_one_name_get_a_baseline_each(pinned, write, tmp_path, sample_text):
    before = pinned.read_bytes()
    write("b/dev.conllu", sample_text.replace("oldest", "newest"))
    for corpus in "b/dev.conllu", tmp_path / "b" / "dev.conllu":
        run("check", "--update", "--corpus", corpus, "--system", "giant", cwd=tmp_path)
    assert pinned.read_bytes() == before
    rows = run_json("check", cwd=tmp_path)["systems"]
    assert sorted((row["baseline"], row["system"]) for row in rows) == [
        ("dev", "recency"),
        ("dev-2", "giant"),
    ]
    (row,) = run_json("check", "--corpus", "b/dev.conllu", cwd=tmp_path)["systems"]
    assert (row["system"], row["state"]) == ("giant", "same")


def test_a_baseline_that_lacks_a_newer_metric_still_holds(pinned):
    stored = json.loads(pinned.read_text())
    del stored["systems"][0]["metrics"]["lea"]
    pinned.write_text(json.dumps(stored))
    (row,) = run_json("check", pinned.parent)["systems"]
    assert row["state"] == "same"


@pytest.mark.parametrize("conll", [{"f1": 2.17}, {"f1": -0.1}, {"f1": "0.5"}, {}])
def test_an_impossible_score_is_damage_and_not_a_moved_score(pinned, conll):
    stored = json.loads(pinned.read_text())
    stored["systems"][0]["metrics"]["conll"] = conll
    pinned.write_text(json.dumps(stored))
    assert_refused(run("check", pinned.parent), "dev.json", "damaged", "systems[0]")
