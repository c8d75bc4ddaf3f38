"""Running resolvers on one document, and turning what they return into the scorer's entities."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter

from resolvers import Link, Resolution
from resolvers._discovery import blamed_on
from resolvers.english.detection import Detection, MentionOptions, detect
from scorer import Document, Mention
from scorer.document import Annotation, Entity, reading_order
from scorer.pairing import take_in_empty_nodes

from . import blindness
from .systems import Resolver


@dataclass(frozen=True)
class Output:
    """One system's answer for one document."""

    system: str
    # The document with the system's annotations in place of its own.
    response: Document
    resolution: Resolution | None = None
    # From each of the resolver's mentions that is output to that mention in the response.
    written: Mapping[Mention, Mention] = field(default_factory=dict)
    seconds: float | None = None

    @cached_property
    def entities(self) -> Sequence[Entity]:
        """A resolver's entities as they are output, in text order, with its own mentions."""
        entities: dict[str, list[Mention]] = {}
        own = {written.nodes: mention for mention, written in self.written.items()}
        for entity, nodes, head, _ in self.response.annotations:
            mention = own.get(nodes) or Mention(nodes, nodes[0] if head is None else head)
            entities.setdefault(entity, []).append(mention)
        return [tuple(entity) for entity in entities.values()]

    @cached_property
    def every_link(self) -> Sequence[Link]:
        """A link to a mention that is not output is followed on to one that is."""
        given = list(self.resolution.links) if self.resolution else []
        first = {link.mention: link for link in reversed(given)}
        links = []
        for link in given:
            seen = {link.mention}
            while (to := link.antecedent) not in self.written and to in first and to not in seen:
                seen.add(to)
                link = link._replace(antecedent=first[to].antecedent)
            links.append(link)
        return links

    @cached_property
    def links(self) -> Mapping[Mention, Link]:
        """Each mention's first link."""
        first: dict[Mention, Link] = {}
        for link in self.every_link:
            first.setdefault(link.mention, link)
        return first

    @cached_property
    def passes(self) -> Mapping[Mention, str]:
        """The rule that attached each mention; `new` for an entity's first, `sgl` if alone."""
        passes = {link.antecedent: link.rule for link in self.links.values()}
        passes |= {mention: link.rule for mention, link in self.links.items()}
        passes |= {entity[0]: "new" if entity[1:] else "sgl" for entity in self.entities}
        return passes

    def words_for(self, evidence: object) -> str:
        """Evidence is put into words only now, by code that is still the resolver's."""
        with blamed_on(self.system, f"to give its evidence on {self.response.place}"):
            return str(evidence)


class Stage:
    """One document, set up once for any number of resolvers."""

    def __init__(
        self,
        document: Document,
        parsed: Document,
        gold: Sequence[Entity] | None = None,
        number: int = 1,
    ) -> None:
        """`parsed` has the trees to use. With `gold`, its mentions are given and not detected."""
        self.document = document
        self.blind = blindness.blind(parsed)
        self._gold = gold
        self._number = number
        self._detections: dict[MentionOptions, Detection] = {}

    def run(self, resolver: Resolver) -> Output:
        gold = None if self._gold is None else blindness.gold_mentions(self._gold)
        given = self._detect(resolver.mention_options) if gold is None else None
        resolver.load()
        started = perf_counter()
        mentions = given.mentions if given else list(gold or ())
        resolution = resolver.run(self.blind, mentions, str(self.document.place))
        seconds = perf_counter() - started
        if given:
            entities = _visible(resolution, given.optional)
            written = self._with_empty_nodes([m for entity in entities for m in entity])
            final = [[written[mention] for mention in entity] for entity in entities]
        else:
            written = dict(gold or {})
            final = self._only_gold(resolution, written)
        return Output(resolver.name, self._response(final), resolution, written, seconds)

    def _detect(self, options: MentionOptions) -> Detection:
        if options not in self._detections:
            self._detections[options] = detect(self.blind, options)
        return self._detections[options]

    def _with_empty_nodes(self, mentions: Sequence[Mention]) -> dict[Mention, Mention]:
        if not self.document.empty_nodes:
            return {mention: mention for mention in mentions}
        bare = Document(None, (), annotations=[Annotation("", *mention, 0) for mention in mentions])
        spans = take_in_empty_nodes(bare, self.document).annotations
        return {m: Mention(span.nodes, m.head) for m, span in zip(mentions, spans, strict=True)}

    def _only_gold(
        self, resolution: Resolution, gold: Mapping[Mention, Mention]
    ) -> list[list[Mention]]:
        """Every key mention and no other. Those that the resolver left out are singletons."""
        entities = [[gold[m] for m in entity if m in gold] for entity in resolution.entities]
        placed = {mention for entity in entities for mention in entity}
        left = [[m] for entity in self._gold or () for m in entity if m not in placed]
        return [*filter(None, entities), *left]

    def _response(self, entities: Sequence[Sequence[Mention]]) -> Document:
        ordered = [sorted(entity, key=reading_order) for entity in entities]
        ordered.sort(key=lambda entity: reading_order(entity[0]))
        line = self.document.place.line or 1
        # CorefUD wants an id to name one entity in the whole file.
        annotations = [
            Annotation(f"d{self._number}.e{number}", mention.nodes, mention.head, line)
            for number, entity in enumerate(ordered, 1)
            for mention in entity
        ]
        return replace(self.document, annotations=annotations)


def _visible(resolution: Resolution, optional: Collection[Mention]) -> list[list[Mention]]:
    hidden = set(resolution.hidden)
    entities = ([m for m in entity if m not in hidden] for entity in resolution.entities)
    return [entity for entity in entities if entity[1:] or (entity and entity[0] not in optional)]
