"""No command writes over a file that it reads, however the path is spelt."""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import harness
from harness.cli import app
from resolvers import neural
from resolvers.learned.config import LearnedCard
from scorer import InputError
from scorer.files import atomic_write
from scorer.guard import protecting_inputs

from ...support import ROOT, assert_refused, run, run_process, tree_text, unavailable

KEY = tree_text("Ann/PROPN/2/nsubj left/VERB/0/root", "She/PRON/2/nsubj ran/VERB/0/root")
KEY = KEY.replace("nsubj\t_\t_", "nsubj\t_\tEntity=(e1--1)")
FILES = {
    "key.conllu": KEY,
    "trees.conllu": KEY,
    "pred.conllu": KEY,
    "keys/d.conllu": KEY,
    "key.json": '{"doc_key": "d", "sentences": [["Ann", "left"], ["She", "ran"]], '
    '"clusters": [[[0, 0], [2, 2]]]}',
    "b.ann": "T1\tPerson 0 3\tAnn\nT2\tPerson 9 12\tShe\nR1\tCoref Arg1:T2 Arg2:T1\n",
    "b.txt": "Ann left\nShe ran\n",
    "story.txt": "Ann left. She ran.\n",
    "texts/a.txt": "Ann left.\n",
    "texts/deep/b.txt": "Bo ran.\n",
    "names.json": "[]",
    "cast.csv": "name\nAnn\n",
    "mine.py": "from dataclasses import dataclass\nfrom resolvers import Resolution\n"
    "NEEDS = set()\n@dataclass\nclass Options:\n    names: str = ''\n"
    "def load(options):\n    return lambda document, _: Resolution.from_spans(document, [])\n",
}
FILES["pred.json"] = FILES["key.json"]
# For each option that names an output: command lines, each with the inputs that it must not lose.
# A command that gains such an option needs a row here.
CASES = {
    ("compare", "--save"): [
        ("pred.json mine.py:names=names.json --corpus key.json", "pred.json key.json names.json"),
    ],
    ("report", "--output"): [
        ("pred.json mine.py --corpus key.conllu", "key.conllu pred.json mine.py"),
        ("giant --corpus keys --trees trees.conllu", "keys/d.conllu trees.conllu"),
        ("pred.json --corpus b.ann", "b.txt"),
    ],
    ("resolve", "--output"): [
        ("story.txt --resolver mine.py --format conllu", "story.txt mine.py"),
        ("texts --resolver mine.py --format jsonl --keep-going", "texts/deep/b.txt"),
        ("key.conllu --trees trees.conllu", "trees.conllu"),
        ("key.conllu --cast cast.csv", "cast.csv"),
        ("key.conllu --format jsonl", "key.conllu"),
        ("key.conllu pred.conllu", "key.conllu pred.conllu"),
        ("b.ann --resolver mine.py --format text", "b.txt"),
    ],
    ("parse", "--output"): [("key.conllu pred.conllu --parser none.udpipe", "key.conllu")],
    ("convert", "--output"): [
        ("b.ann --format crac-text", "b.txt b.ann"),
        ("pred.json --key key.conllu", "key.conllu"),
        ("pred.json --format jsonl", "pred.json"),
        ("keys --format e2e", "keys/d.conllu"),
    ],
}
# Their output is a folder, whose files they name themselves and write through the same guard.
WRITES_FOLDER = {("train", "--output"), ("export", "--output")}
WRITES = re.compile(r"\b(write|save|store)\b", re.IGNORECASE)
# The cache names each of its files by a hash.
NOT_OUTPUTS = {"--cache", "--format"}


@pytest.fixture
def folder(write, tmp_path):
    for name, text in FILES.items():
        write(name, text)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_every_output_option_has_cases():
    found = {
        (name, max(option.opts, key=len))
        for name, command in get_command(app).commands.items()
        for option in command.params
        if option.param_type_name == "option" and not option.is_flag
        if "-o" in option.opts or WRITES.search(option.help or "")
    }
    assert {pair for pair in found if pair[1] not in NOT_OUTPUTS} == {*CASES, *WRITES_FOLDER}


def spellings(folder, name):
    path = folder / name
    (folder / f"symbolic{path.suffix}").symlink_to(name)
    (folder / f"hard{path.suffix}").hardlink_to(path)
    (folder / "here").symlink_to(path.parent, target_is_directory=True)
    links = f"symbolic{path.suffix}", f"hard{path.suffix}", f"here/{path.name}"
    return name, path, f"texts/../{name}", *links


@pytest.mark.parametrize(
    ("command", "option", "arguments", "name"),
    [
        (*pair, arguments, name)
        for pair, cases in CASES.items()
        for arguments, names in cases
        for name in names.split()
    ],
)
def test_an_input_is_never_replaced(folder, command, option, arguments, name):
    outputs, before = spellings(folder, name), contents(folder)
    for output in outputs:
        done = run(command, *shlex.split(arguments), option, output, cwd=folder)
        assert_refused(done, "would be lost")
    assert contents(folder) == before


