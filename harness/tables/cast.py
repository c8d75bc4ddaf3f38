"""The tables of a text's entities and of its quotations."""

from collections.abc import Iterable, Sequence

from ..products.cast import CastEntry
from ..products.quotations import QuotationEntry
from .model import Column, Table, TableSet, count_columns, text_columns

COLUMNS = text_columns("document", "name", "other_names", "type", "pronouns")
COLUMNS += count_columns("count", "first_line", "first_character", "quotations", "last_line")
COLUMNS += text_columns("spread", "merged")
_QUOTATION_COLUMNS = text_columns("document", "speaker", "addressee", "text")
_QUOTATION_COLUMNS += count_columns("line", "start_char", "end_char")
_QUOTATION_COLUMNS += [Column("probability", "probability"), *text_columns("reason")]


def cast_tables(documents: Iterable[tuple[str, Sequence[CastEntry]]]) -> TableSet:
    """Return a row for each entity. Within a document, the most mentioned come first."""
    rows = [
        [
            *(document, entry.name, "; ".join(entry.other_names)),
            *(entry.type, "; ".join(entry.pronouns), entry.mentions),
            *(entry.line, entry.character, entry.quotations, entry.last_line),
            *(" ".join(map(str, entry.spread)), "; ".join(map(str, entry.merged))),
        ]
        for document, cast in documents
        for entry in sorted(cast, key=lambda entry: -entry.mentions)
    ]
    return TableSet([Table("entities", COLUMNS, rows)])


def quotation_tables(documents: Iterable[tuple[str, Sequence[QuotationEntry]]]) -> TableSet:
    rows = [[document, *entry] for document, quotations in documents for entry in quotations]
    return TableSet([Table("quotations", _QUOTATION_COLUMNS, rows)])
