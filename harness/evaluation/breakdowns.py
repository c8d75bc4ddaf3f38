"""Scores per document, genre, or class of documents, entities or mentions, as polars frames."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from scorer import InputError, Result
from scorer.counts import Counts, Overlaps
from scorer.metrics import METRICS, count_overlaps
from scorer.result import compute_scores, value_of
from scorer.settings import Trait
from scorer.traits import DOCUMENT_LENGTHS

from .comparison import Comparison

if TYPE_CHECKING:
    import polars as pl

By: TypeAlias = Literal[
    "document", "genre", "document-length", "head-tag", "mention-length", "entity-size", "distance"
]
NO_GENRE = "(none)"
_Documents = list[Mapping[str, Counts]]
_NO_COUNTS = count_overlaps(Overlaps([], [], {}))


def trait_of(by: By | None) -> Trait | None:
    """Return `by` if that breakdown needs counts of its own, made while documents are scored."""
    return next((trait for trait in get_args(Trait) if trait == by), None)


def breakdown(result: Result | Comparison, by: By = "document") -> "pl.DataFrame":
    """Break scores down by document, or by a class of documents, entities or mentions.

    Args:
        result: What `scorer.score` or `harness.compare` returned.
        by: "document", "genre", "document-length", "head-tag", "mention-length", "entity-size" or
            "distance". For the last four, the result must have been scored with the same `by`.

    Returns:
        A polars frame with a row for each group. A comparison has such a row for each system and
        corpus. Columns such as `muc_recall` and `conll_f1` hold fractions, or null if undefined.

    Raises:
        InputError: `by` is unknown, or the result lacks what it needs.
    """
    import polars as pl  # Imported here for speed: see `scorer.lazy`.

    if by not in get_args(By):
        raise InputError(f"by is {by!r}. Choose from {', '.join(get_args(By))}.")
    if isinstance(result, Result):
        groups = _groups(result, by)
        rows = [{by: name, **_figures(result, groups[name])} for name in _in_order(groups, by)]
    elif result.corpora:
        corpora = result.corpora.items()
        rows = [{"corpus": name} | row for name, corpus in corpora for row in _rows(corpus, by)]
    else:
        rows = _rows(result, by)
    if not rows:
        raise InputError(f"there is nothing to break down by {by}.")
    types = dict.fromkeys((by, "corpus", "system"), pl.String) | {"documents": pl.Int64}
    # A metric may be absent from some rows, such as those of an older stored run.
    return pl.DataFrame(rows, {name: types.get(name, pl.Float64) for row in rows for name in row})


def _rows(comparison: Comparison, by: By) -> list[dict[str, Any]]:
    """Return a row for each group and system, with the mean over the system's runs."""
    grouped = [[(run, _groups(run, by)) for (run,) in s.results] for s in comparison.systems]
    names = {name: None for runs in grouped for _, groups in runs for name in groups}
    rows = []
    for name in _in_order(names, by):
        for system, runs in zip(comparison.systems, grouped, strict=True):
            figures = [_figures(run, groups.get(name, [])) for run, groups in runs]
            means = {key: _mean([run.get(key) for run in figures]) for key in figures[0]}
            size = max(run["documents"] for run in figures)
            rows.append({by: name, "system": system.name, **means, "documents": size})
    return rows


def _mean(values: list[Any]) -> float | None:
    """Average over runs. A figure that is undefined in some of them counts there as 0."""
    return None if set(values) == {None} else sum(value or 0 for value in values) / len(values)


def _in_order(names: Iterable[str], by: By) -> Iterable[str]:
    """Keep documents in the key's order. Sort ranges by number, and other labels by name."""

    def first_number(name: str) -> tuple[int, str]:
        digits = name.partition("–")[0].strip("+").replace(",", "")
        return int(digits) if digits.isdecimal() and by != "genre" else -1, name

    return names if by == "document" else sorted(names, key=first_number)


def _groups(result: Result, by: By) -> dict[str, _Documents]:
    """Return the documents' counts within each group, by the group's label."""
    if by == "genre" and not any(document.genre for document in result.documents):
        cause = "no document of the key has a `# meta::genre` line."
        if result.settings.across_documents:
            cause = "a pool has a genre only if all its documents have the same one, and none does."
        raise InputError(f"{cause} Try --by document.")
    if trait_of(by) and result.settings.by != by:
        cause = f"a breakdown by {by} needs the mentions."
        raise InputError(f"{cause} Score them again with by={by!r}.")
    groups: dict[str, _Documents] = {}
    for name, document in zip(result.document_names, result.documents, strict=True):
        length = DOCUMENT_LENGTHS.label(document.words)
        labels = {"document": name, "genre": document.genre or NO_GENRE, "document-length": length}
        classes = {labels[by]: document.counts} if by in labels else document.classes
        for label, counts in classes.items():
            groups.setdefault(label, []).append(counts)
    return groups


def _figures(result: Result, documents: _Documents) -> dict[str, Any]:
    scores = compute_scores(documents or [_NO_COUNTS], result.settings.average)
    columns = [(key, part) for key in scores for part in METRICS[key].parts]
    figures = {f"{key}_{part}": value_of(scores, key, part) for key, part in columns}
    return {"documents": len(documents), **figures}
