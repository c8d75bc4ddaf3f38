"""Programs written against release 452bb3b, and the files that it stored.

That release wrote everything in the folder of its name, but for the user's own `*.py`. Never write
those files again. Its model was trained on `key.conllu`, with one layer of all-MiniLM-L6-v2.
"""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import harness
import scorer
from resolvers import neural

from ..resolvers.llm.mock_server import serving
from ..support import INPUTS, cases_in, run, unavailable
from .checks import assert_command_repeats, assert_holds, assert_interface_kept

STORED = Path(__file__).parent / "452bb3b"
# A reply is cached under its endpoint's address. A dry run sends nothing there.
CACHED_LLM = "llm:url=http://127.0.0.1:39683/v1,model=m"


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    shutil.copy(INPUTS / "key.conllu", tmp_path)
    shutil.copy(INPUTS / "clean.conllu", tmp_path / "out.conllu")
    monkeypatch.chdir(tmp_path)


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def resolve(resolver, *options):
    done = run("resolve", "key.conllu", "--resolver", resolver, "--format", "jsonl", *options)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_every_name_parameter_and_flag_is_still_there():
    assert_interface_kept(read_json(STORED / "interface.json"))


@pytest.mark.parametrize("case", cases_in(STORED / "commands.jsonl"), ids=lambda c: c["command"])
def test_a_command_gives_what_it_gave(case):
    """The commands open its stored runs, its baseline and its JSON lines."""
    assert_command_repeats(case)


def test_its_result_is_given_again():
    result = scorer.score("key.conllu", "out.conllu")
    assert_holds(read_json(STORED / "result.json"), result.to_dict())


def test_its_stored_run_has_the_figures_of_a_new_one():
    stored = harness.compare("run.json", "key.conllu").systems
    new = harness.compare(["lemma.py", "near.py:window=0", "out.conllu"], "key.conllu").systems
    for stored_system, new_system in zip(stored, new, strict=True):
        for metric in "muc", "bcub", "ceafe", "lea", "blanc", "conll":
            expected = new_system.result.metrics[metric].f1
            assert stored_system.result.metrics[metric].f1 == pytest.approx(expected)


def test_its_cached_resolutions_are_used():
    assert_holds(cases_in(STORED / "costly.jsonl"), resolve("costly.py", "--cache", "cache"))
    assert not Path("called").exists()
    resolve("costly.py")
    assert Path("called").exists()


def test_its_cached_replies_are_not_paid_for_again():
    options = "--corpus", "key.conllu", "--cache", "cache", "--dry-run"
    done = run("compare", f"m={CACHED_LLM}", *options)
    assert "requests 0, replies from the cache 2" in done.stdout + done.stderr


def test_its_raw_answers_give_the_same_entities_and_are_written_again():
    answers = [read_json(path) for path in (STORED / "answers").iterdir()]

    def replay(request):
        (text,) = [old["reply"]["text"] for old in answers if old["request"] == request]
        return text

    with serving(replay) as server:
        assert_holds(cases_in(STORED / "llm.jsonl"), resolve(f"{server.spec},answers=again"))

    def by_reply(records):
        return {record["reply"]["text"]: record for record in records}

    assert_holds(by_reply(answers), by_reply(map(read_json, Path("again").iterdir())))


def test_a_program_is_sent_the_same_lines():
    program = f"command:run={shlex.quote(sys.executable)} program.py,needs=trees"
    assert_holds(cases_in(STORED / "program.jsonl"), resolve(program, "--mentions", "gold"))
    assert_holds(cases_in(STORED / "sent.jsonl"), cases_in(Path("received.jsonl")))


def test_its_model_gives_the_same_entities():
    if not neural.is_installed():
        unavailable("the extra 'neural' is not installed")
    # Probabilities differ a little from one processor to another.
    expected = cases_in(STORED / "learned.jsonl")
    assert_holds(expected, resolve("learned:model=model"), tolerance=0.01)
