"""The tables of `mentions`."""

from collections import Counter

from scorer import Result
from scorer.traits import MENTION_TYPES

from ..analysis.mentions import ALL, DetectionCounts
from .model import Column, Table, TableSet, count_columns, text_columns

# How many head words each row lists.
_HEADS = 3
_SIDES = {"key": "Commonest misses", "response": "Commonest false alarms"}


def mentions_tables(result: Result, total: DetectionCounts, limit: int) -> TableSet:
    tables = [_detection(total), *(_commonest(total, side, limit) for side in _SIDES)]
    if any(found for _, found in total.entity_types):
        tables.append(_entity_types(total))
    note = "Singletons count. A mention's type is that of its head's tag."
    return TableSet(tables, result.signature, [note], result.warnings)


def _detection(total: DetectionCounts) -> Table:
    parts = [
        (Column(f"{match}_{part}", f"{match}\n{part}"), side, match)
        for match in ("head", "exact")
        for side, part in (("key", "recall"), ("response", "precision"))
    ]
    columns = text_columns("type") + count_columns(*_SIDES)
    rows = [
        [kind]
        + [total.counts[side, kind, ""] for side in _SIDES]
        + [total.share(side, kind, match) for _, side, match in parts]
        for kind in (*MENTION_TYPES, ALL)
    ]
    return Table("detection", columns + [part[0] for part in parts], rows, "Mention detection")


def _entity_types(total: DetectionCounts) -> Table:
    matched, predicted, right = Counter[str](), Counter[str](), Counter[str]()
    for (kind, found), count in total.entity_types.items():
        matched[kind] += count
        predicted[found or ""] += count
        right[kind] += count * (found == kind)
    rows: list[list[object]] = [
        [
            kind,
            count,
            right[kind] / count,
            right[kind] / predicted[kind] if predicted[kind] else None,
        ]
        for kind, count in sorted(matched.items(), key=lambda item: (-item[1], item[0]))
    ]
    typed = matched.total() - predicted[""]
    rows.append([ALL, matched.total(), right.total() / matched.total(), right.total() / typed])
    columns = [Column("entity_type", "entity type", "text"), *count_columns("matched")]
    columns += [Column("recall", "recall"), Column("precision", "precision")]
    return Table("entity_types", columns, rows, "Entity types of matched mentions")


def _commonest(total: DetectionCounts, side: str, limit: int) -> Table:
    heads: dict[tuple[str, str], Counter[str]] = {}
    for (mention_side, form, tag, relation), count in sorted(total.unmatched.items()):
        if mention_side == side:
            heads.setdefault((tag, relation), Counter())[form] = count
    rows = [
        [*kind, forms.total(), ", ".join(f"{form} ({n})" for form, n in forms.most_common(_HEADS))]
        for kind, forms in sorted(heads.items(), key=lambda item: -item[1].total())[:limit]
    ]
    columns = [Column("tag", "head's tag", "text"), *text_columns("relation")]
    columns += [*count_columns("count"), Column("heads", "commonest heads", "text")]
    name = _SIDES[side].removeprefix("Commonest ").replace(" ", "_")
    return Table(name, columns, rows, _SIDES[side], labels=2)
