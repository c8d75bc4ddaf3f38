"""The tables and the JSON of `probe` on novels."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..probes.books import mean_accuracy
from ..probes.novel_scores import ALL, FIGURES, NovelScore
from .model import Column, Table, TableSet, count_columns, text_columns

_Results: TypeAlias = Sequence[tuple[str, Sequence[NovelScore]]]
_KEYS = {figure: figure.replace(" ", "_") for figure in FIGURES}
_LABELS = text_columns("system", "novel")
_SCORES = [*_LABELS, *count_columns("references"), *(Column(_KEYS[f], f) for f in FIGURES)]
_MERGED = [*_LABELS, *text_columns("characters"), *count_columns("references")]
_SPLIT = [*_LABELS, *text_columns("character"), *count_columns("references")]
_SPLIT.append(Column("parts", "in its entities", "text"))


def book_tables(results: _Results, examples: int) -> TableSet:
    """Return the accuracies, and each novel's `examples` largest merges and splits."""
    rows: list[list[Any]] = []
    merged, split, notes = [], [], []
    for system, scores in results:
        for score in scores:
            labels = system, score.novel
            rows.append([*labels, score.totals[ALL], *map(score.accuracy, FIGURES)])
            for characters, references, _ in score.merged[:examples]:
                merged.append([*labels, "; ".join(characters), references])
            for character, references, parts in score.split[:examples]:
                split.append([*labels, character, references, ", ".join(map(str, parts))])
        if len(scores) > 1:
            rows.append([system, "mean", None, *(mean_accuracy(scores, f) for f in FIGURES)])
        notes += _major_merges(system, scores)
    tables = [
        Table("accuracy", _SCORES, rows, labels=2),
        Table("merged", _MERGED, merged, "Characters in one entity", labels=3),
        Table("split", _SPLIT, split, "Characters in several entities", labels=3),
    ]
    return TableSet([table for table in tables if table.rows], notes=notes)


def _major_merges(system: str, scores: Sequence[NovelScore]) -> list[str]:
    return [
        f"{system}, {score.novel}: one entity holds most of the names of {' and '.join(major)}."
        for score in scores
        for _, _, major in score.merged
        if len(major) > 1
    ] or [f"{system}: no entity holds most of the names of two major characters."]


def book_records(results: _Results) -> list[dict[str, Any]]:
    return [
        {
            "name": system,
            "mean": {key: mean_accuracy(scores, figure) for figure, key in _KEYS.items()},
            "novels": list(map(_novel_record, scores)),
        }
        for system, scores in results
    ]


def _novel_record(score: NovelScore) -> dict[str, Any]:
    return {
        "name": score.novel,
        "accuracy": {key: score.accuracy(figure) for figure, key in _KEYS.items()},
        "counts": {key: score.totals[figure] for figure, key in _KEYS.items()},
        "merges_major_characters": score.merges_major_characters,
        "merged": [merge._asdict() for merge in score.merged],
        "split": [split._asdict() for split in score.split],
    }
