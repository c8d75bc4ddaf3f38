"""The tables of `stats`."""

from collections.abc import Sequence
from typing import Any

from ..analysis.statistics import COUNTS, DISTRIBUTIONS, Statistics
from .model import Column, Table, TableSet

_CORPUS = Column("name", "corpus", "text")
_TITLES = {
    "mention_lengths": "Mentions by length in words",
    "head_tags": "Mentions by their head's tag",
    "entity_sizes": "Entities by number of mentions",
    "antecedent_distances": "Mentions by words from the start of the one before in their entity",
}


def statistics_tables(corpora: Sequence[Statistics], warnings: Sequence[str]) -> TableSet:
    counts = [Column(name, name.replace("_", "\n"), "count") for name in COUNTS]
    rows = [[one.name, *(one.counts[name] for name in COUNTS)] for one in corpora]
    tables = [Table("corpora", [_CORPUS, *counts], rows, "Corpora")]
    by_genre = [
        [one.name, genre.name, *(genre.counts[name] for name in COUNTS)]
        for one in corpora
        for genre in one.genres.values()
    ]
    if by_genre:
        columns = [_CORPUS, Column("genre", "genre", "text"), *counts]
        tables.append(Table("genres", columns, by_genre, "Genres", labels=2))
    for name, title in _TITLES.items():
        each = [one.distribution(name) for one in corpora]
        labels = list(dict.fromkeys(label for own in each for label in own))
        rows = [
            [one.name, *(own.get(label, 0) for label in labels)]
            for one, own in zip(corpora, each, strict=True)
        ]
        columns = [_CORPUS, *(Column(f"{name}_{label}", label, "count") for label in labels)]
        tables.append(Table(name, columns, rows, title))
    return TableSet(tables, warnings=warnings)


def statistics_record(one: Statistics) -> dict[str, Any]:
    return {
        "name": one.name,
        **{name: one.counts[name] for name in COUNTS},
        **{name: one.distribution(name) for name in DISTRIBUTIONS},
    }
