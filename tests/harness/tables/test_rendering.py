"""Users' text stays text in every format."""

import csv
import io

import pytest
from rich.console import Console

from harness.tables import terminal
from harness.tables.export import as_csv, as_latex, as_markdown
from harness.tables.model import Column, Table, TableSet
from tests.support import run

NAMES = ["=1+1", "a_b&c|d", "[bold]x\x1b[31m", "<b>*y*"]
COLUMNS = [Column("name", "name", "text"), Column("f1", "F1", marks_best=True)]
TABLES = TableSet([Table("t", COLUMNS, [[name, at / 3] for at, name in enumerate(NAMES)])], "a:b")


def shown(tables):
    console = Console(file=io.StringIO(), width=80)
    terminal.show(tables, console)
    return console.file.getvalue()


def test_terminal():
    assert "[bold]x\\x1b[31m" in shown(TABLES)
    assert "*100.00" in shown(TABLES)


def test_a_wide_table_is_cut_into_blocks_and_loses_no_figure():
    columns = [COLUMNS[0], *(Column(f"c{at}", f"column {at}") for at in range(20))]
    text = shown(TableSet([Table("t", columns, [["x" * 90, *(at / 100 for at in range(20))]])]))
    assert max(map(len, text.splitlines())) <= 80
    assert all(f" {at}.00" in text for at in range(20))


def test_csv():
    rows = list(csv.DictReader(io.StringIO(as_csv(TABLES))))
    assert [row["name"] for row in rows[:2]] == ["'=1+1", "a_b&c|d"]
    assert (float(rows[1]["f1"]), rows[1]["signature"]) == (1 / 3, "a:b")


def test_csv_splits_an_interval_and_keeps_the_header_of_an_empty_table():
    columns = [Column("range", "range", "interval")]
    assert as_csv(TableSet([Table("t", columns, [])])) == "range_low,range_high\n"
    assert as_csv(TableSet([Table("t", columns, [[None], [(0.5, 1.0)]])])).endswith(
        "\n,\n0.5,1.0\n"
    )


def test_markdown():
    assert r"| a_b\&c\|d | 33.33 |" in as_markdown(TABLES)
    assert r"| \<b\>\*y\* | **100.00** |" in as_markdown(TABLES)


def test_latex():
    assert r"a\_b\&c\textbar{}d & 33.33 \\" in as_latex(TABLES)
    assert "\n{[}bold{]}x" in as_latex(TABLES)


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "latex"])
@pytest.mark.parametrize(
    "command",
    ["compare sieve giant --by document --corpus", "errors sieve --corpus", "explain"],
)
def test_no_escape_character_reaches_the_output(write, sample_text, command, format):
    text = sample_text.replace("ferry", "\x1b[31mferry")
    done = run(*command.split(), write("key.conllu", text), "--format", format)
    assert "31mferry" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
