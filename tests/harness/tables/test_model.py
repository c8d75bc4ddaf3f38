"""Formatting values, and combining tables."""

import polars as pl
import pytest

from harness.tables.model import Column, Estimate, Table, TableSet, stack_corpora, text_columns
from harness.tables.scores import breakdown_table
from scorer import InputError

COLUMNS = [*text_columns("name"), Column("f1", "F1", marks_best=True), Column("t", "t", "seconds")]
TABLE = Table("scores", COLUMNS, [["a", 0.5, 1.0], ["b", 0.75, 2.0]])


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("score", 0.12345, "12.35"),
        ("score", None, "–"),
        ("score", Estimate(0.5, 0.01), "50.00 ± 1.00"),
        ("count", 1234, "1,234"),
        ("difference", 0.01, "+1.00"),
        ("difference", -1e-9, "+0.00"),
        ("difference interval", (-0.01, 0.02), "-1.00 to +2.00"),
        ("coefficient", 0.5, "0.500"),
        ("p", 0.00004, "<0.0001"),
        ("p", 0.00006, "0.0001"),
    ],
)
def test_formats(kind, value, text):
    assert Table("t", [Column("x", "x", kind)], [[value]]).cells()[0][0].text == text


def test_the_best_is_marked_only_where_asked_and_among_several():
    assert [[cell.is_best for cell in row] for row in TABLE.cells()] == [
        [False, False, False],
        [False, True, False],
    ]
    assert not Table("scores", COLUMNS, TABLE.rows[:1]).cells()[0][1].is_best


def test_selected_columns_follow_the_labels():
    assert TABLE.select_columns(["t", "f1"]).rows[0] == ["a", 1.0, 0.5]
    with pytest.raises(InputError, match="Choose from f1, t"):
        TABLE.select_columns(["x"])


def test_saved_output_has_no_times():
    assert TableSet([TABLE]).without_times().records()["scores"][0] == {"name": "a", "f1": 0.5}


def test_stacked_corpora_keep_each_row_and_signature():
    stacked = stack_corpora({name: TableSet([TABLE], f"key:{name}", ["Note."]) for name in "xy"})
    assert ["".join(row[:2]) for row in stacked.tables[0].rows] == ["xa", "xb", "ya", "yb"]
    assert stacked.notes == ["Note.", "x: key:x", "y: key:y"]


def test_a_breakdown_subtracts_the_reference_of_each_group_and_allows_absent_metrics():
    scores = {"genre": list("xxyyzz"), "system": list("ababab")}
    frame = pl.DataFrame(scores | {"conll_f1": [0.75, 0.5, 0.25, 1.0, None, 0.5]})
    records = breakdown_table(frame, "genre", ["lea"], systems=2, reference=1).records()
    assert [record["difference"] for record in records] == [0.25, None, -0.75, None, None, None]
    assert {record["lea_f1"] for record in records} == {None}
