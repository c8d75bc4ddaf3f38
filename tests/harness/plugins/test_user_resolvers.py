"""A user's own resolver, working and failing."""

import json
import re

import pytest

import harness
from harness.pipeline import strip_gold
from resolvers import neural
from scorer import InputError, SelfCheckError
from tests.support import INPUTS, ROOT, SAMPLE, assert_refused, run, run_json

HEAD = "from resolvers import *\n\ndef resolve(document, mentions):\n    "
ALONE = "return Resolution.from_links(mentions, [])"


def examples(name="resolvers.md"):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    return re.findall(r"```python\n(.*?)```", page, re.DOTALL)


def test_the_manuals_examples_run(write):
    plain, with_options = (write(f"r{at}.py", code) for at, code in enumerate(examples()[:2]))
    names = plain, with_options, f"{with_options}:window=0"
    scores = [one["metrics"]["conll"]["f1"] for one in run_json("compare", *names)["systems"]]
    assert min(scores[:2]) > scores[2] > 0
    assert "both are" in run("explain", "sample", "--resolver", plain).stdout
    assert len(run_json("ablate", with_options)["ablations"]) == 2


def test_the_manuals_words_only_example_runs_without_trees(write):
    (system,) = harness.compare(write("words.py", examples()[2]), INPUTS / "key.conll").systems
    assert system.conll_other_singletons > 0


def test_entry_points_are_found_and_a_broken_one_harms_no_other(write, tmp_path):
    write("mine.py", '"""Mine."""\n' + HEAD + ALONE)
    write("mine-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    write("mine-1.dist-info/entry_points.txt", "[coref_harness.resolvers]\nmine = mine\nbad = no\n")
    env = {"PYTHONPATH": str(tmp_path)}
    listed = {one["name"]: one["description"] for one in run_json("list", env=env)["resolvers"]}
    assert listed["mine"] == "Mine."
    assert listed["bad"].startswith("Broken")
    assert run("compare", "mine", "sieve", env=env).returncode == 0


def test_an_installed_resolver_that_a_built_in_hides_gets_a_warning(write, tmp_path):
    write("mine-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    write("mine-1.dist-info/entry_points.txt", "[coref_harness.resolvers]\ngiant = mine\n")
    for command in ["list"], ["compare", "giant", "--strict"]:
        done = run(*command, env={"PYTHONPATH": str(tmp_path)})
        assert (done.returncode, done.stderr.count("'giant' is hidden")) == (0, 1)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("return []", "not a Resolution"),
        ("return Resolution([mentions, mentions])", "given twice"),
        ("return Resolution([[Mention.span(0, 10**4, 0)]])", "rising word positions"),
        ("return Resolution([[m] for m in mentions], [Link(*mentions[:2])])", "within one entity"),
    ],
)
def test_a_failing_resolver_is_named_with_the_document(write, body, cause):
    with pytest.raises(InputError, match=rf"mine\.py.*ferry.*{cause}"):
        harness.compare(write("mine.py", HEAD + body))


@pytest.mark.parametrize(
    ("system", "hint"),
    [
        ("seive", "Did you mean 'sieve'"),
        ("sieve:windw=2", "Did you mean 'window'"),
        ("sieve:window=two", "a whole number"),
        ("sieve:order=best", "one of cues"),
    ],
)
def test_a_misspelling_gets_a_hint(system, hint):
    assert_refused(run("compare", system), hint)


LOUD = """
import atexit, ctypes, os, subprocess, sys
def shout():
    print("python")
    os.write(1, b"descriptor\\n")
    ctypes.CDLL(None).puts(b"library")
    subprocess.run([sys.executable, "-c", "print('subprocess')"])
shout()
atexit.register(print, "exit")
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_a_resolver_prints_stays_out_of_the_result(write, jobs):
    path = write("loud.py", LOUD + HEAD + "shout(); " + ALONE)
    assert run_json("compare", path, "--jobs", jobs)["systems"]
    done = run("resolve", SAMPLE, "--resolver", path, "--jobs", jobs)
    assert done.stdout == run("resolve", SAMPLE, "--resolver", "singletons").stdout
    # Two workers may write at once, so that one's word comes before the other's line end.
    words = "python", "descriptor", "library", "subprocess", "exit"
    assert set(re.findall("|".join([*words, r"\S+"]), done.stderr)) == set(words)


def test_a_resolver_is_given_no_gold(write):
    checks = "assert not (document.annotations or document.id or document.genre); "
    checks += "assert not any('Entity' in row for row in document.rows); "
    assert harness.compare(write("spy.py", HEAD + checks + ALONE)).systems


def test_a_leak_in_the_document_fails_the_self_check(monkeypatch):
    monkeypatch.setattr(strip_gold, "plain_row", lambda row: row)
    with pytest.raises(SelfCheckError, match=r"blind to gold.*rows"):
        harness.compare("singletons")


def test_a_leak_in_the_order_of_gold_mentions_fails_the_self_check(monkeypatch):
    def by_entity(entities):
        return {mention: mention for entity in entities for mention in entity}

    monkeypatch.setattr(strip_gold, "gold_mentions", by_entity)
    with pytest.raises(SelfCheckError, match=r"blind to gold.*gold mentions"):
        harness.compare("singletons", mentions="gold")


def test_a_users_resolver_is_trained_as_the_manual_says(write, tmp_path):
    (code,) = examples("training.md")
    mine, model = write("mine.py", code), tmp_path / "model"
    corpora = "--corpus", "sample", "--corpus", INPUTS / "key.conll", "--dev", INPUTS / "key.conllu"
    done = run("train", mine, *corpora, "-o", model)
    (system,) = harness.compare(f"{mine}:model={model}", INPUTS / "key.conllu").systems
    assert f"dev CoNLL {system.result.metrics['conll'].f1}\n" in done.stderr
    assert system.result.metrics["conll"].f1 > 0
    assert_refused(run("train", "sieve", *corpora, "-o", model), "cannot be trained")


def test_a_missing_extra_gets_the_remedy(monkeypatch):
    monkeypatch.setattr(neural, "is_installed", lambda: False)
    with pytest.raises(InputError, match=r"pip install '\.\[neural\]'"):
        harness.compare("learned")


def test_an_installed_resolver_named_fast_wins_over_the_built_in_one(write, tmp_path):
    write("mine.py", HEAD + ALONE)
    write("mine-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: mine\nVersion: 1\n")
    write("mine-1.dist-info/entry_points.txt", "[coref_harness.resolvers]\nfast = mine\n")
    done = run("compare", "fast", "--format=json", env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["systems"][0]["metrics"]["muc"]["f1"] == 0
