"""Scores per document, genre, or class of documents, entities or mentions, as polars frames."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from scorer import InputError, Result
from scorer.counts import Counts, Overlaps
from scorer.metrics import count_overlaps
from scorer.result import compute_scores, metrics_to_dict
from scorer.settings import Trait

if TYPE_CHECKING:
    import polars as pl

    from .comparison import Comparison

By: TypeAlias = Literal[
    "document", "genre", "document-length", "head-tag", "mention-length", "entity-size", "distance"
]
NO_GENRE = "(none)"
_Documents = list[Mapping[str, Counts]]
_NOTHING = count_overlaps(Overlaps([], [], {}))


def trait_of(by: By | None) -> Trait | None:
    """The trait by which documents must be counted as they are scored."""
    return next((trait for trait in get_args(Trait) if trait == by), None)


def breakdown(result: "Result | Comparison", by: By = "document") -> "pl.DataFrame":
    """A row per group, and for a comparison per system too, and per corpus if it has several.

    Columns such as `muc_recall` and `conll_f1` hold fractions, or null where undefined.
    """
    import polars as pl

    if by not in get_args(By):
        raise InputError(f"by is {by!r}. Choose from {', '.join(get_args(By))}.")
    if isinstance(result, Result):
        rows = [
            {by: name, **_figures(result, own)} for name, own in _in_order(_groups(result, by), by)
        ]
    elif result.corpora:
        rows = [
            {"corpus": name} | row
            for name, one in result.corpora.items()
            for row in _compared(one, by)
        ]
    else:
        rows = _compared(result, by)
    if not rows:
        raise InputError(f"there is nothing to break down by {by}.")
    kinds = dict.fromkeys((by, "corpus", "system"), pl.String) | {"documents": pl.Int64}
    return pl.DataFrame(rows, schema={name: kinds.get(name, pl.Float64) for name in rows[0]})


def _compared(comparison: "Comparison", by: By) -> list[dict[str, Any]]:
    """A system with several runs has their means."""
    each = [[(run, _groups(run, by)) for (run,) in system.results] for system in comparison.systems]
    names = {name: None for runs in each for _, groups in runs for name in groups}
    rows = []
    for name, _ in _in_order(names, by):
        for system, runs in zip(comparison.systems, each, strict=True):
            found = [_figures(run, groups.get(name, [])) for run, groups in runs]
            means = {key: _mean([one[key] for one in found]) for key in found[0]}
            size = max(one["documents"] for one in found)
            rows.append({by: name, "system": system.name, **means, "documents": size})
    return rows


def _mean(values: list[Any]) -> float | None:
    """As in JSON, a figure that is undefined in some runs counts there as 0."""
    return None if set(values) == {None} else sum(value or 0 for value in values) / len(values)


def _in_order(groups: Mapping[str, Any], by: By) -> list[tuple[str, Any]]:
    def first_number(name: str) -> tuple[int, str]:
        digits = name.partition("–")[0].strip("+").replace(",", "")
        return int(digits) if digits.isdecimal() and by != "genre" else -1, name

    names = groups if by == "document" else sorted(groups, key=first_number)
    return [(name, groups[name]) for name in names]


def _groups(result: Result, by: By) -> dict[str, _Documents]:
    from scorer.traits import DOCUMENT_LENGTHS

    if by == "genre" and not any(document.genre for document in result.documents):
        raise InputError("no document of the key has a `# meta::genre` line. Try --by document.")
    if trait_of(by) and result.settings.by != by:
        raise InputError(
            f"a breakdown by {by} needs the mentions. Score them again with by={by!r}."
        )
    groups: dict[str, _Documents] = {}
    for name, document in zip(result.document_names, result.documents, strict=True):
        length = DOCUMENT_LENGTHS.label(document.words)
        labels = {"document": name, "genre": document.genre or NO_GENRE, "document-length": length}
        for label, counts in (
            {labels[by]: document.counts} if by in labels else document.classes
        ).items():
            groups.setdefault(label, []).append(counts)
    return groups


def _figures(result: Result, documents: _Documents) -> dict[str, Any]:
    scores = compute_scores(documents or [_NOTHING], result.settings.average)
    values = {
        f"{metric}_{part}": value if scores[metric].has(part) else None
        for metric, parts in metrics_to_dict(scores).items()
        for part, value in parts.items()
    }
    return {"documents": len(documents), **values}
