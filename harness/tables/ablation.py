"""The tables of `ablate`."""

from collections.abc import Mapping, Sequence

from scorer.metrics import METRICS

from ..analysis.ablation import Ablation, LinkCounts
from .model import Column, Table, TableSet, count_columns, text_columns

_LINKS = *count_columns("links", "right"), Column("precision", "precision")


def ablation_tables(ablation: Ablation, metrics: Sequence[str]) -> TableSet:
    tables = [_passes(ablation) if ablation.passes else _links("rule", ablation.rules)]
    tables.append(_links("pronoun", ablation.pronouns))
    tables += [_calibration(ablation)] if ablation.calibration else []
    tables += [_unlinked(ablation), _variants(ablation, metrics or ("conll", "pairwise"))]
    notes = ["A link is right if both of its ends match mentions of one key entity."]
    if ablation.passes:
        notes.append(
            "A pass's links are counted with every pass on. Gain is from adding it to those "
            "above it; change is from switching it alone."
        )
    return TableSet(tables, ablation.result.signature, notes, ablation.result.warnings)


def _links(kind: str, links: Mapping[str, LinkCounts]) -> Table:
    rows = [[label, *counts] for label, counts in links.items()]
    return Table(f"{kind}s", [*text_columns(kind), *_LINKS], rows, f"{kind.title()}s")


def _passes(ablation: Ablation) -> Table:
    rows = [
        [name, "on" if is_on else "off", *links, *figures]
        for name, (is_on, links, *figures) in ablation.passes.items()
    ]
    columns = [
        *text_columns("pass", "state"),
        *_LINKS,
        Column("cumulative", "CoNLL\nso far"),
        Column("gain", "gain", "difference"),
        Column("change_if_switched", "change if\nswitched", "difference"),
    ]
    return Table("passes", columns, rows, "Passes")


def _calibration(ablation: Ablation) -> Table:
    columns = [Column("least", "probability\nfrom"), Column("mean", "mean\nprobability"), *_LINKS]
    rows = [[bound, mean, *links] for bound, mean, links in ablation.calibration]
    return Table("calibration", columns, rows, "Calibration")


def _unlinked(ablation: Ablation) -> Table:
    columns = [
        Column("unlinked", "mentions", "count"),
        Column("had_antecedent", "with an antecedent in the key", "count"),
    ]
    row = [ablation.unlinked, ablation.unlinked_with_antecedent]
    return Table("unlinked", columns, [row], "Unlinked")


def _variants(ablation: Ablation, metrics: Sequence[str]) -> Table:
    columns = text_columns("ablation")
    for name in metrics:
        columns += [
            Column(f"{name}_f1", METRICS[name].title),
            Column(f"{name}_change", "Δ", "difference"),
        ]
    rows: list[list[object]] = []
    for title, result in {ablation.name: ablation.result, **ablation.variants}.items():
        row: list[object] = [title]
        for name in metrics:
            score, base = result.metrics[name].f1, ablation.result.metrics[name].f1
            row += [score, score - base if rows else None]
        rows.append(row)
    return Table("ablations", columns, rows, "Ablations")
