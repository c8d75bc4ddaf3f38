"""The tables of `errors`."""

from collections import Counter
from collections.abc import Mapping, Sequence

from scorer import error_types
from scorer.error_types import ERROR_TYPES
from scorer.traits import MENTION_TYPES

from ..analysis.errors import ALL, ErrorProfile, Errors, Found
from .model import Column, Table, TableSet

RELATION_TO_OTHER = {
    error_types.WRONG_SPAN: "found as",
    error_types.MISSING_MENTION: "belongs with",
    error_types.EXTRA_MENTION: "put with",
    error_types.MISSING_ENTITY: "with",
    error_types.EXTRA_ENTITY: "with",
    error_types.DIVIDED_ENTITY: "parted from",
    error_types.CONFLATED_ENTITIES: "joined to",
}
_TYPE = Column("type", "error", "text")


def errors_tables(found: Errors, examples: int) -> TableSet:
    first, *others = found.profiles
    tables = [profile_table(first), *(profile_table(one, "second_errors") for one in others)]
    groups = {"Examples": first.errors}
    if others:
        groups = {"Fixed": found.fixed, "Broken": found.broken}
        tables.append(_changes(f"From {first.system} to {others[0].system}", groups))
    if examples:
        tables += [_examples(title, own, examples) for title, own in groups.items()]
    note = "Gain is in CoNLL, if that type alone were repaired. Gains do not add up."
    return TableSet(tables, found.signature, [note], found.warnings)


def profile_table(profile: ErrorProfile, name: str = "errors") -> Table:
    counts = Counter((kind, one.mention_type) for one in profile.errors for kind in (one.type, ALL))
    rows = []
    for kind, gain in profile.gains.items():
        split = [counts[kind, mentions] for mentions in MENTION_TYPES]
        rows.append([kind, sum(split), *split, gain])
    columns = [_TYPE, *(Column(kind, kind, "count") for kind in ("count", *MENTION_TYPES))]
    columns.append(Column("gain", "gain", "difference"))
    title = f"Errors of {profile.system}, whose CoNLL is {100 * profile.conll:.2f}"
    return Table(name, columns, rows, title)


def _changes(title: str, groups: Mapping[str, Sequence[Found]]) -> Table:
    columns = [_TYPE, *(Column(name.lower(), name.lower(), "count") for name in groups)]
    rows = [
        [kind, *(sum(kind in (one.type, ALL) for one in found) for found in groups.values())]
        for kind in (*ERROR_TYPES, ALL)
    ]
    return Table("changes", columns, rows, title)


def _examples(title: str, found: Sequence[Found], most: int) -> Table:
    rows = []
    for kind in ERROR_TYPES:
        own = [one for one in found if one.type == kind]
        # Spread over the corpus, so that they are not all from its first document.
        spread = own[:: max(1, len(own) // most)][:most]
        rows += [
            [kind, f"{one.mention.place}: {one.shown(RELATION_TO_OTHER[kind])}"] for one in spread
        ]
    return Table(title.lower(), [_TYPE, Column("example", "in context", "text")], rows, title)
