"""The links that most of several systems make, as in vote:sieve,arkref,out.conllu."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from scorer.document import Entity, Node, reading_order

from . import Link, Mention, Resolution

# For each voter, the number of its entity that holds a mention, or None.
_Votes = tuple[int | None, ...]


@dataclass(frozen=True)
class Options:
    # How many votes a link needs. None is more than half.
    least: int | None = None

    def __post_init__(self) -> None:
        if self.least is not None and self.least < 1:
            raise ValueError("least must be at least 1")


def combine(ballots: Mapping[str, Sequence[Entity]], options: Options) -> Resolution:
    """A system votes for a link if it has both mentions in one entity.

    A mention is linked to the earlier one with most votes, and among those to the nearest.
    """
    least = options.least or len(ballots) // 2 + 1
    votes = _votes(list(ballots.values()))
    mentions = sorted(
        (m for m in votes if len(_shared(votes[m], votes[m])) >= least), key=reading_order
    )
    # By voter and entity, the last mention of each kind. Those of one kind have the same votes.
    latest: dict[tuple[int, int | None], dict[_Votes, Mention]] = {}
    links = []
    for mention in mentions:
        own = votes[mention]
        entities = [latest.setdefault((voter, own[voter]), {}) for voter in _shared(own, own)]
        candidates = {one: _shared(own, kind) for kinds in entities for kind, one in kinds.items()}
        best = max(candidates, key=lambda m: (len(candidates[m]), reading_order(m)), default=None)
        if best and len(candidates[best]) >= least:
            links.append(Link(mention, best, "vote", _tally(list(ballots), candidates[best])))
        for kinds in entities:
            kinds[own] = mention
    return Resolution.from_links(mentions, links)


def _shared(one: _Votes, other: _Votes) -> list[int]:
    return [voter for voter, own in enumerate(one) if own is not None and own == other[voter]]


def _tally(names: Sequence[str], voters: Sequence[int]) -> str:
    against = [name for at, name in enumerate(names) if at not in voters]
    said = f"{len(voters)} of {len(names)} vote for it: {', '.join(names[at] for at in voters)}"
    return said + f"; not {', '.join(against)}" * bool(against)


def _votes(ballots: Sequence[Sequence[Entity]]) -> dict[Mention, _Votes]:
    """Mentions with one span or one head count as one, with the commonest span and head."""
    owners = [{m: at for at, entity in enumerate(own) for m in entity} for own in ballots]
    heads: dict[tuple[Node, ...], Counter[Node]] = {}
    for mention in (m for own in owners for m in own):
        heads.setdefault(mention.nodes, Counter())[mention.head] += 1
    by_head: dict[Node, list[tuple[int, Mention]]] = {}
    for voter, mention in ((voter, m) for voter, own in enumerate(owners) for m in own):
        by_head.setdefault(heads[mention.nodes].most_common(1)[0][0], []).append((voter, mention))
    votes = {}
    for head, found in by_head.items():
        for group in _groups(found):
            ((nodes, _),) = Counter(mention.nodes for mention in group.values()).most_common(1)
            each = (
                own[group[voter]] if voter in group else None for voter, own in enumerate(owners)
            )
            votes[Mention(nodes, head)] = tuple(each)
    return votes


def _groups(found: Iterable[tuple[int, Mention]]) -> list[dict[int, Mention]]:
    """Of one head, by voter. Spans that a voter tells apart, as *A* and *A and B*, stay so."""
    by_span: dict[tuple[Node, ...], dict[int, Mention]] = {}
    for voter, mention in found:
        by_span.setdefault(mention.nodes, {})[voter] = mention
    groups: dict[tuple[Node, ...], dict[int, Mention]] = {}
    for span, own in sorted(by_span.items(), key=lambda item: -len(item[1])):
        free = [other for other, group in groups.items() if group.keys().isdisjoint(own)]
        nearest = min(free, key=lambda other: len(set(other) ^ set(span)), default=span)
        groups.setdefault(nearest, {}).update(own)
    return list(groups.values())
