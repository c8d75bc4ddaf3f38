"""The tables of `score`, and breakdowns."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from scorer import Result, Score
from scorer.metrics import CONLL, METRICS
from scorer.repair.record import summary
from scorer.result import value_of

from ..evaluation.breakdowns import By
from ..evaluation.paired_folders import PairedFolders
from .model import Column, Table, TableSet, text_columns

if TYPE_CHECKING:
    import polars as pl


_FAILURES_NAMED = 5
_PARTS = {"recall": "R", "precision": "P", "f1": "F1"}
DIFFERENCE = Column("difference", "Δ", "difference")


def column_value(metrics: Mapping[str, Score], column: str) -> float | None:
    """Return the figure for a column such as `muc_f1`, or None if there is none."""
    return value_of(metrics, *column.rsplit("_", 1))


def metric_columns(chosen: Sequence[str], marks_best: bool = False) -> list[Column]:
    """Return columns for CoNLL and its parts' F1, or for the chosen metrics' R, P and F1."""
    columns = [Column(f"{name}_f1", METRICS[name].title) for name in CONLL if not chosen]
    columns += [
        Column(f"{name}_{part}", f"{METRICS[name].title}\n{short}")
        for name in chosen
        if name != "conll"
        for part, short in _PARTS.items()
    ]
    columns.append(Column("conll_f1", "CoNLL"))
    return [column._replace(marks_best=marks_best) for column in columns]


def score_tables(result: Result, chosen: Sequence[str] = ()) -> TableSet:
    titles = {"recall": "recall", "precision": "precision", "f1": "F1"}
    columns = [*text_columns("metric"), *(Column(*pair) for pair in titles.items())]
    rows = [
        [METRICS[name].title, *(value_of(result.metrics, name, part) for part in _PARTS)]
        for name in chosen or result.metrics
    ]
    notes = [*failure_notes("The response", result), *result.notes]
    return TableSet([Table("metrics", columns, rows)], result.signature, notes, result.warnings)


def failure_notes(system: str, result: Result) -> list[str]:
    notes = []
    if failed := result.failed:
        names = ", ".join(failed[:_FAILURES_NAMED]) + ", …" * (len(failed) > _FAILURES_NAMED)
        share = f"{len(failed):,} of {len(result.documents):,} documents"
        if result.settings.across_documents:
            share = f"some documents of {len(failed):,} of {len(result.documents):,} pools"
        notes.append(f"{system} failed on {share}, which count as empty: {names}.")
    if repairs := [repair for document in result.documents for repair in document.repairs]:
        notes.append(f"{system} is scored after {summary(repairs)}.")
    return notes


def folders_tables(datasets: PairedFolders, chosen: Sequence[str] = ()) -> TableSet:
    columns = metric_columns(chosen)
    each = [(name, result.metrics) for name, result in datasets.results.items()]
    rows = [
        [name, *(column_value(metrics, column.name) for column in columns)]
        for name, metrics in (*each, ("(mean)", datasets.metrics))
    ]
    table = Table("datasets", [Column("dataset", "dataset", "text"), *columns], rows)
    notes = [note for item in datasets.results.items() for note in failure_notes(*item)]
    notes += [f"{name}: {n}" for name, result in datasets.results.items() for n in result.notes]
    return TableSet([table], datasets.signature, notes, datasets.warnings)


def breakdown_table(
    frame: "pl.DataFrame", by: By, chosen: Sequence[str], systems: int = 0, reference: int = 0
) -> Table:
    """Return the table that `--by` adds.

    Args:
        frame: The scores, from `breakdown`.
        by: The property that they are grouped by.
        chosen: The metrics to show.
        systems: The number of rows in each group of a comparison, or 0 for a single result.
        reference: The reference system's row within a group.
    """
    labels = text_columns(*(name for name in ("corpus", by, "system") if name in frame))
    size = [Column("documents", "docs", "count")] if by in ("genre", "document-length") else []
    columns = [*labels, *size, *metric_columns(chosen)]
    records = frame.to_dicts()
    for index, record in enumerate(records if systems else ()):
        base = records[index - index % systems + reference]
        if record is not base and None not in (record["conll_f1"], base["conll_f1"]):
            record["difference"] = record["conll_f1"] - base["conll_f1"]
    columns += [DIFFERENCE] if systems else []
    rows = [[record.get(column.name) for column in columns] for record in records]
    return Table(f"by_{by}", columns, rows, f"By {by.replace('-', ' ')}", len(labels))
