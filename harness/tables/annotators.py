"""The tables of `agree` and `diff`."""

from collections.abc import Sequence
from itertools import groupby

from scorer import error_types, link_errors
from scorer.metrics import METRICS

from ..analysis.annotators import Agreement, AgreementReport
from ..analysis.errors import CorpusErrors, LocatedError
from .model import Column, Table, TableSet, count_columns, text_columns

_FIGURES = [
    Column("mention_f1", "mention F1"),
    Column("conll_f1", "CoNLL"),
    Column("alpha", "alpha", "coefficient"),
]
_TYPE_FIGURES = [Column("same_type", "same type"), Column("type_kappa", "kappa", "coefficient")]
_DOCUMENTS = "Documents, the worst first"
# `diff` takes neither file as right, so it has its own name for each error type, and for how
# the mention relates to the other one.
_DIFFERENCES = {
    error_types.WRONG_SPAN: ("another span", "in the second"),
    error_types.MISSING_MENTION: ("mention only in the first", "with"),
    error_types.EXTRA_MENTION: ("mention only in the second", "with"),
    error_types.MISSING_ENTITY: ("entity only in the first", "with"),
    error_types.EXTRA_ENTITY: ("entity only in the second", "with"),
    error_types.DIVIDED_ENTITY: ("joined only in the first", "to"),
    error_types.CONFLATED_ENTITIES: ("joined only in the second", "to"),
    link_errors.MISSING_BRIDGE: ("bridge only in the first", "to"),
    link_errors.EXTRA_BRIDGE: ("bridge only in the second", "to"),
    link_errors.MISSING_MEMBER: ("split antecedent only in the first", "includes"),
    link_errors.EXTRA_MEMBER: ("split antecedent only in the second", "includes"),
    link_errors.MISSING_NON_REFERRING: ("non-referring only in the first", ""),
    link_errors.EXTRA_NON_REFERRING: ("non-referring only in the second", ""),
}


def _figures(agreement: Agreement, with_types: bool) -> list[float | None]:
    figures = [agreement.mention_f1, agreement.conll_f1, agreement.alpha, *agreement.links.values()]
    return [*figures, agreement.same_type, agreement.type_kappa] if with_types else figures


def agreement_tables(report: AgreementReport) -> TableSet:
    has_types = report.overall.same_type is not None

    def rows(agreements: Sequence[Agreement]) -> list[list[object]]:
        return [[*agreement.names, *_figures(agreement, has_types)] for agreement in agreements]

    overall = [[len(report.overall.names), *_figures(report.overall, has_types)]]
    titles = {key: METRICS[key].title.replace(" ", "\n") for key in report.overall.links}
    figures = _FIGURES + [Column(f"{key}_f1", title) for key, title in titles.items()]
    figures += _TYPE_FIGURES if has_types else []
    pair, document = text_columns("first", "second"), text_columns("document")
    tables = [
        Table("overall", count_columns("annotators") + figures, overall, "All"),
        Table("pairs", pair + figures, rows(report.pairs), "Pairs", labels=2),
        Table("documents", document + figures, rows(report.documents), _DOCUMENTS),
    ]
    note = (
        "F1 is the mean over pairs. Krippendorff's alpha uses the MASI distance, on the spans that "
        "at least two annotators marked."
    )
    if has_types:
        note += " Same type and Cohen's kappa are over the spans to which both gave a type."
    return TableSet(tables, report.signature, [note, *report.notes], report.warnings)


def difference_of(error: LocatedError) -> str:
    return _DIFFERENCES[error.type][0]


def in_text_order(analysis: CorpusErrors) -> list[LocatedError]:
    documents = groupby(analysis.profiles[0].errors, lambda error: error.document)
    return [e for _, errors in documents for e in sorted(errors, key=lambda e: e.mention.start)]


def differences_tables(analysis: CorpusErrors) -> TableSet:
    rows = []
    for error in in_text_order(analysis):
        difference, relation = _DIFFERENCES[error.type]
        rows.append([error.document, error.mention.place, difference, error.describe(relation)])
    columns = text_columns("document", "place", "difference", "context")
    table = Table("differences", columns, rows, labels=len(columns))
    note = f"{len(rows):,} difference{'s' * (len(rows) != 1)}."
    return TableSet([table], analysis.signature, [note], analysis.warnings)
