"""The table of a text's entities."""

from collections.abc import Iterable, Sequence

from ..products.cast import CastEntry
from .model import Column, Table, TableSet

_TEXTS = "name", "other_names", "type", "pronouns"
_COUNTS = "count", "first_line", "first_character"


def cast_tables(documents: Iterable[tuple[str, Sequence[CastEntry]]]) -> TableSet:
    """Within a document, those that are mentioned most come first."""
    rows = [
        [name, one.name, "; ".join(one.other_names), one.type, "; ".join(one.pronouns), *one[-3:]]
        for name, profiles in documents
        for one in sorted(profiles, key=lambda one: -one.mentions)
    ]
    columns = [Column(name, name, "text") for name in ("document", *_TEXTS)]
    return TableSet([Table("entities", columns + [Column(n, n, "count") for n in _COUNTS], rows)])
