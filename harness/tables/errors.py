"""The tables of `errors`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

from scorer import error_types
from scorer.error_types import ERROR_TYPES
from scorer.traits import MENTION_TYPES

from ..analysis.errors import ALL, CorpusErrors, ErrorProfile, LocatedError
from .model import Column, Table, TableSet, count_columns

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


def errors_tables(analysis: CorpusErrors, examples: int) -> TableSet:
    first, *others = analysis.profiles
    tables = [profile_table(first), *(profile_table(other, "second_errors") for other in others)]
    groups = {"Examples": first.errors}
    if others:
        groups = {"Fixed": analysis.fixed, "Broken": analysis.broken}
        tables.append(_changes(f"From {first.system} to {others[0].system}", groups))
    if examples:
        tables += [_examples(title, errors, examples) for title, errors in groups.items()]
    note = "Gain is in CoNLL, if that type alone were repaired. Gains do not add up."
    return TableSet(tables, analysis.signature, [note], analysis.warnings)


def profile_table(profile: ErrorProfile, name: str = "errors") -> Table:
    if profile.runs:
        return _runs_table(profile, name)
    counts = Counter((kind, e.mention_type) for e in profile.errors for kind in (e.type, ALL))
    rows = []
    for kind, gain in profile.gains.items():
        split = [counts[kind, mentions] for mentions in MENTION_TYPES]
        rows.append([kind, sum(split), *split, gain])
    columns = [_TYPE, *count_columns("count", *MENTION_TYPES), Column("gain", "gain", "difference")]
    title = f"Errors of {profile.system}, whose CoNLL is {100 * profile.conll:.2f}"
    return Table(name, columns, rows, title)


def _runs_table(profile: ErrorProfile, name: str) -> Table:
    def count(kind: str, errors: Sequence[LocatedError]) -> int:
        return sum(kind in (error.type, ALL) for error in errors)

    rows = []
    for kind, gain in profile.gains.items():
        counts = [count(kind, run.errors) for run in profile.runs]
        spread = round(fmean(counts), 1), min(counts), max(counts)
        rows.append([kind, *spread, count(kind, profile.errors), gain])
    columns = [_TYPE, *count_columns("mean", "fewest", "most")]
    columns += [
        Column("shared", "in every run", "count"),
        Column("gain", "mean gain", "difference"),
    ]
    title = f"Errors of {profile.system}, whose mean CoNLL over {len(profile.runs)} runs is"
    return Table(name, columns, rows, f"{title} {100 * profile.conll:.2f}")


def _changes(title: str, groups: Mapping[str, Sequence[LocatedError]]) -> Table:
    columns = [_TYPE, *count_columns(*map(str.lower, groups))]
    rows = [
        [kind, *(sum(kind in (e.type, ALL) for e in errors) for errors in groups.values())]
        for kind in (*ERROR_TYPES, ALL)
    ]
    return Table("changes", columns, rows, title)


def _examples(title: str, errors: Sequence[LocatedError], limit: int) -> Table:
    rows = []
    for kind in ERROR_TYPES:
        of_kind = [error for error in errors if error.type == kind]
        # Take them at even steps, so that they are not all from the first document.
        for error in of_kind[:: max(1, len(of_kind) // limit)][:limit]:
            rows.append([kind, f"{error.mention.place}: {error.describe(RELATION_TO_OTHER[kind])}"])
    return Table(title.lower(), [_TYPE, Column("example", "in context", "text")], rows, title)
