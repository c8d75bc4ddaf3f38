"""`--cache`, `--keep-going` and progress."""

import json
import os
import sys
from pathlib import Path

import pytest

import harness
import scorer
from resolvers import Resolution
from tests.harness.endings import start
from tests.support import INPUTS, SAMPLE, assert_refused, run, run_json

COUNTING = """
import os, pathlib
from dataclasses import dataclass
from resolvers import Link, Resolution
import helper

NEEDS = set()

@dataclass(frozen=True)
class Options:
    word: str = "a"

class Model:
    fingerprint = pathlib.Path("model").read_text()

    def __call__(self, document, mentions):
        with open("calls", "a") as calls:
            calls.write("x")
        if os.environ.get("DIES") and os.path.getsize("calls") == 11:
            os.killpg(0, 9)
        return Resolution.from_spans(document, [[(0, 1), (2, 3)]])

def load(options):
    return Model()
"""
PICKY = """
from resolvers import sieve
def resolve(document, mentions):
    assert "kite" not in document.forms
    return sieve.load(sieve.Options())(document, mentions)
"""


@pytest.fixture
def calls(write, tmp_path, monkeypatch):
    """A function that resolves twenty texts with the cache, and says how many were not in it."""
    for number in range(20):
        write(f"texts/{number:02}.txt", f"Ada said she has {number} boats.")
    for name, text in {"counting.py": COUNTING, "helper.py": "", "model": "one"}.items():
        write(name, text)
    monkeypatch.chdir(tmp_path)

    def count(*more, resolver="counting.py"):
        write("calls", "")
        done = run(
            "resolve", "texts", "--resolver", resolver, "--cache", "c", "-o", "out.jsonl", *more
        )
        assert done.returncode == 0, done.stderr
        return len(Path("calls").read_text())

    return count


def test_a_killed_run_goes_on_where_it_stopped(calls):
    arguments = "resolve", "texts", "--resolver", "counting.py"
    killed = start(*arguments, "--cache", "c", "-o", "out.jsonl", env=os.environ | {"DIES": "1"})
    assert (killed.communicate()[1], killed.returncode) == ("", -9)
    assert calls() == 10
    assert Path("out.jsonl").read_text() == run(*arguments, "--format", "jsonl").stdout
    assert calls("--jobs", "2") == 0


def test_the_cache_follows_input_code_options_and_fingerprint(calls, write):
    assert calls() == 20
    write("texts/03.txt", "Bo said he has none.")
    assert calls() == 1
    assert calls(resolver="counting.py:word=b") == 20
    for name, text in ("model", "two"), ("counting.py", COUNTING + "#"), ("helper.py", "A = 1"):
        write(name, text)
        assert calls() == 20


def test_a_damaged_entry_is_redone(calls):
    calls()
    before = Path("out.jsonl").read_bytes()
    empty, cut, changed, swapped, intact, *_ = Path("c").iterdir()
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-9])
    changed.write_bytes(changed.read_bytes().replace(b"[2],2", b"[3],3"))
    swapped.write_bytes(intact.read_bytes())
    assert (calls(), calls()) == (4, 0)
    assert Path("out.jsonl").read_bytes() == before


@pytest.mark.parametrize("command", [["explain", "sample"], ["compare", "sieve", "arkref"]])
def test_the_cache_changes_no_result(tmp_path, command):
    expected = run_json(*command)
    assert [run_json(*command, "--cache", tmp_path) for _ in range(2)] == [expected] * 2


def test_a_function_is_cached_only_with_a_fingerprint(tmp_path):
    seen = []

    def function(document, mentions):
        seen.append(document)
        return Resolution([])

    assert "fingerprint" in harness.compare(function, cache=tmp_path).warnings[0]
    function.fingerprint = "1"
    for _ in range(2):
        assert not harness.compare(function, cache=tmp_path).warnings
    assert len(seen) == 10


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failed_document_counts_as_empty_and_every_format_says_so(write, tmp_path, jobs):
    picky = write("picky.py", PICKY)
    found = run_json("compare", picky, "sieve", "--keep-going", "--jobs", jobs)
    assert [system["failed"] for system in found["systems"]] == [["kite"], []]
    assert "|failed:1|" in found["signature"]
    assert "AssertionError" in found["warnings"][0]
    table = " ".join(run("compare", picky, "--keep-going").stdout.split())
    assert "failed on 1 of 5 documents, which count as empty: kite" in table
    run("resolve", SAMPLE, "--resolver", picky, "--keep-going", "-o", tmp_path / "out.jsonl")
    last = json.loads((tmp_path / "out.jsonl").read_text("utf-8").splitlines()[-1])
    assert (last["failed"], last["entities"]) == (True, [])
    metrics = scorer.score(SAMPLE, tmp_path / "out.jsonl").to_dict()["metrics"]
    assert metrics == found["systems"][0]["metrics"] != found["systems"][1]["metrics"]


def test_a_resolver_that_cannot_load_still_stops_the_run(write):
    broken = write("broken.py", "def load(options): 1 / 0")
    assert_refused(run("compare", broken, "--keep-going"), "failed to load")


def test_a_prediction_file_may_lack_documents():
    key, short = INPUTS / "key.conllu", INPUTS / "document-missing.conllu"
    assert_refused(run("score", key, short), "--keep-going")
    scored = run_json("score", key, short, "--keep-going")
    (compared,) = run_json("compare", short, "--corpus", key, "--keep-going")["systems"]
    assert len(scored["failed"]) == 1
    assert (scored["failed"], scored["metrics"]) == (compared["failed"], compared["metrics"])
    assert_refused(run("score", key, INPUTS / "document-extra.conllu", "--keep-going"), "not in")


def test_resolve_goes_past_bad_files_and_keeps_an_empty_one(calls, write):
    write("texts/00.txt", b"caf\xe9")
    write("texts/01.txt", "")
    write("texts/bad.conllu", "1\ttoo few\n")
    assert_refused(run("resolve", "texts", "--resolver", "counting.py"), "00.txt")
    write("counting.py", COUNTING.replace("[[(0, 1), (2, 3)]]", "[]"))
    done = run("resolve", "texts", "--resolver", "counting.py", "--keep-going", "--format", "jsonl")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, len(records)) == (0, 19)
    assert (records[0]["id"], records[0]["words"]) == ("01", [])
    assert "00.txt" in done.stderr and "bad.conllu" in done.stderr


def test_a_document_that_is_left_out_is_not_lost_from_its_own_file(write, sample_text):
    text = sample_text + "# newdoc id = last\n1 too few\n"
    path = write("both.conllu", text)
    assert_refused(run("resolve", path, "-o", path, "--keep-going"), "would lose it")
    assert path.read_text("utf-8") == text


@pytest.mark.skipif(sys.platform != "linux", reason="needs a pseudo-terminal")
def test_progress_shows_the_time_left():
    import pty
    import subprocess

    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "harness", "compare", "giant"]
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1"}
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment, check=True)
    shown = os.read(screen, 10**5).decode()
    assert "3/5 documents 0:00:0" in shown and " left" in shown
