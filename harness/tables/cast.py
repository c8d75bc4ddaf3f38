"""The table of a text's entities."""

from collections.abc import Iterable, Sequence

from ..products.cast import CastEntry
from .model import Table, TableSet, count_columns, text_columns

_COLUMNS = text_columns("document", "name", "other_names", "type", "pronouns")
_COLUMNS += count_columns("count", "first_line", "first_character")


def cast_tables(documents: Iterable[tuple[str, Sequence[CastEntry]]]) -> TableSet:
    """Return a row for each entity. Within a document, the most mentioned come first."""
    rows = [
        [document, name, "; ".join(other_names), kind, "; ".join(pronouns), *counts]
        for document, cast in documents
        for name, other_names, kind, pronouns, *counts in sorted(cast, key=lambda e: -e.mentions)
    ]
    return TableSet([Table("entities", _COLUMNS, rows)])
