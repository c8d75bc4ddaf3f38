"""Krippendorff's alpha with the MASI distance (Passonneau 2006), for annotators' entities.

A unit is a span. An annotator's value for it is the set of spans in its entity, itself included,
and is missing where that annotator has no mention.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import permutations
from math import fsum
from typing import NamedTuple

Value = frozenset[Hashable]


class Disagreement(NamedTuple):
    """Sums over one document. Values of different documents share nothing, so these add up."""

    # Of the units that at least two annotators marked.
    values: int
    # Distances within units, and likenesses (1 - distance) between all ordered pairs of values.
    observed: float
    alike: float


def masi_likeness(shared: int, size: int, other_size: int) -> float:
    """Jaccard's coefficient, times 1 for equal sets, 2/3 for nested ones and otherwise 1/3."""
    weight = 1 if shared == size == other_size else 2 / 3 if shared in (size, other_size) else 1 / 3
    return weight * shared / (size + other_size - shared)


def disagreement(annotators: Sequence[Iterable[Collection[Hashable]]]) -> Disagreement:
    """Each annotator is the entities of the same document."""
    units: dict[Hashable, list[Value]] = {}
    for entities in annotators:
        for value in map(frozenset, entities):
            for span in value:
                units.setdefault(span, []).append(value)
    paired = [values for values in units.values() if values[1:]]
    counts = Counter(value for values in paired for value in values)
    # Only values that share a span are at all alike, and those are found through that span.
    shared = Counter(
        (one, other) for values in map(set, units.values()) for one in values for other in values
    )
    likeness = {pair: masi_likeness(count, *map(len, pair)) for pair, count in shared.items()}
    observed = (
        (1 - likeness[one, other]) / (len(values) - 1)
        for values in paired
        for one, other in permutations(values, 2)
    )
    alike = (counts[one] * counts[other] * share for (one, other), share in likeness.items())
    return Disagreement(counts.total(), fsum(observed), fsum(alike))


def alpha(documents: Iterable[Disagreement]) -> float | None:
    """None if no span was marked twice. Where all values are one and the same, it is 1."""
    values, observed, alike = map(fsum, zip(*documents, strict=True))
    expected = values**2 - alike
    if not values:
        return None
    return 1 - (values - 1) * observed / expected if expected > 0 else 1.0
