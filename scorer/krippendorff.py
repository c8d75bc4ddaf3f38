"""Krippendorff's alpha with the MASI distance (Passonneau 2006), for annotators' entities.

A unit is a span. An annotator's value for it is the set of spans in its entity, itself included,
and is missing where that annotator has no mention.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import permutations, product
from math import fsum
from typing import NamedTuple

Value = frozenset[Hashable]


class Disagreement(NamedTuple):
    """One document's sums, which can be added up because documents share no spans."""

    # The number of values in the units that at least two annotators marked.
    values: int
    # The sum of distances within units.
    observed: float
    # The sum of similarities, 1 - distance, over all ordered pairs of values.
    similarity: float


def masi_similarity(shared: int, size: int, other_size: int) -> float:
    """Jaccard's coefficient, times 1 for equal sets, 2/3 for nested ones and otherwise 1/3."""
    weight = 1 if shared == size == other_size else 2 / 3 if shared in (size, other_size) else 1 / 3
    return weight * shared / (size + other_size - shared)


def disagreement(annotators: Sequence[Iterable[Collection[Hashable]]]) -> Disagreement:
    """Compute one document's sums from each annotator's entities."""
    units: dict[Hashable, list[Value]] = {}
    for entities in annotators:
        for value in map(frozenset, entities):
            for span in value:
                units.setdefault(span, []).append(value)
    paired = [values for values in units.values() if len(values) > 1]
    counts = Counter(value for values in paired for value in values)
    # Only values that share a span have any similarity, so other pairs need not be visited.
    shared = Counter(pair for values in units.values() for pair in product(set(values), repeat=2))
    masi = {pair: masi_similarity(count, *map(len, pair)) for pair, count in shared.items()}
    observed = (
        (1 - masi[a, b]) / (len(values) - 1)
        for values in paired
        for a, b in permutations(values, 2)
    )
    similar = (counts[a] * counts[b] * share for (a, b), share in masi.items())
    return Disagreement(counts.total(), fsum(observed), fsum(similar))


def alpha(documents: Iterable[Disagreement]) -> float | None:
    """Return alpha: 1 if all values are the same, and None if no span was marked twice."""
    values, observed, similarity = map(fsum, zip(*documents, strict=True))
    expected = values**2 - similarity
    if not values:
        return None
    return 1 - (values - 1) * observed / expected if expected > 0 else 1.0
