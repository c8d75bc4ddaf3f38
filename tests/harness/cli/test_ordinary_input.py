"""Systems and files as people really give them."""

import csv
import io
import json
import sys

import pytest

import harness

from ...support import assert_refused, conllu_text, run, run_json

KEY = conllu_text("Ann=(e1--1) left", "She=(e1--1) ran")
WORDS_ONLY = """from resolvers import Resolution
import helper
NEEDS = set()
def resolve(document, mentions):
    return Resolution.from_spans(document, helper.SPANS)
"""


@pytest.fixture
def resolver(write):
    write("first/helper.py", "SPANS = [[(0, 1), (2, 3)]]")
    return write("first/mine.py", WORDS_ONLY)


def conll_scores(*arguments, **options):
    systems = run_json("compare", *arguments, "--no-significance", **options)["systems"]
    return {system["name"]: system["metrics"]["conll"]["f1"] for system in systems}


def test_each_resolver_imports_the_module_beside_it(write, resolver, tmp_path):
    write("second/helper.py", "SPANS = []"), write("second/mine.py", WORDS_ONLY)
    arguments = "a=first/mine.py", "b=second/mine.py", "--corpus", write("key.conllu", KEY)
    assert conll_scores(*arguments, "--cache", "cache", cwd=tmp_path) == {"a": 1, "b": 0}
    write("first/helper.py", "SPANS = []")
    assert conll_scores(*arguments, "--cache", "cache", cwd=tmp_path) == {"a": 0, "b": 0}


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("x=runs//s-*//{corpus}.conllu", "x"),
        ("x=./runs/s-*/{corpus}.conllu", "x"),
        ("w/o rules=runs/s-*/{corpus}.conllu", "w/o rules"),
        ("w/o rules=runs/s-1/key.conllu", "w/o rules"),
        ("w/o rules=first/mine.py", "w/o rules"),
        ("w/o rules=vote:key.conllu,first/mine.py", "w/o rules"),
        ("runs/lr=*/key.conllu", "runs/lr=*/key.conllu"),
        ("runs/lr=1/key.conllu", "runs/lr=1/key.conllu"),
    ],
)
def test_labels_and_patterns(write, resolver, tmp_path, spec, name):
    for folder in "runs/s-1", "runs/s-2", "runs/lr=1", ".":
        write(f"{folder}/key.conllu", KEY)
    assert conll_scores(spec, "--corpus", "key.conllu", cwd=tmp_path) == {name: 1}


@pytest.mark.parametrize(
    "line",
    [
        "compare x=giant x=singletons",
        "compare giant giant=singletons",
        "report x=giant x=singletons",
        "probe x=giant x=singletons --suite none.tsv",
    ],
)
def test_a_label_names_one_system(line):
    assert_refused(run(*line.split()), "two systems are named")


def test_a_program_may_answer_with_a_null_error(write):
    answer = "{'id': json.loads(line)['id'], 'spans': [[[0, 1], [2, 3]]], 'error': None}"
    code = f"import json, sys\nfor line in sys.stdin: print(json.dumps({answer}), flush=True)"
    system = f"x=command:run={sys.executable} {write('program.py', code)}"
    assert conll_scores(system, "--corpus", write("key.conllu", KEY)) == {"x": 1}


@pytest.mark.parametrize("quoting", ["none", "minimal", "all"])
@pytest.mark.parametrize("text", ['Ann met Bo. She said "hi".', '"Ann met Bo. She ran."'])
def test_gap_with_or_without_quoting(write, quoting, text):
    names = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref"
    she, ann, bo = (text.index(word) for word in ("She", "Ann", "Bo"))
    rows = [names.split(), ["t", text, "She", float(she), "Ann", ann, "TRUE", "Bo", bo, "FALSE"]]
    stream = io.StringIO()
    options = {"quotechar": None} if quoting == "none" else {}
    style = getattr(csv, f"QUOTE_{quoting.upper()}")
    csv.writer(stream, delimiter="\t", quoting=style, **options).writerows(rows)
    suite, answers = write("gap.tsv", stream.getvalue()), write("answers.tsv", "t\tTRUE\tFALSE\n")
    assert run_json("probe", answers, "--suite", suite)["systems"][0]["overall"]["f1"] == 1


def test_a_record_can_be_written_as_yaml():
    yaml = pytest.importorskip("yaml")
    (record,) = harness.resolve(KEY, "giant")
    plain = json.loads(json.dumps(record))
    assert yaml.safe_load(yaml.safe_dump(record)) == yaml.safe_load(yaml.dump([record]))[0] == plain


def test_whole_numbers_may_have_a_point(write):
    line = '{"sentences": [["Ann", "left"], ["She", "ran"]], "clusters": [[[0, 0], [2, 2.0]]]}'
    key = write("key.conllu", KEY)
    assert run_json("score", key, write("a.json", line))["metrics"]["conll"]["f1"] == 1
    assert_refused(run("score", key, write("b.json", line.replace("2.0", "2.5"))), "whole numbers")
    assert_refused(run("score", key, write("c.json", f"```\n{line}")), "There it has '```")
    assert_refused(run("score", key, write("d.json", line[:-1])), "cut short")


BLIND = {"doc_id": "d", "tokens": ["Ann", "left", "She"], "clusters_token_offsets": None}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([BLIND | {"clusters_text_mentions": None}], indent=1),
        '{"doc_key": "d", "sentences": [["Ann", "left"], ["She"]]}',
        '{"doc_key": "d", "tokens": ["Ann", "left", "She"], "clusters": null}',
    ],
)
def test_json_without_clusters_is_input_but_is_not_scored(write, resolver, text):
    path = write("blind.json", text)
    done = run("resolve", path, "--resolver", resolver, "--format", "jsonl")
    assert [m["text"] for m in json.loads(done.stdout)["entities"][0]] == ["Ann", "She"]
    assert "\tleft\t" in run("convert", path).stdout
    assert_refused(run("score", path, path), "clusters")


def test_a_folder_of_markdown_is_read_but_not_the_readme_of_a_corpus(write, resolver, tmp_path):
    def ids(folder):
        done = run("resolve", tmp_path / folder, "--resolver", resolver, "--format", "jsonl")
        return [json.loads(line)["id"] for line in done.stdout.splitlines()]

    for name in "notes/a.md", "notes/b.txt", "corpus/README.md":
        write(name, "Ann left. She ran.")
    write("corpus/d.conllu", KEY)
    assert (ids("notes"), ids("corpus")) == (["a", "b"], ["d"])


@pytest.mark.parametrize("text", ["Ann said _she_ left.", "**Ann** said *she* left\u200b."])
def test_a_text_with_emphasis_comes_back_from_brat(write, resolver, tmp_path, text):
    write("a.txt", text)
    for line in (
        "resolve a.txt --resolver first/mine.py -o a.jsonl",
        "resolve a.txt --resolver first/mine.py -o a.conllu",
        "convert a.jsonl -o b.ann",
        "convert b.ann --key a.conllu -o b.conllu",
    ):
        done = run(*line.split(), cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    scores = run_json("score", "a.conllu", "b.conllu", "--strict", cwd=tmp_path)
    assert scores["metrics"]["conll"]["f1"] == 1
    write("b.txt", text.replace("left", "went"))
    assert_refused(run("convert", "b.ann", "--key", "a.conllu", cwd=tmp_path), "the text goes on")
