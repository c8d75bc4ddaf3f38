"""Every option that a message advises exists in the command that prints it."""

import ast
import json
import re

import pytest
from typer.main import get_command

from harness.cli import app
from resolvers import neural

from ...support import ROOT, conllu_text, run

OPTIONS = {
    name: {text for param in command.params for text in (*param.opts, *param.secondary_opts)}
    for name, command in get_command(app).commands.items()
}
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*[a-z0-9]")
OTHER_COMMAND = re.compile(r"`harness (\w+)([^`]*)`")
KEY = conllu_text("Ann=(e1--1) left", "She=(e1--1) ran")
TOKENS = {"doc_key": "d", "tokens": ["Ann", "left", "She", "ran"]}
# Each gives advice in some command, as the second file of a pair or on its own.
FAULTY = {
    "other-words.txt": "Ann|[e1] went She|[e1] ran\n",
    "other-document.conllu": KEY.replace("id = d", "id = e"),
    "open-end.jsonl": json.dumps(TOKENS | {"clusters": [[[0, 1], [2, 3]]]}),
    "two-fields.jsonl": json.dumps(TOKENS | {"a_clusters": [[[0, 0]]], "b_clusters": [[[2, 2]]]}),
    "no-trees.conllu": KEY,
}
# {} is the faulty file. A new command needs a row.
LINES = {
    "score": "key.conllu {}",
    "compare": "{} sieve --corpus key.conllu",
    "errors": "{} --corpus key.conllu",
    "mentions": "{} --corpus key.conllu",
    "ablate": "sieve --corpus {}",
    "probe": "sieve --suite gap.tsv",
    "report": "{} --corpus key.conllu",
    "check": "--update --corpus key.conllu --system {} --system sieve",
    "resolve": "{}",
    "explain": "{}",
    "parse": "{} --parser none.udpipe",
    "train": "trainable.py --corpus {} --dev {} -o model",
    "export": "{} -o exported",
    "validate": "{}",
    "convert": "{} --key key.conllu",
    "stats": "{}",
    "agree": "key.conllu {}",
    "diff": "key.conllu {}",
    "list": "",
}
GAP = (
    "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref\n"
    "t Al,Bo,he he 6 Al 0 TRUE Bo 3 FALSE\n"
)


def unknown_options(message, command):
    others = OTHER_COMMAND.findall(message)
    parts = [(command, OTHER_COMMAND.sub("", message)), *others]
    return {option for name, text in parts for option in OPTION.findall(text)
            if option not in OPTIONS[name]}  # fmt: skip


@pytest.mark.parametrize("command", OPTIONS)
def test_a_command_advises_only_its_own_options(write, tmp_path, monkeypatch, command):
    monkeypatch.setattr(neural, "is_installed", lambda: False)
    write("key.conllu", KEY), write("gap.tsv", GAP.replace(" ", "\t"))
    write("trainable.py", "def resolve(document, mentions): ...\ndef train(*given): ...")
    for name, text in FAULTY.items() if "{}" in LINES[command] else [("unused", "")]:
        write(name, text)
        done = run(command, *LINES[command].replace("{}", name).split(), cwd=tmp_path)
        assert "Usage:" not in done.stderr
        assert unknown_options(done.stderr, command) == set(), done.stderr


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("score key.conllu other-words.txt", "--repair"),
        ("compare other-document.conllu --corpus key.conllu", "--keep-going"),
        ("score key.conllu open-end.jsonl", "--response-format tokens:end"),
        ("score open-end.jsonl key.conllu", "--key-format tokens:end"),
        ("stats two-fields.jsonl", "--input-format json:field"),
    ],
)
def test_advice_is_given_where_it_applies(write, tmp_path, line, advice):
    for name, text in (FAULTY | {"key.conllu": KEY}).items():
        write(name, text)
    assert advice in run(*line.split(), cwd=tmp_path).stderr


def test_every_option_in_the_source_belongs_to_some_command():
    # --coref is an option of the official validator.
    known = {"--version", "--help", "--coref"}.union(*OPTIONS.values())
    paths = (
        path for name in ("scorer", "resolvers", "harness") for path in (ROOT / name).rglob("*.py")
    )
    named = {
        option
        for path in paths
        # It is another command, with the official scorer's options.
        if path.name != "drop_in.py"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for option in OPTION.findall(node.value)
    }
    assert named - known == set()
