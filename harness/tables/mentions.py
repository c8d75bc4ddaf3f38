"""The tables of `mentions`."""

from collections import Counter

from scorer import Result
from scorer.traits import MENTION_TYPES

from ..analysis.mentions import ALL, Tally
from .model import Column, Table, TableSet

_SIDES = {"key": "Commonest misses", "response": "Commonest false alarms"}


def mentions_tables(result: Result, total: Tally, most: int) -> TableSet:
    tables = [_detection(total), *(_commonest(total, side, most) for side in _SIDES)]
    note = "Singletons count. A mention's type is that of its head's tag."
    return TableSet(tables, result.signature, [note], result.warnings)


def _detection(total: Tally) -> Table:
    parts = [
        (Column(f"{match}_{part}", f"{match}\n{part}"), side, match)
        for match in ("head", "exact")
        for side, part in (("key", "recall"), ("response", "precision"))
    ]
    columns = [Column("type", "type", "text"), *(Column(side, side, "count") for side in _SIDES)]
    rows = [
        [kind]
        + [total.counts[side, kind, ""] for side in _SIDES]
        + [total.share(side, kind, match) for _, side, match in parts]
        for kind in (*MENTION_TYPES, ALL)
    ]
    return Table("detection", columns + [part[0] for part in parts], rows, "Mention detection")


def _commonest(total: Tally, side: str, most: int) -> Table:
    heads: dict[tuple[str, str], Counter[str]] = {}
    for (own_side, form, tag, relation), count in sorted(total.unmatched.items()):
        if own_side == side:
            heads.setdefault((tag, relation), Counter())[form] = count
    rows = [
        [*kind, forms.total(), ", ".join(f"{form} ({n})" for form, n in forms.most_common(3))]
        for kind, forms in sorted(heads.items(), key=lambda item: -item[1].total())[:most]
    ]
    columns = [
        Column("tag", "head's tag", "text"),
        Column("relation", "relation", "text"),
        Column("count", "count", "count"),
        Column("heads", "commonest heads", "text"),
    ]
    name = _SIDES[side].removeprefix("Commonest ").replace(" ", "_")
    return Table(name, columns, rows, _SIDES[side], labels=2)
