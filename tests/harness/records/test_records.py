"""`resolve --text-field`."""

import csv
import gzip
import json

import polars as pl
import pytest

from harness.records import reading
from tests.harness.products.given import ANN, resolver_file
from tests.support import assert_refused, run

TEXT, REWRITTEN = 'Ann Berg said "hi",\nand she left.', 'Ann Berg said "hi",\nand Ann Berg left.'
FRAME = pl.DataFrame({"code": ["007", "1.50", "x"], "body": [None, TEXT, ""]})
READERS = {
    "jsonl": pl.read_ndjson,
    "csv": lambda path: pl.read_csv(path, infer_schema=False),
    "parquet": pl.read_parquet,
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "_BATCH_RECORDS", 2)
    monkeypatch.chdir(tmp_path)


def resolve(*arguments, **options):
    return run("resolve", "--text-field", "body", "--resolver", ANN, *arguments, **options)


def save(frame, name):
    getattr(frame, "write_" + name.rpartition(".")[2].replace("jsonl", "ndjson"))(name)
    return name


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize("target", READERS)
@pytest.mark.parametrize("source", READERS)
def test_any_format_to_any(source, target):
    done = resolve(save(FRAME, f"in.{source}"), "-o", f"out.{target}")
    assert (done.returncode, done.stderr) == (0, "")
    frame = READERS[target](f"out.{target}")
    assert frame.columns == ["code", "body", "resolved_text", "entities"]
    assert frame.select("code", "body").equals(FRAME)
    assert frame["resolved_text"].to_list() == ["", REWRITTEN, ""]
    entities = [json.loads(e) if target == "csv" else e for e in frame["entities"].to_list()]
    nothing, (ann,), _ = entities
    assert (nothing, ann["name"]) == ([], "Ann Berg")
    name, she = ann["mentions"]
    assert (name["replacement"], TEXT[she["start_char"] : she["end_char"]]) == (None, "she")
    assert she["replacement"] == {"text": "Ann Berg", "start_char": 24, "end_char": 32}


def test_json_lines_stay_as_they_were_written():
    given = ['{"n": 1.50, "big": 123456789012345678901234567890,"body":"x"}', "{ }", '{"n": "a"}']
    written = resolve("-", input="\ufeff" + "\r\n\r\n".join(given)).stdout.splitlines()
    assert written[0].startswith(given[0][:-1] + ", ")
    assert list(map(json.loads, written[1:])) == [
        {"resolved_text": "", "entities": []},
        {"n": "a", "resolved_text": "", "entities": []},
    ]


def test_a_late_field_or_type_is_kept(write):
    records = *[{"body": "a", "n": 1}] * 4, {"body": "b", "n": 1.5, "tags": ["x"]}
    path = write("in.jsonl.gz", "")
    path.write_bytes(gzip.compress(lines(*records).encode()))
    assert resolve(path, "-o", "out.parquet").returncode == 0
    frame = pl.read_parquet("out.parquet")
    assert frame.columns == ["body", "n", "tags", "resolved_text", "entities"]
    assert frame.select("n", "tags").rows()[3:] == [(1, None), (1.5, ["x"])]
    resolve(path, "-o", "out.csv")
    assert READERS["csv"]("out.csv")["tags"].to_list() == [None] * 4 + ['["x"]']


@pytest.mark.parametrize(
    ("delimiter", "first_line", "column"),
    [(",", "", "body"), (";", "", "Body "), ("\t", "", "BODY"), (";", "sep=;\r\n", "body")],
)
def test_a_csv_file_as_a_spreadsheet_saves_it(tmp_path, delimiter, first_line, column):
    with (tmp_path / "in.csv").open("w", encoding="utf-8-sig", newline="") as file:
        file.write(first_line)
        rows = [[column, "n"], [TEXT, "1"], [], ["", "2"]]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    records = map(json.loads, resolve("in.csv").stdout.splitlines())
    assert [(r["n"], r["resolved_text"]) for r in records] == [("1", REWRITTEN), ("2", "")]


def test_each_file_of_a_folder_gets_its_own_output(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    save(FRAME, "in/a.csv"), save(FRAME.clear(), "in/b.parquet"), save(FRAME[1], "in/deep/c.jsonl")
    assert resolve("in", "-o", "out/").returncode == 0
    names = "a.csv", "b.parquet", "deep/c.jsonl"
    frames = [READERS[name.partition(".")[2]](f"out/{name}") for name in names]
    assert [f["resolved_text"].to_list() for f in frames] == [["", REWRITTEN, ""], [], [REWRITTEN]]


def test_keep_going_keeps_each_result_with_its_record(write):
    records = lines({"body": "she may crash"}, {"body": 5}) + "{oops\n" + lines({"body": TEXT})
    assert_refused(resolve(write("in.jsonl", records), "-o", "out.csv"), "line 2", "not int")
    done = resolve("in.jsonl", "--keep-going")
    texts = [json.loads(line)["resolved_text"] for line in done.stdout.splitlines()]
    assert texts == ["she may crash", "", REWRITTEN]
    assert all(f"in.jsonl, line {number}" in done.stderr for number in (1, 2, 3))


def test_jobs_and_the_cache_change_nothing(write):
    resolver = resolver_file(write, "\nresolve = lambda *a, f=resolve: print('ran') or f(*a)\n")
    command = "resolve", save(FRAME, "in.parquet"), "--text-field", "body", "--resolver", resolver
    first = run(*command, "--cache", "cache", "--jobs", "2")
    second = run(*command, "--cache", "cache")
    assert first.stdout == second.stdout == resolve("in.parquet").stdout != ""
    assert ("ran" in first.stderr, "ran" in second.stderr) == (True, False)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.jsonl", lines({"boby": "a"}), "Did you mean 'boby'?"),
        ("in.csv", "A title\nid,body\n1,a\n", "line 1: the first line must be a header"),
        ("in.csv", "Body,BODY\na,b\n", "with the field 'body'"),
        ("in.csv", 'id,body\n1,a\n2,"b\n', "line 3: a quotation mark"),
        ("in.csv", "id,body\n1,a,b\n", "line 2: cannot read"),
        ("in.jsonl", lines({"body": "a", "entities": 1}), "'entities'. Rename"),
        ("in.jsonl", "[1]\n", "line 1: each line"),
        ("in.jsonl", lines({"body": "\ud800"}), "line 1"),
        ("in.parquet", "no table", "in.parquet: cannot read"),
        ("in.txt", "a", "--text-field reads"),
    ],
)
def test_bad_input_writes_nothing(write, tmp_path, name, content, message):
    assert_refused(resolve(write(name, content), "-o", "out.parquet"), message)
    assert not (tmp_path / "out.parquet").exists()


@pytest.mark.parametrize("format", READERS)
def test_the_input_is_protected_and_the_option_is_advised(format):
    name = save(FRAME, f"in.{format}")
    assert_refused(resolve(name, "-o", name), "would be lost")
    assert_refused(run("resolve", name, "--resolver", ANN), "--text-field")


def test_records_that_pass_for_documents_get_a_note(write):
    done = run("resolve", write("in.jsonl", lines({"text": "a", "n": 1})), "--resolver", ANN)
    assert (done.returncode, "--text-field text" in done.stderr) == (0, True)
