"""Quotations and sureness, from a resolver with fixed answers to each kind of output."""

import csv
import io
import json
from operator import itemgetter

import pytest

import scorer
from tests.support import SAMPLE, assert_refused, run, run_json

TEXT = 'Ada met Tom .\n\n" = Come\nin , " she said . " No . " Tom left her .\n\nEva slept .'
RESOLVER = """
from dataclasses import replace
from resolvers import Evidence, Link, Mention, Quotation, Resolution
NEEDS = set()
def resolve(document, mentions, cast=()):
    ada, tom, she, tom2, her, eva = (Mention((at,), at) for at in (0, 2, 10, 17, 19, 21))
    links = [Link(she, ada), Link(tom2, tom), Link(her, she)]
    found = Resolution.from_links([eva], links, scores={she: 0.8, her: 0.75, tom2: 1})
    quotations = [Quotation(5, 9, she, tom, Evidence("a {}", "tag"), 0.9), Quotation(14, 16)]
    return replace(found, quotations=quotations)
"""


@pytest.fixture
def arguments(write):
    def changed(old="", new=""):
        return write("story.txt", TEXT), "--resolver", write("fixed.py", RESOLVER.replace(old, new))

    return changed


def output(*arguments):
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(output(*arguments))))


def test_json_lines_have_the_cast_and_quotations_also_from_the_cache(arguments, tmp_path):
    command = "resolve", *arguments(), "--format", "jsonl", "--cache", tmp_path / "cache"
    record = json.loads(output(*command))
    assert json.loads(output(*command)) == record
    assert [(e["name"], e["type"]) for e in record["cast"][:2]] == [
        ("Ada", "person"),
        ("Tom", "person"),
    ]
    first, second = record["quotations"]
    assert TEXT[first["start_char"] : first["end_char"]] == "= Come\nin ,"
    keys = "speaker", "addressee", "reason", "probability"
    assert [first[key] for key in keys] == [0, 1, "a tag", 0.9]
    assert [second[key] for key in keys] == [None, None, "", None]
    assert [mention["sureness"] for mention in record["entities"][0]] == [1, 0.8, 0.6]


def test_a_hidden_speaker_stands_for_its_entity(arguments):
    hiding = arguments("quotations=quotations", "quotations=quotations, hidden={she}")
    assert rows("resolve", *hiding, "--format", "quotations")[0]["speaker"] == "Ada"


def test_the_table_of_quotations(arguments):
    first, second = rows("resolve", *arguments(), "--format", "quotations")
    expected = ["story", "Ada", "Tom", "'= Come in ,", "3", "17", "28", "0.9", "a tag"]
    assert list(first.values()) == expected
    assert (second["speaker"], second["text"], second["line"]) == ("", "No .", "4")


def test_the_cast_counts_quotations_and_shows_where_entities_appear(arguments):
    ada = rows("resolve", *arguments(), "--format", "csv")[0]
    found = [ada[key] for key in ("count", "quotations", "first_line", "last_line", "spread")]
    assert found == ["3", "1", "1", "4", "1 0 0 0 1 0 0 1 0 0"]


def test_networkx_opens_the_network(arguments, tmp_path):
    networkx = pytest.importorskip("networkx")
    output("resolve", *arguments(), "-o", tmp_path / "out.graphml")
    graph = networkx.read_graphml(tmp_path / "out.graphml")
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert dict(graph.nodes(data="quotations")) == {"Ada": 1, "Tom": 0, "Eva": 0}
    assert {(a, b): counts for a, b, counts in graph.edges(data=True)} == {
        ("Ada", "Tom"): {"speaks_to": 1, "together": 2, "weight": 3},
        ("Tom", "Ada"): {"speaks_to": 0, "together": 2, "weight": 2},
    }


def test_explain_shows_the_speakers(arguments):
    text = output("explain", *arguments())
    assert "said by Ada to Tom, probability 0.90" in text
    assert "the speaker is not known" in text
    (record,) = run_json("explain", *arguments())["documents"]
    assert record["quotations"][0]["speaker"] == {"entity": 1, "name": "Ada"}


@pytest.mark.parametrize(
    ("sureness", "threshold", "expected"),
    [
        ("{}", 0.6, ("Ada said", "left Ada")),
        ("{}", 0.7, ("Ada said", "left her")),
        ("{she: 0.5, her: 0.9}", 0.7, ("she said", "left Ada")),
    ],
)
def test_the_threshold_is_for_the_whole_way_to_the_name(arguments, sureness, threshold, expected):
    files = arguments("(found,", f"(found, sureness={sureness},")
    text = output("resolve", *files, "--format", "text", "--threshold", threshold)
    assert all(part in text for part in expected), text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Quotation(14, 16)", "Quotation(14, 99)", "quotation"),
        ("Quotation(14, 16)", "Quotation(14, 14)", "quotation"),
        ("Quotation(14, 16)", "Quotation(1, 2)", "text order"),
        ("Quotation(14, 16)", "(14, 16)", "not a Quotation"),
        ("Quotation(14, 16)", "Quotation(14, 16, 'Ada')", "in no entity"),
        ("0.9)", "90)", "from 0 to 1"),
        ("(found,", "(found, sureness={she: 2},", "from 0 to 1"),
        ("=quotations)", "=iter(quotations))", "collections"),
    ],
)
def test_invalid_quotations_and_sureness_are_refused(arguments, old, new, message):
    assert_refused(run("resolve", *arguments(old, new)), "invalid output", message)


@pytest.mark.parametrize("format", ["csv", "quotations", "text"])
def test_convert_writes_from_json_lines_what_resolve_does(arguments, write, tmp_path, format):
    resolve = "resolve", *arguments(), "--cast", write("cast.csv", "name,other_names\nBo,Tom\n")
    output(*resolve, "-o", tmp_path / "out.jsonl")
    converted = output("convert", tmp_path / "out.jsonl", "--format", format)
    assert converted == output(*resolve, "--format", format)


def test_convert_keeps_the_names_that_trees_chose(tmp_path):
    output("resolve", "sample", "-o", tmp_path / "out.jsonl")
    converted = rows("convert", tmp_path / "out.jsonl", "--format", "csv")
    resolved = rows("resolve", "sample", "--format", "csv")
    columns = itemgetter("name", "other_names", "first_character")
    assert list(map(columns, converted)) == list(map(columns, resolved))


def test_convert_writes_the_page_and_the_cast_of_a_corpus(tmp_path):
    output("convert", "sample", "-o", tmp_path / "out.html")
    assert 'id="data"' in (tmp_path / "out.html").read_text(encoding="utf-8")
    entities = [entity for document in scorer.read(SAMPLE) for entity in document.entities]
    counts = [int(row["count"]) for row in rows("convert", "sample", "--format", "csv")]
    assert sorted(counts) == sorted(map(len, entities))
    assert_refused(run("convert", "sample", "--format", "csv", "--heads-only"), "Convert it first")
