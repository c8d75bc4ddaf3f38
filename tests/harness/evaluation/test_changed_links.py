"""Stored runs and baselines notice a key in which only links beyond identity have changed."""

import json

import pytest

from tests.support import assert_refused, conllu_text, run

WORDS = "Ann=(e1--1) Bo=(e2--1) they=(e3--1){} them=(e3--1)"
UNIVERSAL = """# global.columns = ID FORM IDENTITY
# newdoc id = d
1 It (EntityID={}|MarkableID=m1)
2 rains (EntityID={}|MarkableID=m2)
3 Ann (EntityID=3|MarkableID=m3)
4 she (EntityID=3|MarkableID=m4)
"""


def linked(links):
    return "key.conllu", conllu_text(WORDS.format("")).replace("(e3--1)", f"(e3--1){links}", 1)


def non_referring(word):
    text = UNIVERSAL.format("1-Pseudo", "2-Pseudo")
    return "key.conllua", text.replace(f"(EntityID={word}-Pseudo|MarkableID=m{word})", "_")


CHANGES = [
    (linked("|Bridge=e1<e3"), linked("|Bridge=e2<e3")),
    (linked(""), linked("|Bridge=e2<e3")),
    (non_referring(1), non_referring(2)),
]


@pytest.mark.parametrize(("before", "after"), CHANGES)
def test_a_stored_run_is_refused(write, tmp_path, before, after):
    key, stored = write(*before), tmp_path / "run.json"
    run("compare", key, "--corpus", key, "--save", stored)
    assert run("compare", stored, "--corpus", key).returncode == 0
    write(*after)
    assert_refused(run("compare", stored, "--corpus", key), "run.json", "bridges")


@pytest.mark.parametrize(("before", "after"), CHANGES)
def test_a_baseline_is_not_comparable_unless_it_is_older_than_the_hash(write, before, after):
    key, response = write(*before), write(f"response/{before[0]}", before[1])
    folder = key.parent / "baselines"
    run("check", folder, "--update", "--corpus", key, "--system", response)
    assert run("check", folder).returncode == 0
    write(*after)
    done = run("check", folder)
    assert done.returncode == 1 and "not comparable" in done.stdout and "bridges" in done.stdout
    older = json.loads((folder / "key.json").read_text())
    del older["systems"][0]["links"]
    (folder / "key.json").write_text(json.dumps(older))
    assert "not comparable" not in run("check", folder).stdout


def test_split_antecedents_count_only_where_they_are_scored(write, tmp_path):
    key = write(*linked("|SplitAnte=e1<e3,e2<e3"))
    plain, split = [tmp_path / "plain.json"], [tmp_path / "split.json", "--split-antecedents"]
    for stored in plain, split:
        run("compare", key, "--corpus", key, "--save", *stored)
    write(*linked(""))
    assert run("compare", *plain, "--corpus", key).returncode == 0
    assert_refused(run("compare", *split, "--corpus", key), "another key")
