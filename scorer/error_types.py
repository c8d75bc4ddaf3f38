"""The error types of Kummerfeld and Klein 2013, and the scores that repairing them would give."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from .alignment import Alignment, matching_order, nodes_of, shared_nodes
from .assignment import match_by_component
from .counts import Counts, Overlaps
from .document import Mention, reading_order
from .metrics import CONLL, count_overlaps

ERROR_TYPES = (
    WRONG_SPAN := "wrong span",
    MISSING_MENTION := "missing mention",
    EXTRA_MENTION := "extra mention",
    MISSING_ENTITY := "missing entity",
    EXTRA_ENTITY := "extra entity",
    DIVIDED_ENTITY := "divided entity",
    CONFLATED_ENTITIES := "conflated entities",
)
MEANINGS = {
    WRONG_SPAN: "A mention was found, but with other words than the key's.",
    MISSING_MENTION: "An entity was found, but this mention is not in it.",
    EXTRA_MENTION: "An entity of the key has a mention that the key does not score.",
    MISSING_ENTITY: "No mention of this entity of the key was found and linked.",
    EXTRA_ENTITY: "No mention of this entity is scored in the key.",
    DIVIDED_ENTITY: "One entity of the key is split into several.",
    CONFLATED_ENTITIES: "Several entities of the key are joined into one.",
}
# Without heads, two spans are a near miss if their Dice coefficient is above this.
_MIN_OVERLAP = 0.5
# The indices of a key entity and a response entity. The mentions that they share are a *part*.
_Pair = tuple[int, int]


class Error(NamedTuple):
    """One error of a response."""

    type: str
    # The mention at fault, or the first of a group of them.
    mention: Mention
    # The response's wrong span, or a mention with which `mention` should or should not corefer.
    other: Mention | None = None


class _Repaired(NamedTuple):
    """A mention of a repaired response, with the key mention that it matches."""

    mention: Mention
    match: Mention | None


class ErrorAnalysis:
    """Classifies one document's errors, and repairs any types of them."""

    def __init__(self, alignment: Alignment, singletons: bool, has_heads: bool = True) -> None:
        self._key = [sorted(entity, key=reading_order) for entity in alignment.key]
        self._response = [sorted(entity, key=reading_order) for entity in alignment.response]
        self._singletons = singletons
        self._wrong_spans = _near_misses(alignment, has_heads)
        self._matches = {**alignment.matches, **self._wrong_spans}
        self._matched = set(self._matches.values())
        entity_of = {mention: r for r, entity in enumerate(self._response) for mention in entity}
        self._parts: dict[_Pair, list[Mention]] = {}
        for k, entity in enumerate(self._key):
            for mention in entity:
                if mention in self._matches:
                    pair = k, entity_of[self._matches[mention]]
                    self._parts.setdefault(pair, []).append(mention)
        # An entity's main part is its largest, then its earliest. Each other part is an error.
        self._main_of_key: dict[int, _Pair] = {}
        self._main_of_response: dict[int, _Pair] = {}
        for pair, _ in sorted(self._parts.items(), key=lambda item: (-len(item[1]), item[1][0])):
            self._main_of_key.setdefault(pair[0], pair)
            self._main_of_response.setdefault(pair[1], pair)

    def errors(self) -> Iterator[Error]:
        """Yield every error."""
        for mention, span in self._wrong_spans.items():
            yield Error(WRONG_SPAN, mention, span)
        for entities, main_parts, paired, entity_error, mention_error in (
            (self._key, self._main_of_key, self._matches, MISSING_ENTITY, MISSING_MENTION),
            (self._response, self._main_of_response, self._matched, EXTRA_ENTITY, EXTRA_MENTION),
        ):
            for number, entity in enumerate(entities):
                if number in main_parts:
                    partner = self._parts[main_parts[number]][0]
                    yield from (Error(mention_error, m, partner) for m in entity if m not in paired)
                else:
                    yield Error(entity_error, *entity[:2])
        for pair, part in self._parts.items():
            if (main := self._main_of_key[pair[0]]) != pair:
                yield Error(DIVIDED_ENTITY, part[0], self._parts[main][0])
            if (main := self._main_of_response[pair[1]]) != pair:
                yield Error(CONFLATED_ENTITIES, part[0], self._parts[main][0])

    def repaired(self, types: Collection[str]) -> list[list[_Repaired]]:
        """Return the response's entities with every error of these types repaired."""
        entities: dict[Hashable, list[_Repaired]] = {}

        def entity_for(pair: _Pair) -> list[_Repaired]:
            split = CONFLATED_ENTITIES in types and self._main_of_response[pair[1]] != pair
            return entities.setdefault(pair if split else pair[1], [])

        for pair, part in self._parts.items():
            target = entity_for(self._main_of_key[pair[0]] if DIVIDED_ENTITY in types else pair)
            for mention in part:
                if mention not in self._wrong_spans:
                    target.append(_Repaired(self._matches[mention], mention))
                elif WRONG_SPAN in types:
                    target.append(_Repaired(mention, mention))
                else:
                    target.append(_Repaired(self._matches[mention], None))
        for r, entity in enumerate(self._response):
            if (EXTRA_MENTION if r in self._main_of_response else EXTRA_ENTITY) not in types:
                extra = [_Repaired(m, None) for m in entity if m not in self._matched]
                entities.setdefault(r, []).extend(extra)
        for k, entity in enumerate(self._key):
            main = self._main_of_key.get(k)
            if (MISSING_MENTION if main else MISSING_ENTITY) in types:
                target = entity_for(main) if main else entities.setdefault((k, None), [])
                target += [_Repaired(m, m) for m in entity if m not in self._matches]
        smallest = 1 if self._singletons else 2
        return [entity for entity in entities.values() if len(entity) >= smallest]

    def counts_if_repaired(self, types: Collection[str]) -> Mapping[str, Counts]:
        """Return the counts of CoNLL's metrics with every error of these types repaired."""
        response = self.repaired(types)
        key = [[_Repaired(mention, mention) for mention in entity] for entity in self._key]
        matches = {_Repaired(p.match, p.match): p for p in chain(*response) if p.match is not None}
        return count_overlaps(Overlaps.between(key, response, matches), CONLL)


def _near_misses(alignment: Alignment, has_heads: bool) -> dict[Mention, Mention]:
    """Pair unmatched mentions that hold each other's heads or, without heads, most words."""
    matches, used = alignment.matches, set(alignment.matches.values())
    keys = sorted((m for m in chain(*alignment.key) if m not in matches), key=matching_order)
    responses = sorted((m for m in chain(*alignment.response) if m not in used), key=matching_order)
    weights = {}
    for (row, column), shared in shared_nodes(nodes_of(keys), nodes_of(responses)).items():
        key, response = keys[row], responses[column]
        overlap = 2 * shared / (len(key.nodes) + len(response.nodes))
        share_heads = key.head in response.nodes and response.head in key.nodes
        if share_heads if has_heads else overlap > _MIN_OVERLAP:
            weights[row, column] = overlap
    return {keys[row]: responses[column] for row, column in match_by_component(weights)}
