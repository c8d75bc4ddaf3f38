"""The tables of `probe`."""

from collections.abc import Sequence

from ..probes.suite import ProbeResult
from .model import Column, Table, TableSet, text_columns

_LABELS = text_columns("system", "figure")
_SCORE = Column("value", "value"), Column("interval", "95% interval", "interval")
_INTERVAL = Column("interval", "95% interval", "coefficient interval")
_RATIO = Column("value", "feminine F1 / masculine F1", "coefficient"), _INTERVAL
_CORRELATION = Column("value", "Pearson's r", "coefficient"), _INTERVAL
_FAILURE = text_columns("system", "item", "expected", "given")


def probe_tables(results: Sequence[tuple[str, ProbeResult]], examples: int) -> TableSet:
    by_system = ([(name, figure) for figure in result.figures] for name, result in results)
    # Put the systems' values of each figure next to each other.
    figures = [row for rows in zip(*by_system, strict=True) for row in rows]
    scores, ratios, correlations = (
        [[name, *figure[:3]] for name, figure in figures if figure.kind == kind]
        for kind in ("score", "ratio", "correlation")
    )
    failures = [[name, *item] for name, result in results for item in result.failures[:examples]]
    tables = [
        Table("figures", [*_LABELS, *_SCORE], scores, labels=2),
        Table("ratios", [*_LABELS, *_RATIO], ratios, labels=2),
        Table("correlations", [*_LABELS, *_CORRELATION], correlations, labels=2),
        Table("failures", _FAILURE, failures, "Failed items", labels=2),
    ]
    notes = [f"{name} failed {len(result.failures):,} items." for name, result in results]
    return TableSet([table for table in tables if table.rows], notes=notes)
