"""A resolver's entry in the cache."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct

from resolvers import Decision, Link, Mention, Quotation, Resolution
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
    quotations: list[tuple[Count, Count, Count | None, Count | None, str, Proportion | None]] = []
    sureness: list[tuple[Count, Proportion]] = []
    bridges: list[tuple[Count, Count, str, str]] = []
    split_antecedents: list[tuple[Count, Count, str, str]] = []
    non_referring: list[Count] = []
    deixis: list[NonEmpty[Count]] = []
    types: list[tuple[Count, str]] = []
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
            self.non_referring,
            *self.deixis,
            *(link[:2] for link in (*self.links, *self.bridges, *self.split_antecedents)),
            (index for index, *_ in self.decisions),
            (index for index, _ in (*rejected, *self.features)),
            (index for index, _ in (*self.scores, *self.sureness, *self.types)),
            (index for row in self.quotations for index in row[2:4] if index is not None),
        )
        if max(indices, default=-1) >= len(self.mentions):
            raise ValueError("a mention is used that is not listed")


def encode_resolution(resolution: Resolution, seconds: float = 0.0) -> CachedResolution:
    """Return the entry for a resolution that took this long."""
    numbers: dict[Mention, int] = {}

    def number(mention: Mention) -> int:
        return numbers.setdefault(mention, len(numbers))

    def encoded(links: Iterable[Link]) -> list[tuple[int, int, str, str]]:
        return [
            (number(m), number(antecedent), rule, str(why)) for m, antecedent, rule, why in links
        ]

    def optional(mention: Mention | None) -> int | None:
        return None if mention is None else number(mention)

    return CachedResolution(
        entities=[list(map(number, entity)) for entity in resolution.entities],
        links=encoded(resolution.links),
        hidden=list(map(number, resolution.hidden)),
        decisions=[
            (number(mention), rule, str(note), [(number(m), str(why)) for m, why in rejected])
            for mention, rule, note, rejected in resolution.decisions
        ],
        features=[(number(m), list(map(str, v))) for m, v in resolution.features.items()],
        scores=[(number(m), float(score)) for m, score in resolution.scores.items()],
        headless=list(map(number, resolution.headless)),
        repairs=list(resolution.repairs),
        quotations=[
            (start, end, optional(by), optional(to), str(why), None if p is None else float(p))
            for start, end, by, to, why, p in resolution.quotations
        ],
        sureness=[(number(m), float(value)) for m, value in resolution.sureness.items()],
        bridges=encoded(resolution.bridges),
        split_antecedents=encoded(resolution.split_antecedents),
        non_referring=list(map(number, resolution.non_referring)),
        deixis=[list(map(number, entity)) for entity in resolution.deixis],
        types=[(number(m), kind) for m, kind in resolution.types.items()],
        # Last, when every mention has its number.
        mentions=[(list(map(int, nodes)), int(head)) for nodes, head in numbers],
        seconds=seconds,
    )


def decode_resolution(entry: CachedResolution) -> Resolution:
    """The inverse of `encode_resolution`."""
    mentions = [Mention(tuple(nodes), head) for nodes, head in entry.mentions]

    def decoded(links: Iterable[tuple[int, int, str, str]]) -> list[Link]:
        return [Link(mentions[i], mentions[j], rule, why) for i, j, rule, why in links]

    def optional(index: int | None) -> Mention | None:
        return None if index is None else mentions[index]

    return Resolution(
        [[mentions[i] for i in entity] for entity in entry.entities],
        decoded(entry.links),
        {mentions[i] for i in entry.hidden},
        [
            Decision(mentions[i], rule, note, [(mentions[j], why) for j, why in rejected])
            for i, rule, note, rejected in entry.decisions
        ],
        {mentions[i]: features for i, features in entry.features},
        {mentions[i]: score for i, score in entry.scores},
        {mentions[i] for i in entry.headless},
        entry.repairs,
        quotations=[
            Quotation(start, end, optional(by), optional(to), why, probability)
            for start, end, by, to, why, probability in entry.quotations
        ],
        sureness={mentions[i]: value for i, value in entry.sureness},
        bridges=decoded(entry.bridges),
        split_antecedents=decoded(entry.split_antecedents),
        non_referring={mentions[i] for i in entry.non_referring},
        deixis=[[mentions[i] for i in entity] for entity in entry.deixis],
        types={mentions[i]: kind for i, kind in entry.types},
    )
