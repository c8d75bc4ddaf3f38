"""Renders the report that compares systems."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.error_types import ERROR_TYPES, MEANINGS

from ..evaluation.comparison import Comparison
from ..tables.comparisons import comparison_tables
from ..tables.errors import RELATION_TO_OTHER
from ..tables.model import TableSet
from .findings import ReportData
from .headline import headline
from .intervals import plot_of
from .templates import render_template

# These come first, since a phone has room for little else.
_FIRST_COLUMNS = "conll_f1", "difference", "p_value"


def _tables(comparison: Comparison, metrics: Sequence[str]) -> TableSet:
    table_set = comparison_tables(comparison, metrics).without_times()
    (table,) = table_set.tables
    names = [column.name for column in table.columns]
    table = table.select_columns([*(name for name in _FIRST_COLUMNS if name in names), *names])
    columns = [c._replace(title="mean\nCoNLL") if c.title == "mean" else c for c in table.columns]
    return replace(table_set, tables=[replace(table, columns=columns)])


def render(report: ReportData, metrics: Sequence[str], notes: Sequence[str] = ()) -> str:
    comparisons = report.comparisons
    first = comparisons[report.reference]
    sizes = [len(result.documents) for result in first.systems[0].results[0]]
    types = [[kind, MEANINGS[kind], RELATION_TO_OTHER[kind]] for kind in ERROR_TYPES]
    return render_template(
        "report.html",
        corpora=list(zip((corpus["name"] for corpus in report.corpora), sizes, strict=True)),
        table_sets=[_tables(comparison, metrics) for comparison in comparisons],
        headlines=[headline(comparisons, index) for index in range(len(comparisons))],
        reference=report.reference,
        notes=notes,
        plot=plot_of(first),
        runs=report.runs,
        data={"reference": report.reference, "types": types}
        | {"runs": report.runs, "corpora": report.corpora},
    )
