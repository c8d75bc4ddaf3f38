"""The tables of `stats`."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from ..analysis.statistics import COUNTS, DISTRIBUTIONS, Statistics
from .model import Column, Table, TableSet

_CORPUS = Column("name", "corpus", "text")
_TITLES = {
    "mention_lengths": "Mentions by length in words",
    "head_tags": "Mentions by their head's tag",
    "entity_sizes": "Entities by number of mentions",
    "antecedent_distances": "Mentions by distance in words from the previous mention's start",
}


def statistics_tables(corpora: Sequence[Statistics], warnings: Sequence[str]) -> TableSet:
    counts = [Column(name, name.replace("_", "\n"), "count") for name in COUNTS]
    rows = [[corpus.name, *(corpus.counts[name] for name in COUNTS)] for corpus in corpora]
    tables = [Table("corpora", [_CORPUS, *counts], rows, "Corpora")]
    by_genre = [
        [corpus.name, genre.name, *(genre.counts[name] for name in COUNTS)]
        for corpus in corpora
        for genre in corpus.genres.values()
    ]
    if by_genre:
        columns = [_CORPUS, Column("genre", "genre", "text"), *counts]
        tables.append(Table("genres", columns, by_genre, "Genres", labels=2))
    for name, title in _TITLES.items():
        classes = [corpus.distribution(name) for corpus in corpora]
        labels = list(dict.fromkeys(chain(*classes)))
        rows = [
            [corpus.name, *(sizes.get(label, 0) for label in labels)]
            for corpus, sizes in zip(corpora, classes, strict=True)
        ]
        columns = [_CORPUS, *(Column(f"{name}_{label}", label, "count") for label in labels)]
        tables.append(Table(name, columns, rows, title))
    return TableSet(tables, warnings=warnings)


def statistics_record(corpus: Statistics) -> dict[str, Any]:
    counts = {name: corpus.counts[name] for name in COUNTS}
    distributions = {name: corpus.distribution(name) for name in DISTRIBUTIONS}
    return {"name": corpus.name, **counts, **distributions}
