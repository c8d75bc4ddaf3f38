"""The tables of `probe`."""

from collections.abc import Sequence

from ..probes.suite import Outcome
from .model import Column, Table, TableSet

_SYSTEM, _FIGURE = Column("system", "system", "text"), Column("figure", "figure", "text")
_SCORE = Column("value", "value"), Column("interval", "95% interval", "interval")
_RATIO = (
    Column("value", "feminine F1 / masculine F1", "coefficient"),
    Column("interval", "95% interval", "coefficient interval"),
)
_FAILURE = [Column(name, name, "text") for name in ("item", "expected", "given")]


def probe_tables(outcomes: Sequence[tuple[str, Outcome]], examples: int) -> TableSet:
    each = ([(name, figure) for figure in outcome.figures] for name, outcome in outcomes)
    figures = [one for alike in zip(*each, strict=True) for one in alike]
    scores = [[name, *figure[:3]] for name, figure in figures if not figure.is_ratio]
    ratios = [[name, *figure[:3]] for name, figure in figures if figure.is_ratio]
    failures = [[name, *one] for name, outcome in outcomes for one in outcome.failures[:examples]]
    tables = [
        Table("figures", [_SYSTEM, _FIGURE, *_SCORE], scores, labels=2),
        Table("ratios", [_SYSTEM, _FIGURE, *_RATIO], ratios, labels=2),
        Table("failures", [_SYSTEM, *_FAILURE], failures, "Failed items", labels=2),
    ]
    notes = [f"{name} failed {len(outcome.failures):,} items." for name, outcome in outcomes]
    return TableSet([table for table in tables if table.rows], notes=notes)
