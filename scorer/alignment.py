"""Matching one document's key and response mentions, one to one."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from . import assignment, limits
from .assignment import Weights
from .counts import Overlaps, f1
from .document import Dependency, Document, Entity, Mention, Node
from .settings import Match, Settings


@dataclass(frozen=True)
class Alignment:
    key: Sequence[Entity]
    response: Sequence[Entity]
    # From key mentions to response mentions.
    matches: Mapping[Mention, Mention]
    match: Match
    documents: tuple[Document, Document]
    # Whether some step was too large for one matrix, so that ties may fall differently.
    by_component: bool = False

    def confuses_official_scorer(self) -> bool:
        """Whether zeros are paired across their numbers in a way that it cannot hold.

        It keeps the pairs of both directions in one table by mention, so a number that both files
        use stands for two mentions at once.
        """
        pairs = {identity(k, self.match): identity(r, self.match) for k, r in self.matches.items()}
        back = {response: key for key, response in pairs.items()}
        table = {
            one: other for side in (pairs, back) for one, other in side.items() if one != other
        }
        keys, responses = (
            {identity(mention, self.match) for mention in chain(*side)}
            for side in (self.key, self.response)
        )
        return any(
            (found if (found := table.get(one, one)) in others else None) != partners.get(one)
            for own, others, partners in ((keys, responses, pairs), (responses, keys, back))
            for one in own
        )

    def overlaps(self) -> Overlaps:
        return Overlaps.between(self.key, self.response, self.matches)


def matching_order(mention: Mention) -> tuple[Node, Node, int, tuple[Node, ...]]:
    """The official scorer's order of mentions, which decides ties."""
    nodes = mention.nodes
    return nodes[0], nodes[-1], len(nodes), nodes


def identity(mention: Mention, match: Match) -> Hashable:
    return mention if match == "head" else mention.nodes


def _identities(mentions: Sequence[Mention], match: Match) -> Iterable[Hashable]:
    return mentions if match == "head" else nodes_of(mentions)


def nodes_of(mentions: Iterable[Mention]) -> Iterator[tuple[Node, ...]]:
    return map(attrgetter("nodes"), mentions)


def shared_nodes(
    keys: Iterable[Sequence[Node]], responses: Iterable[Sequence[Node]]
) -> dict[tuple[int, int], int]:
    """How many nodes each overlapping pair shares, by the mentions' indices."""
    covering: dict[Node, list[int]] = {}
    for column, response in enumerate(responses):
        for node in response:
            covering.setdefault(node, []).append(column)
    found = [[covering[node] for node in key if node in covering] for key in keys]
    if sum(map(len, chain.from_iterable(found))) > limits.OVERLAPS:
        raise limits.exceeded("the overlap between key and response mentions", limits.OVERLAPS)
    pairs = ((row, column) for row, lists in enumerate(found) for own in lists for column in own)
    return Counter(pairs)


def _shared_by_head(
    keys: Sequence[Mention], responses: Sequence[Mention]
) -> dict[tuple[int, int], int]:
    """As `shared_nodes`, for the pairs that have one head."""
    headed: dict[Node, list[int]] = {}
    for column, response in enumerate(responses):
        headed.setdefault(response.head, []).append(column)
    return {
        (row, column): len(set(key.nodes).intersection(responses[column].nodes))
        for row, key in enumerate(keys)
        for column in headed.get(key.head, ())
    }


def align(
    key: Sequence[Entity],
    response: Sequence[Entity],
    documents: tuple[Document, Document],
    settings: Settings,
) -> Alignment:
    """`documents` are the key's and the response's, which say where their zeros attach."""
    match = settings.match or "exact"
    if not settings.singletons:
        key = [entity for entity in key if len(entity) > 1]
        response = [entity for entity in response if len(entity) > 1]
    matcher = _Matcher(chain.from_iterable(key), chain.from_iterable(response))
    if settings.zeros == "dependent" and all(document.empty_nodes for document in documents):
        matcher.match_zeros(*documents)
    matcher.match_identical(match)
    if match != "exact":
        matcher.match_overlapping(match)
    return Alignment(key, response, matcher.matches, match, documents, matcher.by_component)


class _Matcher:
    """Each step works on the mentions that the steps before it left."""

    def __init__(self, keys: Iterable[Mention], responses: Iterable[Mention]) -> None:
        self._keys = list(keys)
        self._responses = list(responses)
        self.matches: dict[Mention, Mention] = {}
        self.by_component = False

    def match_zeros(self, key: Document, response: Document) -> None:
        key_deps, response_deps = key.empty_nodes or {}, response.empty_nodes or {}
        keys = sorted((m for m in self._keys if m.head in key_deps), key=matching_order)
        responses = sorted(
            (m for m in self._responses if m.head in response_deps), key=matching_order
        )
        # Only zeros with a parent in common weigh anything.
        attached: dict[tuple[int, Node], list[int]] = {}
        for column, zero in enumerate(responses):
            for parent, _ in response_deps[zero.head]:
                attached.setdefault((key.sentence_of(zero.head), parent), []).append(column)
        weights = {}
        for row, zero in enumerate(keys):
            for parent, _ in key_deps[zero.head]:
                columns = attached.get((key.sentence_of(zero.head), parent), ())
                if len(columns) > limits.MENTIONS_PER_HEAD:
                    what = "the number of zeros on one parent"
                    raise limits.exceeded(what, limits.MENTIONS_PER_HEAD, response.place)
                for column in columns:
                    other = response_deps[responses[column].head]
                    weights[row, column] = _zero_weight(key_deps[zero.head], other)
        self._assign(weights, keys, responses)
        taken = set(self.matches.values())
        self._keys = [mention for mention in self._keys if mention not in self.matches]
        self._responses = [mention for mention in self._responses if mention not in taken]

    def match_identical(self, match: Match) -> None:
        responses = dict(zip(_identities(self._responses, match), self._responses, strict=True))
        left, matches = [], self.matches
        for mention, own in zip(self._keys, _identities(self._keys, match), strict=True):
            if twin := responses.pop(own, None):
                matches[mention] = twin
            else:
                left.append(mention)
        self._keys, self._responses = left, list(responses.values())

    def match_overlapping(self, match: Match) -> None:
        keys = sorted(self._keys, key=matching_order)
        responses = sorted(self._responses, key=matching_order)
        if match == "head":
            shared = _shared_by_head(keys, responses)
        else:
            overlapping = shared_nodes(nodes_of(keys), nodes_of(responses))
            shared = {
                (row, column): count
                for (row, column), count in overlapping.items()
                if count == len(responses[column].nodes)
                and keys[row].head in responses[column].nodes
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
    return 10 * _set_f1(key, response) + _set_f1(*parents)


def _set_f1(key: Collection[Hashable], response: Collection[Hashable]) -> float:
    shared = sum(item in response for item in key)
    return f1(shared / len(key), shared / len(response))
