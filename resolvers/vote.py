"""Keep the links that most of several systems make, as in vote:sieve,arkref,out.conllu."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import mode

from scorer.document import Entity, Node, reading_order

from . import Link, Mention, Resolution

# A voter is the index of a system.
# Where the voters put a mention: a pair of a voter and an entity's number, for each that has it.
_Placements = frozenset[tuple[int, int]]
_Nodes = tuple[Node, ...]
# The versions of one mention, by voter.
_Versions = dict[int, Mention]


@dataclass(frozen=True)
class Options:
    # How many votes a link needs. None means more than half.
    least: int | None = None

    def __post_init__(self) -> None:
        if self.least is not None and self.least < 1:
            raise ValueError("least must be at least 1")


def combine(outputs: Mapping[str, Sequence[Entity]], options: Options) -> Resolution:
    """Link each mention to the earlier one with the most votes, and among those to the nearest.

    A system votes for a link if it has both mentions in one entity. `outputs` holds each
    system's entities by its name.
    """
    least = options.least or len(outputs) // 2 + 1
    placements = _placements(list(outputs.values()))
    mentions = sorted((m for m in placements if len(placements[m]) >= least), key=reading_order)
    # For each voter's entity, its mentions so far. Mentions with the same placements get the same
    # votes, so only the latest of them is kept.
    latest: defaultdict[tuple[int, int], dict[_Placements, Mention]] = defaultdict(dict)
    links = []
    for mention in mentions:
        placed = placements[mention]
        candidates = (other for entity in sorted(placed) for other in latest[entity].values())
        votes = {candidate: placed & placements[candidate] for candidate in candidates}
        best = max(votes, key=lambda m: (len(votes[m]), reading_order(m)), default=None)
        if best and len(votes[best]) >= least:
            links.append(Link(mention, best, "vote", _describe(list(outputs), votes[best])))
        for entity in placed:
            latest[entity][placed] = mention
    return Resolution.from_links(mentions, links)


def _describe(names: Sequence[str], votes: _Placements) -> str:
    voters = [names[voter] for voter, _ in sorted(votes)]
    against = [name for name in names if name not in voters]
    reason = f"{len(voters)} of {len(names)} vote for it: {', '.join(voters)}"
    return f"{reason}; not {', '.join(against)}" if against else reason


def _placements(outputs: Sequence[Sequence[Entity]]) -> dict[Mention, _Placements]:
    """Match up the systems' mentions, and return where each is placed.

    Mentions with the same span or the same head count as one, with the commonest span and head.
    """
    entity_of = [{m: n for n, entity in enumerate(output) for m in entity} for output in outputs]
    heads: defaultdict[_Nodes, list[Node]] = defaultdict(list)
    for mention in chain(*entity_of):
        heads[mention.nodes].append(mention.head)
    by_head: defaultdict[Node, dict[_Nodes, _Versions]] = defaultdict(dict)
    for voter, mentions in enumerate(entity_of):
        for mention in mentions:
            by_head[mode(heads[mention.nodes])].setdefault(mention.nodes, {})[voter] = mention
    placements = {}
    for head, by_span in by_head.items():
        for versions in _merge_spans(by_span):
            mention = Mention(mode(version.nodes for version in versions.values()), head)
            placements[mention] = frozenset((v, entity_of[v][m]) for v, m in versions.items())
    return placements


def _merge_spans(by_span: Mapping[_Nodes, _Versions]) -> list[_Versions]:
    """Merge the spans of one head, unless a voter tells them apart, as with *A* and *A and B*."""
    merged: dict[_Nodes, _Versions] = {}
    for span, versions in sorted(by_span.items(), key=lambda item: -len(item[1])):
        mergeable = [other for other in merged if merged[other].keys().isdisjoint(versions)]
        closest = min(mergeable, key=lambda other: len(set(other) ^ set(span)), default=span)
        merged.setdefault(closest, {}).update(versions)
    return list(merged.values())
