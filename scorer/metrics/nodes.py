"""The two metrics that look at mentions' nodes, and so need more than the overlap table."""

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
    key_entities = list(_with_zeros(alignment.key))
    anaphoric = {
        mention
        for entity in _with_zeros(alignment.response)
        for mention in entity[1:]
        if is_empty(mention.head)
    }
    outcomes: Counter[str] = Counter()
    for counterpart, outcome in _judge(key_entities, alignment) if key_entities else ():
        outcomes[outcome] += 1
        anaphoric.discard(counterpart)
    linked = outcomes["right"] + outcomes["wrong"]
    right = outcomes["right"]
    return Counts(right, linked + outcomes["missed"], right, linked + len(anaphoric))


def _with_zeros(entities: Sequence[Entity]) -> Iterator[list[Mention]]:
    for entity in entities:
        for mention in entity:
            if mention.head % 1:
                yield sorted(entity, key=matching_order)
                break


def _judge(
    key_entities: list[list[Mention]], alignment: Alignment
) -> Iterator[tuple[Mention | None, str]]:
    entity_of = {mention: at for at, entity in enumerate(alignment.response) for mention in entity}
    identical = {identity(mention, alignment.match): mention for mention in entity_of}
    firsts = {min(entity, key=matching_order) for entity in alignment.response}
    for entity in key_entities:
        reached: set[int] = set()
        for position, mention in enumerate(entity):
            twin = identical.get(identity(mention, alignment.match))
            counterpart = twin or alignment.matches.get(mention)
            if position and is_empty(mention.head):
                if counterpart is None or counterpart in firsts:
                    yield counterpart, "missed"
                else:
                    yield counterpart, "right" if entity_of[counterpart] in reached else "wrong"
            if counterpart is not None:
                reached.add(entity_of[counterpart])
