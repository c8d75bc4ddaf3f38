"""The two metrics that need the mentions' nodes as well as the overlaps of entities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from ..alignment import Alignment, identity, matching_order, nodes_of, shared_nodes
from ..assignment import best_total
from ..counts import Counts
from ..document import Entity, Mention, is_empty


def mor(alignment: Alignment) -> Counts:
    """Mention overlap ratio: the most nodes that a one-to-one matching of mentions can share."""
    key = set(nodes_of(chain.from_iterable(alignment.key)))
    response = set(nodes_of(chain.from_iterable(alignment.response)))
    # Pairing equal spans first loses nothing: |A ∩ K| + |A ∩ R| ≤ |A| + |K ∩ R|.
    keys, responses = key - response, response - key
    key_length = sum(map(len, key))
    shared = key_length - sum(map(len, keys)) + best_total(shared_nodes(keys, responses))
    return Counts(shared, key_length, shared, sum(map(len, response)))


def zero(alignment: Alignment) -> Counts:
    """Anaphoric zeros whose counterpart is in an entity with one of their antecedents."""
    if not any(document.empty_nodes for document in alignment.documents):
        return Counts(0, 0, 0, 0)
    outcomes = list(_outcomes(alignment))
    totals = Counter(outcome for _, outcome in outcomes)
    anaphors = chain.from_iterable(entity[1:] for entity in _with_zeros(alignment.response))
    spurious = {m for m in anaphors if is_empty(m.head)} - {match for match, _ in outcomes}
    right, linked = totals["right"], totals["right"] + totals["wrong"]
    return Counts(right, linked + totals["missed"], right, linked + len(spurious))


def _with_zeros(entities: Sequence[Entity]) -> list[list[Mention]]:
    """Return the entities that have a zero, each sorted."""
    with_zeros = (entity for entity in entities if any(is_empty(m.head) for m in entity))
    return [sorted(entity, key=matching_order) for entity in with_zeros]


def _outcomes(alignment: Alignment) -> Iterator[tuple[Mention | None, str]]:
    """Yield each anaphoric key zero's counterpart, and whether it is right, wrong or missed."""
    entity_of = {mention: r for r, entity in enumerate(alignment.response) for mention in entity}
    identical = {identity(mention, alignment.match): mention for mention in entity_of}
    firsts = {min(entity, key=matching_order) for entity in alignment.response}
    for entity in _with_zeros(alignment.key):
        # The response entities that hold a counterpart of an earlier mention of this entity.
        reached: set[int] = set()
        for position, mention in enumerate(entity):
            same = identical.get(identity(mention, alignment.match))
            counterpart = same or alignment.matches.get(mention)
            if position and is_empty(mention.head):
                if counterpart is None or counterpart in firsts:
                    yield counterpart, "missed"
                else:
                    yield counterpart, "right" if entity_of[counterpart] in reached else "wrong"
            if counterpart is not None:
                reached.add(entity_of[counterpart])
