"""The metrics that follow from the table of overlaps between key and response entities.

Each returns counts, which are summed over documents before they are divided.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from math import fsum
from operator import mul
from typing import NamedTuple, TypeVar

from .assignment import best_total

M = TypeVar("M", bound=Hashable)


class Counts(NamedTuple):
    recall_numerator: float
    recall_denominator: float
    precision_numerator: float
    precision_denominator: float


class Overlaps(NamedTuple):
    """Entity sizes, and |K ∩ R| for each pair of entities that share a matched mention."""

    key_sizes: Sequence[int]
    response_sizes: Sequence[int]
    shared: Mapping[tuple[int, int], int]

    @classmethod
    def between(
        cls, key: Sequence[Collection[M]], response: Sequence[Collection[M]], matches: Mapping[M, M]
    ) -> "Overlaps":
        entity_of = {mention: at for at, entity in enumerate(response) for mention in entity}
        pairs = [
            (at, entity_of[found])
            for at, entity in enumerate(key)
            for mention in entity
            if (found := matches.get(mention)) is not None
        ]
        return cls(list(map(len, key)), list(map(len, response)), Counter(pairs))


def f1(recall: float, precision: float) -> float:
    return 2 * recall * precision / (recall + precision) if recall + precision else 0.0


def _pairs(sizes: Collection[int]) -> int:
    """Within groups of these sizes."""
    return (sum(map(mul, sizes, sizes)) - sum(sizes)) // 2


def muc(table: Overlaps) -> Counts:
    """Vilain et al. 1995: R = Σ (|K| - partitions of K) / Σ (|K| - 1)."""
    links = sum(table.shared.values()) - len(table.shared)
    key, response = table.key_sizes, table.response_sizes
    return Counts(links, sum(key) - len(key), links, sum(response) - len(response))


def bcub(table: Overlaps) -> Counts:
    """Bagga and Baldwin 1998: R = Σ |K ∩ R|² / |K|, over Σ |K|."""
    key, response, shared = table
    recall = fsum([n * n / key[k] for (k, _), n in shared.items()])
    precision = fsum([n * n / response[r] for (_, r), n in shared.items()])
    return Counts(recall, sum(key), precision, sum(response))


def ceafe(table: Overlaps) -> Counts:
    """Luo 2005: the best one-to-one Σ 2 |K ∩ R| / (|K| + |R|), over the number of entities."""
    key, response, shared = table
    best = best_total({(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in shared.items()})
    return Counts(best, len(key), best, len(response))


def ceafm(table: Overlaps) -> Counts:
    """Luo 2005: the best one-to-one Σ |K ∩ R|, over the number of mentions."""
    best = best_total(table.shared)
    return Counts(best, sum(table.key_sizes), best, sum(table.response_sizes))


def lea(table: Overlaps) -> Counts:
    """Moosavi and Strube 2016: R = Σ |K| · links(K ∩ R) / links(K), over Σ |K|."""
    key, response, shared = table
    singletons = sum(key[k] == response[r] == 1 for k, r in shared)
    linked = [(key[k], response[r], n * (n - 1)) for (k, r), n in shared.items() if n > 1]
    recall = fsum([links / (size - 1) for size, _, links in linked])
    precision = fsum([links / (size - 1) for _, size, links in linked])
    return Counts(recall + singletons, sum(key), precision + singletons, sum(response))


def pairwise(table: Overlaps) -> Counts:
    """Pairs of mentions that corefer on both sides, over those that corefer on each."""
    right = _pairs(table.shared.values())
    key, response = _pairs(table.key_sizes), _pairs(table.response_sizes)
    return Counts(right, key, right, response)


def non_coreference(table: Overlaps) -> Counts:
    """BLANC's other half (Luo et al. 2014): pairs that corefer on neither side."""
    matched_in_key = [0] * len(table.key_sizes)
    matched_in_response = [0] * len(table.response_sizes)
    for (k, r), n in table.shared.items():
        matched_in_key[k] += n
        matched_in_response[r] += n
    both, key, _, response = pairwise(table)
    either = _pairs(matched_in_key) + _pairs(matched_in_response) - both
    right = _pairs([sum(table.shared.values())]) - either
    key_pairs, response_pairs = _pairs([sum(table.key_sizes)]), _pairs([sum(table.response_sizes)])
    return Counts(right, key_pairs - key, right, response_pairs - response)


def mention(table: Overlaps) -> Counts:
    matched = sum(table.shared.values())
    return Counts(matched, sum(table.key_sizes), matched, sum(table.response_sizes))


CONLL = ("muc", "bcub", "ceafe")
FROM_OVERLAPS: dict[str, Callable[[Overlaps], Counts]] = {
    metric.__name__: metric
    for metric in (muc, bcub, ceafe, ceafm, lea, pairwise, non_coreference, mention)
}


def count_overlaps(table: Overlaps) -> dict[str, Counts]:
    return {name: metric(table) for name, metric in FROM_OVERLAPS.items()}
