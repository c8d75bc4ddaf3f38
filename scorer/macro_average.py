"""The mean over corpora, by which CRAC ranks systems. `score` and `compare` both use it."""

from collections.abc import Iterable, Mapping, Sequence

from .metrics import METRICS
from .result import Score, matching_of, mean_score
from .settings import Settings

_MIXED_MATCHING = (
    "some corpora are matched by heads, and others, which have none, exactly. For a mean "
    "of like with like, use --match exact."
)


def macro_average(corpora: Sequence[Mapping[str, Score]]) -> dict[str, Score]:
    """Average each metric over the corpora where it is present and defined."""
    return {
        key: mean_score([score for score in scores if score.defined])
        for key in METRICS
        if (scores := [corpus[key] for corpus in corpora if key in corpus])
    }


def matching_warnings(corpora: Iterable[Settings]) -> list[str]:
    """Return a warning if the corpora were not all matched in the same way."""
    return [_MIXED_MATCHING] if "+" in matching_of(corpora) else []