def test_a_file_on_stdin_is_an_input(folder):
    with (folder / "key.conllu").open() as stdin:
        arguments = "-", "--format", "e2e", "-o", "key.conllu"
        assert_refused(run_process("convert", *arguments, stdin=stdin, cwd=folder), "would be lost")


def test_a_model_is_an_input(folder):
    if not neural.is_installed():
        unavailable("the extra 'neural' is not installed")
    from resolvers.neural import model_folder

    model = shutil.copytree(ROOT / "tests/release/452bb3b/model", folder / "model")
    with (
        pytest.raises(InputError, match="would be lost"),
        protecting_inputs(),
        atomic_write(model / model_folder.CARD),
        model_folder.reading(model, "learned", LearnedCard),
    ):
        pass


def test_a_stored_run_replaces_no_input_in_python(folder):
    with pytest.raises(InputError, match="would be lost"):
        harness.compare(folder / "pred.json", folder / "key.json", save=folder / "pred.json")


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("resolve key.conllu --resolver mine.py -o ./key.conllu", "key.conllu"),
        ("resolve keys --resolver mine.py -o keys/", "keys/d.conllu"),
        ("convert pred.conllu --key key.conllu --heads-only -o pred.conllu", "pred.conllu"),
        ("convert b.ann -o b.ann", "b.ann"),
        ("convert key.conllu -o pred.json", "pred.json"),
    ],
)
def test_a_file_gives_way_to_its_new_version_or_if_it_is_not_read(folder, line, changed):
    before = {path: path.stat().st_ino for path in contents(folder)}
    done = run(*line.split(), cwd=folder)
    assert done.returncode == 0, done.stderr
    assert [path for path in before if path.stat().st_ino != before[path]] == [folder / changed]


def test_brat_replaces_no_other_text(folder, write):
    write("story.ann", "")
    before = contents(folder)
    assert_refused(run("convert", "pred.json", "-o", "story.ann", cwd=folder), "holds another")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("format", "extension"),
    [
        ("text", "md"),
        ("html", "html"),
        ("csv", "csv"),
        ("conllu", "conllu"),
        ("jsonl", "jsonl"),
        ("conll-2012", "conll"),
    ],
)
def test_a_folder_gets_a_file_for_each_input(folder, write, format, extension):
    write("a.md", "Zeno left.\n"), write("b.md", "Quill ran.\n")
    options = "--resolver", "giant.py", "--format", format, "-o", "out/"
    write("giant.py", FILES["mine.py"].replace("[])", "[[(0, 1), (1, 2)]])"))
    done = run("resolve", "a.md", "b.md", *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    found = {
        path.name: re.search("Zeno|Quill", path.read_text())[0] for path in folder.glob("out/*")
    }
    assert found == {f"a.{extension}": "Zeno", f"b.{extension}": "Quill"}


def test_subfolders_are_repeated_and_no_output_replaces_another_or_an_input(folder, write):
    def resolve(*arguments):
        return run("resolve", *arguments, "--resolver", "mine.py", "--format", "text", cwd=folder)

    assert resolve("texts", "-o", "out/").returncode == 0
    assert (folder / "out/deep/b.txt").read_text() == "Bo ran.\n"
    before = contents(folder)
    assert_refused(resolve("texts", "-o", "texts"), "would be lost")
    assert_refused(resolve("b.txt", "texts/deep/b.txt", "-o", "new/"), "both b.txt and")
    assert_refused(run("report", "giant", "-o", "new/", cwd=folder), "names a folder")
    assert contents(folder) == before


def test_convert_writes_a_file_for_each_input(folder, write):
    write("keys/more/e.conllu", KEY)
    assert run("convert", "keys", "--format", "e2e", "-o", "out/", cwd=folder).returncode == 0
    assert set(contents(folder / "out")) == {
        folder / "out/d.jsonlines",
        folder / "out/more/e.jsonlines",
    }


# The guard's own module, and the cache.
UNGUARDED = {"scorer/files.py", "harness/pipeline/cache.py"}


def writes_directly(call):
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "mode")]
    modes = [str(value.value) for value in given if isinstance(value, ast.Constant)]
    opens = name == "open" and any(re.fullmatch("[wax][bt+]*", mode) for mode in modes)
    return opens or name in ("write_text", "write_bytes", "save_file", "copyfile")


def test_every_writer_passes_the_guard():
    writers = {
        path.relative_to(ROOT).as_posix()
        for package in ("scorer", "resolvers", "harness")
        for path in Path(ROOT, package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and writes_directly(node)
    }
    assert writers == UNGUARDED
