"""The tables of `ablate`."""

from collections.abc import Sequence

from scorer.metrics import METRICS

from ..analysis.ablation import Ablation
from .model import Column, Table, TableSet

_LINKS = (
    Column("links", "links", "count"),
    Column("right", "right", "count"),
    Column("precision", "precision"),
)


def ablation_tables(found: Ablation, metrics: Sequence[str]) -> TableSet:
    rules, pronouns = (
        Table(f"{name}s", [Column(name, name, "text"), *_LINKS], rows, f"{name.title()}s")
        for name, links in (("rule", found.rules), ("pronoun", found.pronouns))
        for rows in [[[label, *own] for label, own in links.items()]]
    )
    tables = [_passes(found) if found.passes else rules, pronouns]
    tables += [_calibration(found)] if found.calibration else []
    tables += [_unlinked(found), _variants(found, metrics or ("conll", "pairwise"))]
    notes = ["A link is right if both of its ends match mentions of one key entity."]
    if found.passes:
        notes.append(
            "A pass's links are counted with every pass on. Gain is from adding it to those "
            "above it; change is from switching it alone."
        )
    return TableSet(tables, found.result.signature, notes, found.result.warnings)


def _passes(found: Ablation) -> Table:
    rows = [
        [name, "on" if is_on else "off", *links, *figures]
        for name, (is_on, links, *figures) in found.passes.items()
    ]
    columns = [
        *(Column("pass", "pass", "text"), Column("state", "state", "text"), *_LINKS),
        Column("cumulative", "CoNLL\nso far"),
        Column("gain", "gain", "difference"),
        Column("change_if_switched", "change if\nswitched", "difference"),
    ]
    return Table("passes", columns, rows, "Passes")


def _calibration(found: Ablation) -> Table:
    columns = [Column("least", "probability\nfrom"), Column("mean", "mean\nprobability"), *_LINKS]
    rows = [[least, mean, *links] for least, mean, links in found.calibration]
    return Table("calibration", columns, rows, "Calibration")


def _unlinked(found: Ablation) -> Table:
    columns = [
        Column("unlinked", "mentions", "count"),
        Column("had_antecedent", "with an antecedent in the key", "count"),
    ]
    return Table(
        "unlinked", columns, [[found.unlinked, found.unlinked_with_antecedent]], "Unlinked"
    )


def _variants(found: Ablation, metrics: Sequence[str]) -> Table:
    columns = [Column("ablation", "ablation", "text")]
    for name in metrics:
        columns += [
            Column(f"{name}_f1", METRICS[name].title),
            Column(f"{name}_change", "Δ", "difference"),
        ]
    rows: list[list[object]] = []
    for title, result in {found.name: found.result, **found.variants}.items():
        row: list[object] = [title]
        for name in metrics:
            own, base = result.metrics[name].f1, found.result.metrics[name].f1
            row += [own, own - base if rows else None]
        rows.append(row)
    return Table("ablations", columns, rows, "Ablations")
