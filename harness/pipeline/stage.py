"""One document as resolvers are given it, and their resolutions as the scorer takes them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from resolvers import Resolution
from resolvers.english.detection import Detection, MentionOptions, detect
from scorer import Document, Mention
from scorer.document import Annotation, Entity, reading_order
from scorer.pairing import EmptyNodes

from . import blindness
from .output import Output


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

    @cached_property
    def _gold_by_given(self) -> Mapping[Mention, Mention]:
        return blindness.gold_mentions(self._gold or ())

    def mentions(self, options: MentionOptions | None) -> Detection:
        """`options` are None for a resolver that needs no mentions."""
        if self._gold is not None or options is None:
            return Detection(list(self._gold_by_given), frozenset())
        if options not in self._detections:
            self._detections[options] = detect(self.blind, options)
        return self._detections[options]

    def output(
        self, system: str, given: Detection, resolution: Resolution, seconds: float | None = None
    ) -> Output:
        headless = set(resolution.headless)
        if self._gold is None:
            entities = _visible(resolution, given.optional)
            empty = EmptyNodes(self.document)
            written = {m: empty.taken_into(m) for entity in entities for m in entity}
            final = [[written[mention] for mention in entity] for entity in entities]
            response = self._response(final, {written[m] for m in headless if m in written})
        else:
            written = dict(self._gold_by_given)
            by_words = {mention.nodes: own for mention, own in written.items()}
            written |= {m: by_words[m.nodes] for m in headless if m.nodes in by_words}
            response = self._response(self._only_gold(resolution, written))
        response = replace(response, repairs=resolution.repairs)
        return Output(system, self.document, response, resolution, written, seconds)

    def _only_gold(
        self, resolution: Resolution, gold: Mapping[Mention, Mention]
    ) -> list[list[Mention]]:
        """Every key mention and no other. Those that the resolver left out are singletons."""
        entities = [[gold[m] for m in entity if m in gold] for entity in resolution.entities]
        placed = {mention for entity in entities for mention in entity}
        left = [[m] for entity in self._gold or () for m in entity if m not in placed]
        return [*filter(None, entities), *left]

    def _response(
        self, entities: Sequence[Sequence[Mention]], headless: Collection[Mention] = ()
    ) -> Document:
        ordered = [sorted(entity, key=reading_order) for entity in entities]
        ordered.sort(key=lambda entity: reading_order(entity[0]))
        line = self.document.place.line or 1
        # CorefUD wants an id to name one entity in the whole file.
        annotations = [
            Annotation(
                f"d{self._number}.e{number}", m.nodes, None if m in headless else m.head, line
            )
            for number, entity in enumerate(ordered, 1)
            for m in entity
        ]
        return replace(self.document, annotations=annotations)


def _visible(resolution: Resolution, optional: Collection[Mention]) -> list[list[Mention]]:
    hidden = set(resolution.hidden)
    entities = ([m for m in entity if m not in hidden] for entity in resolution.entities)
    return [entity for entity in entities if entity[1:] or (entity and entity[0] not in optional)]
