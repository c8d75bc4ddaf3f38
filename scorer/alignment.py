"""Match one document's key and response mentions, one to one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter

from . import assignment, limits
from .assignment import Weights
from .counts import Overlaps, f1
from .document import Dependency, Document, Entity, Mention, Node
from .links import Nodes, bridges_of, with_members
from .settings import Match, Settings

# In the official scorer, matching dependencies count ten times as much as matching parents.
_RELATION_WEIGHT = 10


@dataclass(frozen=True)
class Alignment:
    """The entities that are scored in one document, and which of their mentions match."""

    key: Sequence[Entity]
    response: Sequence[Entity]
    # From key mentions to response mentions.
    matches: Mapping[Mention, Mention]
    match: Match
    # The key's document and the response's, for metrics that need more than the entities.
    documents: tuple[Document, Document]
    # True if a step was too large for one matrix. Ties may then differ from the official scorer's.
    by_component: bool = False
    # If split antecedents are scored: each side's entities that have members, by their indices.
    members: tuple[Mapping[int, Sequence[Entity]], Mapping[int, Sequence[Entity]]] = ({}, {})

    @cached_property
    def bridges(self) -> tuple[Mapping[Nodes, Nodes], Mapping[Nodes, Nodes]]:
        """The antecedent of each bridging anaphor, in the key and in the response."""
        key, response = self.documents
        in_key = bridges_of(key)
        return in_key, in_key if response is key else bridges_of(response)

    def confuses_official_scorer(self) -> bool:
        """Tell whether the official scorer would lose track of some of these matches.

        It keeps the matches of both directions in one table. If zeros are matched to zeros with
        other numbers, a number that both files use then stands for two mentions at once.
        """
        pairs = {identity(k, self.match): identity(r, self.match) for k, r in self.matches.items()}
        back = {r: k for k, r in pairs.items()}
        table = {a: b for direction in (pairs, back) for a, b in direction.items() if a != b}
        keys = {identity(mention, self.match) for mention in chain(*self.key)}
        responses = {identity(mention, self.match) for mention in chain(*self.response)}
        return any(
            (entry if (entry := table.get(m, m)) in others else None) != matches.get(m)
            for side, others, matches in ((keys, responses, pairs), (responses, keys, back))
            for m in side
        )

    def overlaps(self) -> Overlaps:
        """Count the mentions that each key and response entity share."""
        return Overlaps.between(self.key, self.response, self.matches)


def matching_order(mention: Mention) -> tuple[Node, Node, int, tuple[Node, ...]]:
    """Sort key for the official scorer's order of mentions, which decides ties."""
    nodes = mention.nodes
    return nodes[0], nodes[-1], len(nodes), nodes


def identity(mention: Mention, match: Match) -> Hashable:
    """Return what two mentions must share to be identical: nodes, and perhaps the head."""
    return mention if match == "head" else mention.nodes


def nodes_of(mentions: Iterable[Mention]) -> Iterator[tuple[Node, ...]]:
    """Yield each mention's nodes."""
    return map(attrgetter("nodes"), mentions)


def shared_nodes(
    keys: Iterable[Sequence[Node]], responses: Iterable[Sequence[Node]]
) -> dict[tuple[int, int], int]:
    """Count the nodes that each overlapping pair shares, by the two mentions' indices."""
    covering = defaultdict(list)
    for column, response in enumerate(responses):
        for node in response:
            covering[node].append(column)
    # For each key mention and each of its nodes, the response mentions that cover the node.
    hits = [[covering[node] for node in key if node in covering] for key in keys]
    if sum(map(len, chain.from_iterable(hits))) > limits.OVERLAPS:
        raise limits.exceeded("the overlap between key and response mentions", limits.OVERLAPS)
    return Counter((row, column) for row, lists in enumerate(hits) for column in chain(*lists))


def _shared_by_head(keys: Sequence[Mention], responses: Sequence[Mention]) -> Weights:
    """Count the nodes that each pair with the same head shares."""
    by_head = defaultdict(list)
    for column, response in enumerate(responses):
        by_head[response.head].append(column)
    return {
        (row, column): len(set(key.nodes).intersection(responses[column].nodes))
        for row, key in enumerate(keys)
        for column in by_head.get(key.head, ())
    }


