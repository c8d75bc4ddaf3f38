"""The report on some systems."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.error_types import ERROR_TYPES, MEANINGS

from ..evaluation.comparison import Comparison
from ..tables.comparisons import comparison_tables
from ..tables.errors import RELATION_TO_OTHER
from ..tables.model import TableSet
from .findings import Findings
from .headline import headline
from .intervals import plot_of
from .templates import filled

# What a phone has room for.
_FIRST_COLUMNS = "conll_f1", "difference", "p_value"


def _sheet(comparison: Comparison, metrics: Sequence[str]) -> TableSet:
    sheet = comparison_tables(comparison, metrics).without_times()
    (table,) = sheet.tables
    names = [column.name for column in table.columns]
    table = table.select_columns([*(name for name in _FIRST_COLUMNS if name in names), *names])
    columns = [c._replace(title="mean\nCoNLL") if c.title == "mean" else c for c in table.columns]
    return replace(sheet, tables=[replace(table, columns=columns)])


def render(findings: Findings, metrics: Sequence[str], notes: Sequence[str] = ()) -> str:
    comparisons = findings.comparisons
    first = comparisons[findings.reference]
    sizes = [len(result.documents) for result in first.systems[0].results[0]]
    types = [[kind, MEANINGS[kind], RELATION_TO_OTHER[kind]] for kind in ERROR_TYPES]
    return filled(
        "report.html",
        corpora=[(one["name"], size) for one, size in zip(findings.corpora, sizes, strict=True)],
        sheets=[_sheet(comparison, metrics) for comparison in comparisons],
        headlines=[headline(comparisons, at) for at in range(len(comparisons))],
        reference=findings.reference,
        notes=notes,
        plot=plot_of(first),
        runs=findings.runs,
        data={"reference": findings.reference, "types": types}
        | {"runs": findings.runs, "corpora": findings.corpora},
    )
