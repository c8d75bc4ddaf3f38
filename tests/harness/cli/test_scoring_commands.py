"""`score`, `validate` and `compare`, run as a user runs them."""

import re

import pytest

import harness
import scorer
from tests.support import INPUTS, SAMPLE, assert_refused, real_data, run, run_json

KEY, CLEAN = INPUTS / "key.conllu", INPUTS / "clean.conllu"
COMMANDS = "score compare resolve explain errors mentions ablate report check validate list"


@pytest.mark.parametrize("command", COMMANDS.split())
def test_help_has_an_example(command):
    assert re.search(rf"Examples?:\n +harness {command}", run(command, "--help").stdout)


def test_score_prints_what_the_library_returns():
    expected = scorer.score(KEY, CLEAN, "exact", singletons=True).to_dict()
    assert run_json("score", KEY, "-", "-x", "-s", input=CLEAN.read_text("utf-8")) == expected


def test_score_table_shows_the_chosen_metrics():
    lines = run("score", KEY, CLEAN, "--metrics", "conll,zero").stdout.splitlines()
    assert [line.split() for line in lines[2:4]] == [["CoNLL", *"––", "73.30"], ["zero", *"–––"]]
    assert lines[-1].startswith("match:head|singletons:no")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["absent.conllu"], ["absent.conllu", "No such file"]),
        ([INPUTS / "empty.conllu"], ["empty.conllu", "empty"]),
        ([INPUTS / "spaces-for-tabs.conllu"], ["spaces-for-tabs.conllu, line", "tab"]),
        ([INPUTS / "span-in-two-entities.conllu", "--strict"], ["--strict"]),
        ([CLEAN, "--metrics", "b3"], ["no metric 'b3'"]),
        ([CLEAN, "-x", "-a", "head"], ["-x means"]),
        ([CLEAN, "--by", "genre"], ["meta::genre"]),
    ],
)
def test_bad_input(arguments, words):
    done = run("score", KEY, *arguments)
    assert_refused(done, *words)
    assert done.stdout == ""


def test_folders_give_the_mean_over_datasets(write, tmp_path):
    for name, response in ("a", KEY), ("b", CLEAN):
        write(f"keys/{name}.conllu", KEY.read_bytes())
        write(f"out/{name}.conllu", response.read_bytes())
    folders = tmp_path / "keys", tmp_path / "out"
    assert run_json("score", *folders)["metrics"]["conll"]["f1"] == pytest.approx(1.7329814 / 2)
    assert "86.65" in run("score", *folders).stdout
    write("out/c.conllu", CLEAN.read_bytes())
    assert_refused(run("score", *folders), "c.conllu", "to pair")


@pytest.mark.parametrize(
    ("name", "status", "summary"),
    [
        ("clean", 0, "0 errors, 0 warnings"),
        ("span-in-two-entities", 0, "0 errors, 1 warning"),
        ("bracket-not-closed", 2, "1 error, 0 warnings"),
    ],
)
def test_validate(name, status, summary):
    done = run("validate", INPUTS / f"{name}.conllu")
    assert (done.returncode, done.stdout.splitlines()[-1].split(": ")[-1]) == (
        status,
        f"{summary}.",
    )


def test_the_first_command():
    lines = run("compare", "sieve", "recency").stdout.splitlines()
    assert max(map(len, lines[:-1])) <= 80
    assert lines[3].startswith("sieve") and "*" in lines[3] and "*" not in lines[4]
    assert all(word in " ".join(lines) for word in ("model-labelled", "--corpus", "No intervals"))


def test_compare_is_the_same_in_processes_and_in_the_library():
    expected = harness.compare(["sieve", "arkref", SAMPLE]).to_dict()
    assert run_json("compare", "sieve", "arkref", SAMPLE, "--jobs", "2") == expected
    assert expected["systems"][2]["metrics"]["conll"]["f1"] == 1


def test_the_other_singleton_mode_is_the_extra_column():
    without, kept = (harness.compare("sieve", singletons=mode).systems[0] for mode in (False, True))
    assert without.conll_other_singletons == kept.result.metrics["conll"].f1
    assert kept.conll_other_singletons == without.result.metrics["conll"].f1


def test_breakdown_rows_are_each_documents_own_score(write, sample_text):
    frame = harness.breakdown(harness.compare(["sieve", "giant"]), "document")
    first = write("first.conllu", sample_text[: sample_text.index("# newdoc", 1)])
    alone = harness.compare("sieve", first).systems[0].result
    assert frame.height == 10
    assert frame.row(0, named=True)["conll_f1"] == alone.metrics["conll"].f1


def test_trees_change_the_resolver_and_not_the_keys_heads(write, sample_text):
    trees = write("trees.conllu", sample_text.replace("\tappos\t", "\tdep\t"))
    gold, other = (
        harness.compare(["sieve", SAMPLE], trees=one, heads="tree") for one in (None, trees)
    )
    assert other.systems[0].result.metrics != gold.systems[0].result.metrics
    assert other.systems[1].result.metrics["conll"].f1 == 1
    assert "|trees:" in other.signature


def test_trees_with_another_word_are_refused(write, sample_text):
    trees = write("trees.conllu", sample_text.replace("\toldest\t", "\tnewest\t", 1))
    assert_refused(run("compare", "sieve", "--trees", trees), "trees.conllu, line", "newest")


def test_gum_dev():
    names = ["sieve", "arkref", "recency", "giant", "singletons", "string-match"]
    sieve, *others = harness.compare(names, real_data("gum/en_gum-ud-dev.conllu")).systems
    arkref, *controls = (one.result.metrics["conll"].f1 for one in others)
    assert sieve.result.metrics["conll"].f1 >= 0.665
    assert sieve.conll_other_singletons >= 0.74
    assert arkref > max(controls)
