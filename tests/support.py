"""Paths, real data and small builders that tests share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import harness
from scorer.formats import conllu
from scorer.problems import Log
from scripts.fetch_test_data import public_files
from tests.in_process import run_in_process

ROOT = Path(__file__).parent.parent
INPUTS = ROOT / "tests" / "inputs"
REPORTED = ROOT / "tests" / "reported"
SAMPLE = ROOT / "harness" / "data" / "sample.conllu"
# Where scripts/fetch_test_data.py puts the public data, and where the full set is kept.
FETCHED_DATA, FULL_DATA = ROOT / "test-data", ROOT.parent / "shared" / "data"
DATA = Path(
    os.environ.get("HARNESS_TEST_DATA") or (FULL_DATA if FULL_DATA.is_dir() else FETCHED_DATA)
)


def unavailable(reason):
    if os.environ.get("HARNESS_REQUIRE_DATA"):
        pytest.fail(f"{reason}, and HARNESS_REQUIRE_DATA is set")
    pytest.skip(reason)


def real_data(name):
    """A file whose licence keeps it out of the repository."""
    if not (DATA / name).exists():
        if any(Path(name) in (path, path.parent) for path in public_files()):
            unavailable(f"{name} is absent; `python scripts/fetch_test_data.py` fetches it")
        unavailable(f"{name} is absent, and no script fetches it; see docs/development.md")
    return DATA / name


def cases_in(path):
    """One parameter for each line; one stand-in, which skips or fails, if the file is absent."""
    if not path.exists():
        return [None]
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def run(*arguments, module="harness", env=None, **options):
    """Run a command line in this process, and return what `run_process` would.

    The options are `cwd` and `input`. A command gets a process of its own if it cannot work
    without: it has workers, a `PYTHON...` variable, or another option of `subprocess.run`.
    """
    arguments = [str(argument) for argument in arguments]
    if (
        any(argument.startswith(("--jobs", "-j")) for argument in arguments)
        or any(name.startswith("PYTHON") for name in env or {})
        or options.keys() - {"cwd", "input"}
    ):
        return run_process(*arguments, module=module, env=env, **options)
    return run_in_process(module, arguments, {"COLUMNS": "80", **(env or {})}, **options)


def run_process(*arguments, module="harness", env=None, **options):
    """Run a command line in a new process: for crashes, signals, imports and output at exit."""
    env = {**os.environ, "COLUMNS": "80", **(env or {})}
    # The process must run this checkout's code, whatever its folder and whatever is installed.
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), env.get("PYTHONPATH")]))
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, **options)


def parse(text, log=None):
    """The one document of a CoNLL-U text."""
    (chunk,) = conllu.split(text.splitlines(keepends=True), "test.conllu")
    return conllu.parse(chunk, log or Log())


def conllu_text(*sentences, header="eid-etype-head-other"):
    """Treeless CoNLL-U from words such as `Ann=(e1--1)`; `#deps=brackets` is an empty node."""
    lines = ["# newdoc id = d", f"# global.Entity = {header}"]
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"# sent_id = s{number}")
        word = decimal = 0
        for token in sentence.split():
            form, _, brackets = token.partition("=")
            misc = f"Entity={brackets}" if brackets else "_"
            if form.startswith("#"):
                decimal += 1
                lines.append(f"{word}.{decimal}\t_\t_\t_\t_\t_\t_\t_\t{form[1:] or '_'}\t{misc}")
            else:
                word, decimal = word + 1, 0
                lines.append(f"{word}\t{form}\t_\t_\t_\t_\t0\t_\t_\t{misc}")
        lines.append("")
    return "\n".join([*lines, ""])


def tree_text(*sentences):
    """CoNLL-U from words such as `boats/NOUNS/2/obj/boat`; a final S on a tag makes it plural.

    A sentence may open with comments, as in `speaker=Ada addressee=Bo I/PRON/0/root`.
    """
    lines = ["# newdoc id = d"]
    for number, sentence in enumerate(sentences, 1):
        lines.append(f"# sent_id = s{number}")
        lines += [f"# {part.replace('=', ' = ')}" for part in sentence.split() if "/" not in part]
        words = [token.split("/") for token in sentence.split() if "/" in token]
        for at, (form, tag, head, deprel, *lemma) in enumerate(words, 1):
            feats = "PronType=Rel" if tag == "REL" else "Number=Plur" if tag[-1] == "S" else "_"
            upos = "PRON" if tag == "REL" else tag.removesuffix("S")
            default = form if upos == "PROPN" else form.lower()
            columns = at, form, *(lemma or [default]), upos, "_", feats, head, deprel, "_", "_"
            lines.append("\t".join(map(str, columns)))
        lines.append("")
    return "\n".join([*lines, ""])


def resolved(resolver, *sentences):
    """The entities that a resolver outputs, each as a list of its mentions' records."""
    (document,) = harness.resolve(tree_text(*sentences), resolver)
    return document["entities"]


def chains(resolver, *sentences):
    """The texts of the entities that have more than one mention."""
    entities = resolved(resolver, *sentences)
    return [[mention["text"] for mention in entity] for entity in entities if len(entity) > 1]


def run_json(*arguments, **options):
    done = run(*arguments, "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_refused(done, *words, status=2):
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    assert all(word in done.stderr for word in words), done.stderr