def align(
    key: Sequence[Entity],
    response: Sequence[Entity],
    documents: tuple[Document, Document],
    settings: Settings,
) -> Alignment:
    """Match zeros, then identical mentions, then overlapping ones, as the official scorer does."""
    match = settings.match or "exact"
    key_members: Mapping[int, Sequence[Entity]] = {}
    response_members: Mapping[int, Sequence[Entity]] = {}
    if settings.split_antecedents:
        sides = with_members(key, documents[0]), with_members(response, documents[1])
        (key, key_members), (response, response_members) = (
            side if settings.singletons else side.without_singletons() for side in sides
        )
    elif not settings.singletons:
        key = [entity for entity in key if len(entity) > 1]
        response = [entity for entity in response if len(entity) > 1]
    matcher = _Matcher(chain.from_iterable(key), chain.from_iterable(response))
    if settings.zeros == "dependent" and all(document.empty_nodes for document in documents):
        matcher.match_zeros(*documents)
    matcher.match_identical(match)
    if match != "exact":
        matcher.match_overlapping(match, documents[0])
    members = key_members, response_members
    return Alignment(
        key, response, matcher.matches, match, documents, matcher.by_component, members
    )


class _Matcher:
    """Matches mentions in steps. Each step works on the mentions that are still unmatched."""

    def __init__(self, keys: Iterable[Mention], responses: Iterable[Mention]) -> None:
        self._keys, self._responses = list(keys), list(responses)
        self.matches: dict[Mention, Mention] = {}
        self.by_component = False

    def match_zeros(self, key: Document, response: Document) -> None:
        """Match zeros in the same sentence by the overlap of their dependencies."""
        key_deps, response_deps = key.empty_nodes or {}, response.empty_nodes or {}
        keys = sorted((m for m in self._keys if m.head in key_deps), key=matching_order)
        zeros = sorted((m for m in self._responses if m.head in response_deps), key=matching_order)
        # A pair needs a parent in common to have any weight, so index the response by parent.
        attached = defaultdict(list)
        for column, zero in enumerate(zeros):
            for parent, _ in response_deps[zero.head]:
                attached[key.sentence_of(zero.head), parent].append(column)
        weights = {}
        for row, zero in enumerate(keys):
            for parent, _ in key_deps[zero.head]:
                columns = attached[key.sentence_of(zero.head), parent]
                if len(columns) > limits.MENTIONS_PER_HEAD:
                    what = "the number of zeros on one parent"
                    raise limits.exceeded(what, limits.MENTIONS_PER_HEAD, response.place)
                for column in columns:
                    candidate = response_deps[zeros[column].head]
                    weights[row, column] = _zero_weight(key_deps[zero.head], candidate)
        self._assign(weights, keys, zeros)
        taken = set(self.matches.values())
        self._keys = [mention for mention in self._keys if mention not in self.matches]
        self._responses = [mention for mention in self._responses if mention not in taken]

    def match_identical(self, match: Match) -> None:
        """Match the mentions that are the same on both sides."""
        responses = {identity(mention, match): mention for mention in self._responses}
        unmatched = []
        for mention in self._keys:
            if identical := responses.pop(identity(mention, match), None):
                self.matches[mention] = identical
            else:
                unmatched.append(mention)
        self._keys, self._responses = unmatched, list(responses.values())

    def match_overlapping(self, match: Match, key: Document) -> None:
        """Match by head or partially, preferring pairs that cover more of the key's mention."""
        keys = sorted(self._keys, key=matching_order)
        responses = sorted(self._responses, key=matching_order)
        if match == "head":
            shared = _shared_by_head(keys, responses)
        else:
            minimal = {a.nodes: a.minimal for a in key.annotations if a.minimal}
            needed = [set(minimal.get(mention.nodes, [mention.head])) for mention in keys]
            overlapping = shared_nodes(nodes_of(keys), nodes_of(responses))
            shared = {
                (row, column): count
                for (row, column), count in overlapping.items()
                if count == len(responses[column].nodes)
                and needed[row].issubset(responses[column].nodes)
            }
        weights = {pair: count / len(keys[pair[0]].nodes) for pair, count in shared.items()}
        self._assign(weights, keys, responses)

    def _assign(self, weights: Weights, keys: list[Mention], responses: list[Mention]) -> None:
        if len(keys) * len(responses) <= assignment.LARGEST_MATRIX:
            pairs = assignment.match_whole(weights, len(keys), len(responses))
        else:
            pairs = assignment.match_by_component(weights)
            self.by_component = True
        self.matches.update((keys[row], responses[column]) for row, column in pairs)


def _zero_weight(key: frozenset[Dependency], response: frozenset[Dependency]) -> float:
    parents = {parent for parent, _ in key}, {parent for parent, _ in response}
    return _RELATION_WEIGHT * _set_f1(key, response) + _set_f1(*parents)


def _set_f1(key: Collection[Hashable], response: Collection[Hashable]) -> float:
    shared = sum(item in response for item in key)
    return f1(shared / len(key), shared / len(response))
