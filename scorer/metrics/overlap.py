"""The metrics that need only the overlaps between key entities K and response entities R.

Each docstring gives recall. Precision is the same with the two sides swapped.
"""

from collections.abc import Collection
from math import fsum

from ..assignment import best_total
from ..counts import Counts, Overlaps


def _pairs(sizes: Collection[int]) -> int:
    """Return the number of pairs within groups of these sizes."""
    return (sum([size * size for size in sizes]) - sum(sizes)) // 2


def muc(overlaps: Overlaps) -> Counts:
    """Vilain et al. 1995: Σ (|K| - partitions of K) / Σ (|K| - 1)."""
    links = sum(overlaps.shared.values()) - len(overlaps.shared)
    key, response = overlaps.key_sizes, overlaps.response_sizes
    return Counts(links, sum(key) - len(key), links, sum(response) - len(response))


def bcub(overlaps: Overlaps) -> Counts:
    """Bagga and Baldwin 1998: Σ |K ∩ R|² / |K|, over Σ |K|."""
    key, response, shared = overlaps
    recall = fsum([n * n / key[k] for (k, _), n in shared.items()])
    precision = fsum([n * n / response[r] for (_, r), n in shared.items()])
    return Counts(recall, sum(key), precision, sum(response))


def ceafe(overlaps: Overlaps) -> Counts:
    """Luo 2005: the best one-to-one Σ 2 |K ∩ R| / (|K| + |R|), over the number of entities."""
    key, response, shared = overlaps
    best = best_total({(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in shared.items()})
    return Counts(best, len(key), best, len(response))


def ceafm(overlaps: Overlaps) -> Counts:
    """Luo 2005: the best one-to-one Σ |K ∩ R|, over the number of mentions."""
    best = best_total(overlaps.shared)
    return Counts(best, sum(overlaps.key_sizes), best, sum(overlaps.response_sizes))


def lea(overlaps: Overlaps) -> Counts:
    """Moosavi and Strube 2016: Σ |K| · links(K ∩ R) / links(K), over Σ |K|."""
    key, response, shared = overlaps
    singletons = sum(key[k] == response[r] == 1 for k, r in shared)
    linked = [(key[k], response[r], n * (n - 1)) for (k, r), n in shared.items() if n > 1]
    recall = fsum([links / (size - 1) for size, _, links in linked])
    precision = fsum([links / (size - 1) for _, size, links in linked])
    return Counts(recall + singletons, sum(key), precision + singletons, sum(response))


def pairwise(overlaps: Overlaps) -> Counts:
    """Pairs of mentions that corefer on both sides, over those that corefer in the key."""
    right = _pairs(overlaps.shared.values())
    key, response = _pairs(overlaps.key_sizes), _pairs(overlaps.response_sizes)
    return Counts(right, key, right, response)


def non_coreference(overlaps: Overlaps) -> Counts:
    """BLANC's other half (Luo et al. 2014): pairs that corefer on neither side."""
    matched_in_key = [0] * len(overlaps.key_sizes)
    matched_in_response = [0] * len(overlaps.response_sizes)
    for (k, r), n in overlaps.shared.items():
        matched_in_key[k] += n
        matched_in_response[r] += n
    both, key, _, response = pairwise(overlaps)
    either = _pairs(matched_in_key) + _pairs(matched_in_response) - both
    right = _pairs([sum(overlaps.shared.values())]) - either
    key_pairs = _pairs([sum(overlaps.key_sizes)])
    response_pairs = _pairs([sum(overlaps.response_sizes)])
    return Counts(right, key_pairs - key, right, response_pairs - response)


def mention(overlaps: Overlaps) -> Counts:
    """Matched mentions, whatever their entities, over Σ |K|."""
    matched = sum(overlaps.shared.values())
    return Counts(matched, sum(overlaps.key_sizes), matched, sum(overlaps.response_sizes))
