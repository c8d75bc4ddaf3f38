"""The resolver `command`, and the manual's programs for it."""

import re
import shlex
import sys

import psutil
import pytest

import harness
import scorer
from resolvers.command import split_command
from tests.support import ROOT, SAMPLE, assert_refused, run, run_json

EXAMPLE, *_ = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs" / "outside.md").read_text("utf-8"), re.S
)
IDS = [document.id for document in scorer.read(SAMPLE)]
PROGRAM = """
import json, os, sys, time
print("started", sys.argv[1:], file=sys.stderr)
for line in sys.stdin:
    asked = json.loads(line)
    answer = {"id": asked["id"], "spans": [asked["mentions"]]}
    if asked["text"].startswith(%r):
        %s
    print(json.dumps(answer), flush=True)
"""


@pytest.fixture
def spec_of(write):
    return lambda code: (
        f"command:run={shlex.join([sys.executable, str(write('my program.py', code))])}"
    )


def faulty(fault):
    return PROGRAM % (list(scorer.read(SAMPLE))[2].text[:20], fault)


def test_the_manual_s_example_on_a_corpus_and_on_plain_text(spec_of):
    assert len(EXAMPLE.strip().splitlines()) <= 10
    assert harness.compare(spec_of(EXAMPLE)).systems[0].metrics["conll"].f1 > 0.05
    (record,) = harness.resolve("Žofie left. Then 😀 Žofie came back.", spec_of(EXAMPLE))
    assert ["Žofie", "Žofie"] in [[m["text"] for m in entity] for entity in record["entities"]]


def test_it_starts_once_with_no_shell_and_its_stderr_is_shown(spec_of, tmp_path):
    spec = f"mine={spec_of(faulty('pass'))} $HOME ; 'a b',needs=mentions"
    done = run("compare", spec, "--cache", tmp_path / "cache")
    assert done.stderr.count("started ['$HOME', ';', 'a b']") == 1
    assert "started" not in run("compare", spec, "--cache", tmp_path / "cache").stderr
    spec_of(faulty("pass  # edited"))
    assert "started" in run("compare", spec, "--cache", tmp_path / "cache").stderr
    mine, giant = run_json("compare", spec, "giant", "--mentions", "gold")["systems"]
    assert mine["metrics"] == giant["metrics"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sys.exit(3)", "exited with 3"),
        ("os.kill(os.getpid(), 9)", "signal 9"),
        ("time.sleep(60)", "no answer within 3 seconds"),
        ("print('Loading...')", "'Loading...', which is no JSON"),
        ("answer['id'] = 0", 'has the "id" 0'),
        ("answer['spans'] = [[[0, 9999]]]", "outside the"),
        ("answer['spans'] = [[0, 1]]", "pair of whole numbers"),
        ("del answer['spans']", 'needs either "spans"'),
        ("answer['error'] = 'too long'", "says 'too long'"),
    ],
)
def test_a_fault_names_the_document_and_harms_no_other(spec_of, fault, cause):
    spec, before = f"{spec_of(faulty(fault))},needs=mentions,timeout=3", psutil.Process().children()
    with pytest.raises(scorer.InputError, match=f"document '{IDS[2]}'.*{re.escape(cause)}"):
        harness.compare(spec)
    assert harness.compare(spec, keep_going=True).systems[0].failed == [IDS[2]]
    assert psutil.Process().children() == before


def test_a_missing_program():
    assert_refused(run("compare", "command:run=no-such-program"), "no program 'no-such-program'")
    assert_refused(run("compare", "command"), "give the program")


def test_a_backslash_is_part_of_a_path_on_windows_and_an_escape_elsewhere():
    line = r'env\Scripts\python.exe "\\server\my models\" #1'
    assert split_command(line, "win32") == [
        r"env\Scripts\python.exe",
        "\\\\server\\my models\\",
        "#1",
    ]
    assert split_command(r"python my\ file.py '#1' #2", "linux") == [
        "python",
        "my file.py",
        "#1",
        "#2",
    ]
