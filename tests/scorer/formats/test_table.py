"""The table of formats: finding a format, and adding one."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import scorer
from scorer.formats.format import Holds, ReadOptions
from scorer.formats.reading import open_lines
from scorer.formats.table import WRITABLE, format_by_name, output_format, parse_format

from ...support import ROOT, conllu_text, parse

NEW_FORMAT = '''
"""One document a line, as in `PAIRS Ada/1 left she/1`."""

from ..document import Document
from .format import Format, text_writer


def read(file):
    for line in file.lines:
        tokens = [token.partition("/") for token in line.split()[1:]]
        entities = {}
        for at, (_, _, label) in enumerate(tokens):
            if label:
                entities.setdefault(label, []).append((at, at + 1))
        yield Document.from_words([[token[0] for token in tokens]], entities.values())


def render(document, number):
    labels = {a.nodes[0]: f"/{a.entity}" for a in document.annotations}
    words = (form + labels.get(at, "") for at, form in enumerate(document.forms))
    return f"PAIRS {' '.join(words)}\\n"


FORMATS = [
    Format("pairs", read, (".pairs",), lambda line: line.startswith("PAIRS"), text_writer(render))
]
'''


def test_a_new_format_takes_one_file_and_one_line(tmp_path, write):
    for package in "scorer", "resolvers", "harness":
        ignored = shutil.ignore_patterns("*.onnx", "*.safetensors")
        shutil.copytree(ROOT / package, tmp_path / package, ignore=ignored)
    write("scorer/formats/pairs.py", NEW_FORMAT)
    table = tmp_path / "scorer/formats/table.py"
    table.write_text(table.read_text().replace("_MODULES = (\n", '_MODULES = (\n    "pairs",\n'))

    def harness(*arguments):
        command = [sys.executable, "-m", "harness", *arguments]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done

    def muc_recall(response):
        done = harness("score", "key.conllu", response, "--format", "json")
        return json.loads(done.stdout)["metrics"]["muc"]["recall"]

    write("key.conllu", conllu_text("Ada=(e1--1) left", "she=(e1--1) her=(e1--1)"))
    (tmp_path / "folder").mkdir()
    converted = harness("convert", "key.conllu", "-o", "folder/d.pairs")
    assert (tmp_path / "folder/d.pairs").read_text() == "PAIRS Ada/e1 left she/e1 her/e1\n"
    assert "left out of pairs: sentence breaks (1)" in converted.stderr
    write("no-extension", "PAIRS Ada/1 left she/1 her\n")
    assert muc_recall("folder") == 2 * muc_recall("no-extension") > 0


@pytest.mark.parametrize(
    ("name", "read_as", "written_as"),
    [
        ("a.CONLLU.gz", "conllu", "conllu"),
        ("a.v4_gold_conll", "conll-2012", "conll-2012"),
        ("a.json", "json", "crac-json"),
        ("a.jsonl", "json", "jsonl"),
        ("a.jsonlines", "json", "e2e"),
        ("a.txt", "crac-text", "crac-text"),
        ("a.ann", "brat", "brat"),
    ],
)
def test_an_extension_gives_a_format(name, read_as, written_as):
    assert (format_by_name(name), output_format(name)) == (read_as, written_as)


def test_an_unknown_extension_gives_none():
    assert format_by_name("a.xml") is None
    with pytest.raises(scorer.InputError, match=r"Use \.conllu, \.conll, "):
        output_format("a.xml")


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("a.txt", conllu_text("a"), "conllu"),
        ("a.conll", "# sent_id = 1\n1 a\n", "conllu"),
        ("a.txt", "[ Ada|[e1] ]\n", "crac-text"),
        ("a", "\n[{}]\n", "json"),
        ("a", "# note\n#begin document (a); part 0\n", "conll-2012"),
        ("a", "1 a _ _ _ _ 0 root _ _\n#begin document (a); part 0\n", "conllu"),
        ("a.json", conllu_text("a"), "json"),
    ],
)
def test_content_decides_where_the_name_does_not(write, name, text, format):
    found, lines = open_lines(write(name, text))
    assert (found, "".join(lines)) == (format, text)


def test_options_follow_a_formats_name():
    assert parse_format("json:field=x,end=included") == ("json", ReadOptions("x", True))
    assert parse_format("tokens:end=excluded") == ("tokens", ReadOptions(None, False))
    for wrong in "xml", "e2e:end=included", "json:end=open", "json:key=x":
        with pytest.raises(scorer.InputError, match="format"):
            parse_format(wrong)


WORDS = "the=(e1-person-2 cook=e1) #2:dep=(e1-person-1)"
RICH = conllu_text(WORDS, "a=(e2[1/2]-thing-1)|Bridge=e1<e2 b c=(e2[2/2]-thing-1)")
SHOWS = {
    Holds.SENTENCES: lambda document: len(document.sentences) == 2,
    Holds.SPEAKERS: lambda document: document.speaker_of(2) == "Bo",
    Holds.HEADS: lambda document: document.annotations[0].head == 1,
    Holds.TYPES: lambda document: set(document.entity_types.values()) == {"person", "thing"},
    Holds.ENTITY_LINKS: lambda document: len(document.entity_links) == 1,
    Holds.GAPS: lambda document: document.annotations[-1].nodes == (2, 4),
    Holds.ZEROS: lambda document: len(document.empty_nodes or ()) == 1,
    Holds.DOCUMENT_IDS: lambda document: document.id == "d",
}


@pytest.mark.filterwarnings("ignore:.*left out of")
@pytest.mark.parametrize("name", WRITABLE)
def test_a_format_holds_just_what_its_record_says(tmp_path, name):
    document = parse(RICH.replace("s2\n", "s2\n# speaker = Bo\n"))
    scorer.write(document, tmp_path / "out", name)
    (found,) = scorer.read(tmp_path / "out", name)
    held = {flag for flag, shows in SHOWS.items() if shows(found)}
    assert held == {flag for flag in SHOWS if flag in WRITABLE[name].holds}
