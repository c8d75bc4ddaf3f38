"""Programs written against release 9b4afdc, and the files that it stored.

That release wrote everything in the folder of its name. Never write those files again.
"""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import harness
import scorer
from resolvers import Decision, Evidence, Link, Mention, Resolution

from ..support import INPUTS, cases_in, run, run_json
from .checks import assert_command_repeats, assert_holds, assert_interface_kept

STORED = Path(__file__).parent / "9b4afdc"
COPIES = {
    "key.conllu": "key.conllu",
    "keys/a.conllu": "key.conllu",
    "out.conllu": "clean.conllu",
    "outs/a.conllu": "clean.conllu",
    "out.conll": "conll-2012.conll",
    "twice.conllu": "span-in-two-entities.conllu",
}


@pytest.fixture(autouse=True)
def users_folder(write, tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    for name, source in COPIES.items():
        write(name, (INPUTS / source).read_bytes())
    monkeypatch.chdir(tmp_path)


def stored(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def test_every_name_parameter_and_flag_is_still_there():
    assert_interface_kept(stored("interface.json"))


@pytest.mark.parametrize("case", cases_in(STORED / "commands.jsonl"), ids=lambda c: c["command"])
def test_a_command_gives_what_it_gave(case):
    assert_command_repeats(case)


def test_report_list_and_version():
    assert run("report", "lemma.py", "--output", "r.html", "--no-significance").returncode == 0
    assert "lemma.py" in Path("r.html").read_text(encoding="utf-8")
    listed = run_json("list")
    names = {entry["name"] for entry in (*listed["resolvers"], *listed["corpora"])}
    resolvers = {"sieve", "arkref", "recency", "giant", "singletons", "string-match"}
    assert names >= resolvers | {"sample", "gum-dev", "gum-test"}
    assert run("--version").stdout == f"coref-harness {harness.__version__}\n"


def test_its_baseline_holds_and_can_be_updated():
    assert [system["state"] for system in run_json("check")["systems"]] == ["same"] * 3
    assert run("check", "--update", "--corpus", "key.conllu").returncode == 0
    assert_holds(stored("baselines/key.json"), json.loads(Path("baselines/key.json").read_text()))


def test_its_result_is_given_again():
    result = scorer.score(key_path="key.conllu", response_path="out.conllu")
    assert_holds(stored("result.json"), result.to_dict())
    assert isinstance(result, scorer.Result)
    assert isinstance(result.metrics["muc"], scorer.Score)


def test_its_json_lines_are_read_and_written_again():
    (system,) = harness.compare(["lemma.py"], "key.conllu").systems
    assert scorer.score("key.conllu", "resolved.jsonl").metrics == system.result.metrics
    with ThreadPoolExecutor(2) as pool:
        records = list(harness.resolve(Path("key.conllu"), "lemma.py", executor=pool))
    assert_holds(cases_in(STORED / "resolved.jsonl"), records)


def test_the_librarys_results():
    comparison = harness.compare([Path("lemma.py"), "out.conllu"], corpus="key.conllu")
    assert isinstance(comparison, harness.Comparison)
    first, second = comparison.systems
    assert (first.name, first.difference, second.seconds) == ("lemma.py", None, None)
    assert harness.breakdown(comparison, by="document").shape[0] == 4
    assert scorer.score_clusters([[1, 2, 3]], [[1, 2]]).metrics["muc"][:2] == (0.5, 1)
    assert scorer.score_clusters([[{1, 2}]], [[{1, 2}]]).metrics["conll"].f1 == 1
    with pytest.raises(scorer.InputError):
        scorer.score("key.conllu", "absent.conllu")
    assert issubclass(scorer.SelfCheckError, RuntimeError)


def test_the_contracts_tuples_can_be_unpacked():
    one, other = Mention.span(0, 2, 1), Mention((3,), 3)
    link = Link(other, one, "rule", Evidence("both are {}", "x"))
    mention, antecedent, _, evidence = link
    assert (mention.start, antecedent.end, str(evidence)) == (3, 2, "both are x")
    assert [len(kind._fields) for kind in (scorer.Word, scorer.Sentence, Decision)] == [11, 6, 4]
    assert Resolution.from_links([one, other], [link]).entities == [(one, other)]
    assert scorer.Document("d", ["a", "b"]).text_of(one) == "a b"
