"""A resolver's entry in the cache."""

from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct

from resolvers import Decision, Link, Mention, Resolution
from scorer.repair.record import Repair
from scorer.schema import Count, NonEmpty, Proportion


class CachedResolution(Struct, kw_only=True):
    """A `Resolution` with indices into `mentions` for mentions, and with text for evidence.

    A field that is added later needs a default, so that older entries are still read.
    """

    entities: list[NonEmpty[Count]]
    links: list[tuple[Count, Count, str, str]]
    hidden: list[Count]
    decisions: list[tuple[Count, str, str, list[tuple[Count, str]]]]
    features: list[tuple[Count, list[str]]]
    scores: list[tuple[Count, Proportion]]
    headless: list[Count]
    repairs: list[Repair] = []
    # Each mention's nodes and head.
    mentions: list[tuple[NonEmpty[Count], Count]]
    # The time that the resolver took.
    seconds: Annotated[float, Meta(ge=0)]

    def __post_init__(self) -> None:
        rejected = [candidate for *_, candidates in self.decisions for candidate in candidates]
        indices = chain(
            *self.entities,
            self.hidden,
            self.headless,
            *(link[:2] for link in self.links),
            (row[0] for row in (*self.decisions, *rejected, *self.features, *self.scores)),
        )
        if max(indices, default=-1) >= len(self.mentions):
            raise ValueError("a mention is used that is not listed")


def encode_resolution(resolution: Resolution, seconds: float = 0.0) -> CachedResolution:
    """Return the entry for a resolution that took this long."""
    numbers: dict[Mention, int] = {}

    def number(mention: Mention) -> int:
        return numbers.setdefault(mention, len(numbers))

    return CachedResolution(
        entities=[list(map(number, entity)) for entity in resolution.entities],
        links=[
            (number(mention), number(antecedent), rule, str(evidence))
            for mention, antecedent, rule, evidence in resolution.links
        ],
        hidden=list(map(number, resolution.hidden)),
        decisions=[
            (number(mention), rule, str(note), [(number(m), str(why)) for m, why in rejected])
            for mention, rule, note, rejected in resolution.decisions
        ],
        features=[(number(m), list(map(str, v))) for m, v in resolution.features.items()],
        scores=[(number(m), float(score)) for m, score in resolution.scores.items()],
        headless=list(map(number, resolution.headless)),
        repairs=list(resolution.repairs),
        # Last, when every mention has its number.
        mentions=[(list(map(int, nodes)), int(head)) for nodes, head in numbers],
        seconds=seconds,
    )


def decode_resolution(entry: CachedResolution) -> Resolution:
    """The inverse of `encode_resolution`."""
    mentions = [Mention(tuple(nodes), head) for nodes, head in entry.mentions]
    return Resolution(
        [[mentions[i] for i in entity] for entity in entry.entities],
        [Link(mentions[i], mentions[j], rule, why) for i, j, rule, why in entry.links],
        {mentions[i] for i in entry.hidden},
        [
            Decision(mentions[i], rule, note, [(mentions[j], why) for j, why in rejected])
            for i, rule, note, rejected in entry.decisions
        ],
        {mentions[i]: features for i, features in entry.features},
        {mentions[i]: score for i, score in entry.scores},
        {mentions[i] for i in entry.headless},
        entry.repairs,
    )
