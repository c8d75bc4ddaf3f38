"""The tables of `agree` and `diff`."""

from itertools import groupby

from scorer import error_types

from ..analysis.annotators import Agreements
from ..analysis.errors import Errors, Found
from .model import Column, Table, TableSet

_FIGURES = (
    Column("mention_f1", "mention F1"),
    Column("conll_f1", "CoNLL"),
    Column("alpha", "alpha", "coefficient"),
)
# Neither file is taken to be right. Each type, with how the mention stands to the other one.
_DIFFERENCES = {
    error_types.WRONG_SPAN: ("another span", "in the second"),
    error_types.MISSING_MENTION: ("mention only in the first", "with"),
    error_types.EXTRA_MENTION: ("mention only in the second", "with"),
    error_types.MISSING_ENTITY: ("entity only in the first", "with"),
    error_types.EXTRA_ENTITY: ("entity only in the second", "with"),
    error_types.DIVIDED_ENTITY: ("joined only in the first", "to"),
    error_types.CONFLATED_ENTITIES: ("joined only in the second", "to"),
}


def _texts(*names: str) -> list[Column]:
    return [Column(name, name, "text") for name in names]


def agreement_tables(found: Agreements) -> TableSet:
    pairs, documents = (
        [[*one.names, *one[1:]] for one in own] for own in (found.pairs, found.documents)
    )
    size = Column("annotators", "annotators", "count")
    tables = [
        Table(
            "overall", [size, *_FIGURES], [[len(found.overall.names), *found.overall[1:]]], "All"
        ),
        Table("pairs", [*_texts("first", "second"), *_FIGURES], pairs, "Pairs", labels=2),
        Table(
            "documents", [*_texts("document"), *_FIGURES], documents, "Documents, the worst first"
        ),
    ]
    note = (
        "F1 is the mean over pairs. Krippendorff's alpha uses the MASI distance, on the spans that "
        "at least two annotators marked."
    )
    return TableSet(tables, found.signature, [note], found.warnings)


def difference_of(found: Found) -> str:
    return _DIFFERENCES[found.type][0]


def in_text_order(found: Errors) -> list[Found]:
    documents = groupby(found.profiles[0].errors, lambda one: one.document)
    return [one for _, own in documents for one in sorted(own, key=lambda one: one.mention.start)]


def differences_tables(found: Errors) -> TableSet:
    rows = [
        [one.document, one.mention.place, difference_of(one), one.shown(_DIFFERENCES[one.type][1])]
        for one in in_text_order(found)
    ]
    table = Table(
        "differences", _texts("document", "place", "difference", "context"), rows, labels=4
    )
    note = f"{len(rows):,} difference{'s' * (len(rows) != 1)}."
    return TableSet([table], found.signature, [note], found.warnings)
