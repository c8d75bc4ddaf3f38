"""The tables and the JSON of `probe --suite rewriting`."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..probes.rewriting import RewritingScore
from ..products.rewriting.rewriter import DEFAULT_THRESHOLD
from .model import Column, Table, TableSet, count_columns, text_columns

_Results: TypeAlias = Sequence[tuple[str, RewritingScore]]
_COLUMNS = [
    *text_columns("system", "threshold"),
    *count_columns("replacements"),
    Column("precision", "right"),
    *count_columns("pronouns"),
    Column("coverage", "replaced"),
]
_WRONG = text_columns("system", "place", "context", "replacement")
_NOTE = (
    "Pronouns are those in the third person whose entity has a name or a description. "
    f"The default threshold is {DEFAULT_THRESHOLD}."
)


def rewriting_tables(results: _Results, examples: int) -> TableSet:
    rows = [
        [
            system,
            "none" if tally.threshold is None else str(tally.threshold),
            *(tally.replacements, tally.precision, tally.pronouns, tally.coverage),
        ]
        for system, score in results
        for tally in score.tallies
    ]
    wrong = [[system, *item] for system, score in results for item in score.wrong[:examples]]
    tables = [
        Table("rewriting", _COLUMNS, rows, labels=2),
        Table("wrong", _WRONG, wrong, "Wrong replacements", labels=2),
    ]
    return TableSet([table for table in tables if table.rows], notes=[_NOTE])


def rewriting_records(results: _Results) -> list[dict[str, Any]]:
    return [
        {
            "name": system,
            "thresholds": [
                tally._asdict() | {"precision": tally.precision, "coverage": tally.coverage}
                for tally in score.tallies
            ],
            "wrong": [item._asdict() for item in score.wrong],
        }
        for system, score in results
    ]
