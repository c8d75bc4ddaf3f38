"""The metrics for entities that have split antecedents (Paun et al. 2023).

Such an entity has one element more than it has mentions: the set of its members. Each metric first
scores the key's sets against the response's, as if their members were the entities of a small
document, and pairs them. A pair of sets then counts as a fraction of a shared mention.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from math import fsum
from typing import NamedTuple, TypeAlias

from ..alignment import Alignment
from ..assignment import LARGEST_MATRIX, Weights, best_total, match_by_component, match_whole
from ..counts import Counts, Overlaps, f1
from ..links import Nodes
from . import overlap

# The indices of a key entity and a response entity.
_Pair: TypeAlias = tuple[int, int]


class SetOverlaps(NamedTuple):
    """The overlaps of entities, and those of their members."""

    # The sizes include the sets. What is shared does not.
    entities: Overlaps
    # The entities that have a set, in the key and in the response.
    key_groups: list[int]
    response_groups: list[int]
    # For each two sets whose members share a mention, by their indices in those two lists.
    members: Mapping[_Pair, Overlaps]


class _Fraction(NamedTuple):
    """How well two paired sets agree."""

    recall: float
    precision: float


def set_overlaps(alignment: Alignment, overlaps: Overlaps) -> SetOverlaps:
    """Add the sets of members to an alignment's `overlaps`."""
    key, response = alignment.members
    counterparts: dict[Nodes, Nodes] = {
        # A member may be non-referring, and is then in no entity that was matched.
        **{a.nodes: a.nodes for document in alignment.documents for a in document.non_referring},
        **{mention.nodes: match.nodes for mention, match in alignment.matches.items()},
    }
    places = defaultdict(list)
    for column, members in enumerate(response.values()):
        for r, member in enumerate(members):
            for mention in member:
                places[mention.nodes].append((column, r))
    shared: dict[_Pair, Counter[_Pair]] = defaultdict(Counter)
    for row, members in enumerate(key.values()):
        for k, member in enumerate(members):
            for mention in member:
                for column, r in places.get(counterparts.get(mention.nodes, ()), ()):
                    shared[row, column][k, r] += 1
    key_sizes, response_sizes = (
        [list(map(len, members)) for members in side.values()] for side in (key, response)
    )
    entities = overlaps._replace(
        key_sizes=[size + (k in key) for k, size in enumerate(overlaps.key_sizes)],
        response_sizes=[size + (r in response) for r, size in enumerate(overlaps.response_sizes)],
    )
    between = {(i, j): Overlaps(key_sizes[i], response_sizes[j], n) for (i, j), n in shared.items()}
    return SetOverlaps(entities, list(key), list(response), between)


def _paired(sets: SetOverlaps, metric: Callable[[Overlaps], Counts]) -> dict[_Pair, _Fraction]:
    """Pair the sets one to one, for the highest sum of F1. Return them by their entities."""
    fractions = {}
    for pair, members in sets.members.items():
        found, in_key, right, in_response = metric(members)
        if found:
            fractions[pair] = _Fraction(found / in_key, right / in_response)
    weights = {pair: f1(*fraction) for pair, fraction in fractions.items()}
    rows, columns = len(sets.key_groups), len(sets.response_groups)
    fits = rows * columns <= LARGEST_MATRIX
    pairs = match_whole(weights, rows, columns) if fits else match_by_component(weights)
    return {(sets.key_groups[i], sets.response_groups[j]): fractions[i, j] for i, j in pairs}


def _plus(counts: Counts, gains: list[tuple[float, float]]) -> Counts:
    """Add to the numerators of recall and precision."""
    return counts._replace(
        recall_numerator=counts.recall_numerator + fsum(recall for recall, _ in gains),
        precision_numerator=counts.precision_numerator + fsum(precision for _, precision in gains),
    )


def _muc_of_members(members: Overlaps) -> Counts:
    """MUC in which a singleton is one link, which is right if it is a singleton on both sides."""
    key, response, shared = members
    links, in_key, _, in_response = overlap.muc(members)
    links += sum(key[k] == response[r] == 1 for k, r in shared)
    return Counts(links, in_key + key.count(1), links, in_response + response.count(1))


def muc(sets: SetOverlaps) -> Counts:
    """A pair of sets is that fraction of a link, if their entities also share a mention."""
    paired, shared = _paired(sets, _muc_of_members), sets.entities.shared
    return _plus(overlap.muc(sets.entities), [paired[pair] for pair in paired if pair in shared])


def bcub(sets: SetOverlaps) -> Counts:
    """The fraction f is added to the overlap n before that is squared, which adds f (2n + f)."""
    key, response, shared = sets.entities
    gains = []
    for (k, r), (recall, precision) in _paired(sets, overlap.bcub).items():
        twice = 2 * shared.get((k, r), 0)
        gains += [
            (recall * (twice + recall) / key[k], precision * (twice + precision) / response[r])
        ]
    return _plus(overlap.bcub(sets.entities), gains)


def lea(sets: SetOverlaps) -> Counts:
    """The fraction is the weight of the set's link to each shared mention."""
    key, response, shared = sets.entities
    gains = []
    for (k, r), (recall, precision) in _paired(sets, overlap.lea).items():
        twice = 2 * shared.get((k, r), 0)
        gains += [(recall * twice / (key[k] - 1), precision * twice / (response[r] - 1))]
    return _plus(overlap.lea(sets.entities), gains)


def _shared_with_sets(sets: SetOverlaps, metric: Callable[[Overlaps], Counts]) -> Weights:
    shared: dict[_Pair, float] = dict(sets.entities.shared)
    for pair, fraction in _paired(sets, metric).items():
        shared[pair] = shared.get(pair, 0) + f1(*fraction)
    return shared


def ceafe(sets: SetOverlaps) -> Counts:
    """The F1 of a pair of sets is added to their entities' overlap."""
    key, response, _ = sets.entities
    shared = _shared_with_sets(sets, overlap.ceafe)
    best = best_total({(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in shared.items()})
    return Counts(best, len(key), best, len(response))


def ceafm(sets: SetOverlaps) -> Counts:
    """The F1 of a pair of sets is added to their entities' overlap."""
    key, response, _ = sets.entities
    best = best_total(_shared_with_sets(sets, overlap.ceafm))
    return Counts(best, sum(key), best, sum(response))
