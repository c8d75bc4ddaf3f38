"""The error types of Kummerfeld and Klein 2013, and a response with some of them repaired."""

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
# A key entity's and a response entity's numbers. The mentions that they share are a part of each.
_Cell = tuple[int, int]


class Error(NamedTuple):
    type: str
    # The mention at fault, or the first of a group of them.
    mention: Mention
    # The response's wrong span, or a mention that the first should or should not go with.
    other: Mention | None = None


class Placed(NamedTuple):
    """A mention of a repaired response, with the key mention that it matches."""

    mention: Mention
    match: Mention | None


class ErrorAnalysis:
    def __init__(self, alignment: Alignment, singletons: bool, has_heads: bool = True) -> None:
        self._key = [sorted(entity, key=reading_order) for entity in alignment.key]
        self._response = [sorted(entity, key=reading_order) for entity in alignment.response]
        self._singletons = singletons
        self._near = _near_misses(alignment, has_heads)
        self._found = {**alignment.matches, **self._near}
        self._used = set(self._found.values())
        owner = {mention: r for r, entity in enumerate(self._response) for mention in entity}
        self._parts: dict[_Cell, list[Mention]] = {}
        for k, entity in enumerate(self._key):
            for mention in entity:
                if mention in self._found:
                    self._parts.setdefault((k, owner[self._found[mention]]), []).append(mention)
        # An entity's main part is its largest, then its earliest. Each other part is an error.
        self._main_of_key: dict[int, _Cell] = {}
        self._main_of_response: dict[int, _Cell] = {}
        for cell, _ in sorted(self._parts.items(), key=lambda item: (-len(item[1]), item[1][0])):
            self._main_of_key.setdefault(cell[0], cell)
            self._main_of_response.setdefault(cell[1], cell)

    def errors(self) -> Iterator[Error]:
        for mention, found in self._near.items():
            yield Error(WRONG_SPAN, mention, found)
        for entities, mains, paired, whole, single in (
            (self._key, self._main_of_key, self._found, MISSING_ENTITY, MISSING_MENTION),
            (self._response, self._main_of_response, self._used, EXTRA_ENTITY, EXTRA_MENTION),
        ):
            for number, entity in enumerate(entities):
                if number in mains:
                    partner = self._parts[mains[number]][0]
                    yield from (Error(single, m, partner) for m in entity if m not in paired)
                else:
                    yield Error(whole, *entity[:2])
        for cell, part in self._parts.items():
            if (main := self._main_of_key[cell[0]]) != cell:
                yield Error(DIVIDED_ENTITY, part[0], self._parts[main][0])
            if (main := self._main_of_response[cell[1]]) != cell:
                yield Error(CONFLATED_ENTITIES, part[0], self._parts[main][0])

    def repaired(self, types: Collection[str]) -> list[list[Placed]]:
        """The response's entities once every error of these types is undone."""
        entities: dict[Hashable, list[Placed]] = {}

        def home(cell: _Cell) -> list[Placed]:
            split = CONFLATED_ENTITIES in types and self._main_of_response[cell[1]] != cell
            return entities.setdefault(cell if split else cell[1], [])

        for cell, part in self._parts.items():
            target = home(self._main_of_key[cell[0]] if DIVIDED_ENTITY in types else cell)
            for mention in part:
                if mention not in self._near:
                    target.append(Placed(self._found[mention], mention))
                elif WRONG_SPAN in types:
                    target.append(Placed(mention, mention))
                else:
                    target.append(Placed(self._found[mention], None))
        for r, entity in enumerate(self._response):
            if (EXTRA_MENTION if r in self._main_of_response else EXTRA_ENTITY) not in types:
                extra = [Placed(mention, None) for mention in entity if mention not in self._used]
                entities.setdefault(r, []).extend(extra)
        for k, entity in enumerate(self._key):
            main = self._main_of_key.get(k)
            if (MISSING_MENTION if main else MISSING_ENTITY) in types:
                target = home(main) if main else entities.setdefault((k, None), [])
                target += [Placed(m, m) for m in entity if m not in self._found]
        smallest = 1 if self._singletons else 2
        return [entity for entity in entities.values() if len(entity) >= smallest]

    def counts_if_repaired(self, types: Collection[str]) -> Mapping[str, Counts]:
        response = self.repaired(types)
        key = [[Placed(mention, mention) for mention in entity] for entity in self._key]
        matches = {Placed(p.match, p.match): p for p in chain(*response) if p.match is not None}
        table = Overlaps.between(key, response, matches)
        return count_overlaps(table, CONLL)


def _near_misses(alignment: Alignment, has_heads: bool) -> dict[Mention, Mention]:
    """Unmatched mentions that hold each other's heads or, without heads, share most words."""
    used = set(alignment.matches.values())
    keys = [m for m in chain(*alignment.key) if m not in alignment.matches]
    responses = [m for m in chain(*alignment.response) if m not in used]
    keys.sort(key=matching_order)
    responses.sort(key=matching_order)
    weights = {}
    for (row, column), shared in shared_nodes(nodes_of(keys), nodes_of(responses)).items():
        key, response = keys[row], responses[column]
        overlap = 2 * shared / (len(key.nodes) + len(response.nodes))
        if (
            key.head in response.nodes and response.head in key.nodes
            if has_heads
            else overlap > 0.5
        ):
            weights[row, column] = overlap
    return {keys[row]: responses[column] for row, column in match_by_component(weights)}
