"""What most metrics take, the overlaps of entities, and what all of them return, their counts."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple, TypeVar

M = TypeVar("M", bound=Hashable)


class Counts(NamedTuple):
    """One metric's recall and precision on one document, before they are divided."""

    recall_numerator: float
    recall_denominator: float
    precision_numerator: float
    precision_denominator: float


class Overlaps(NamedTuple):
    """The size of each entity, and how many mentions each key and response entity share."""

    key_sizes: Sequence[int]
    response_sizes: Sequence[int]
    # |K ∩ R| by the indices of K and R. Pairs that share nothing are left out.
    shared: Mapping[tuple[int, int], int]

    @classmethod
    def between(
        cls, key: Sequence[Collection[M]], response: Sequence[Collection[M]], matches: Mapping[M, M]
    ) -> "Overlaps":
        """Count the overlaps, given `matches` from key mentions to response mentions."""
        entity_of = {mention: r for r, entity in enumerate(response) for mention in entity}
        pairs = [
            (k, entity_of[match])
            for k, entity in enumerate(key)
            for mention in entity
            if (match := matches.get(mention)) is not None
        ]
        return cls(list(map(len, key)), list(map(len, response)), Counter(pairs))


def f1(recall: float, precision: float) -> float:
    """Return the harmonic mean, or 0 if both are 0."""
    return 2 * recall * precision / (recall + precision) if recall + precision else 0.0
