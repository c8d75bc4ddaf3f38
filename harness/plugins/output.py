"""One system's output for one document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from resolvers import Link, Resolution
from scorer import Document, Mention
from scorer.document import Entity

from .errors import resolver_errors


class Speech(NamedTuple):
    """A `Quotation` whose speaker and addressee are indices into the output's entities."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None
    evidence: str
    probability: float | None


@dataclass(frozen=True)
class Output:
    """A system's response, with the links and reasons behind it if the system is a resolver."""

    system: str
    # The input with its own annotations, split into the words that the system saw.
    document: Document
    # The same document with the system's annotations instead.
    response: Document
    resolution: Resolution | None = None
    # Maps a resolver's mention to the same mention in the response, which may add empty nodes.
    # Mentions that the response leaves out, such as hidden ones, are absent.
    response_mentions: Mapping[Mention, Mention] = field(default_factory=dict)
    seconds: float | None = None
    # The system gave no answer, so the response is empty.
    failed: bool = False
    # The names that the user gave to entities, at one mention of each part that was merged.
    listed: Mapping[Mention, str] = field(default_factory=dict)
    # At each entity's first mention, all the names that an annotated file stores for it.
    stored_names: Mapping[Mention, Sequence[str]] = field(default_factory=dict)

    @cached_property
    def entities(self) -> Sequence[Entity]:
        """The response's entities in text order, made of the resolver's own mentions."""
        entities: dict[str, list[Mention]] = {}
        by_nodes = {final.nodes: mention for mention, final in self.response_mentions.items()}
        for entity, nodes, head, *_ in self.response.annotations:
            mention = by_nodes.get(nodes) or Mention(nodes, nodes[0] if head is None else head)
            entities.setdefault(entity, []).append(mention)
        return [tuple(entity) for entity in entities.values()]

    @cached_property
    def types(self) -> Sequence[str | None]:
        """The type of each of `entities`, if the system gave it one."""
        return list(map(self.response.entity_types.get, self.response.entity_ids))

    @cached_property
    def quotations(self) -> Sequence[Speech]:
        """The quotations in text order. A speaker whose entity is not output becomes None."""
        if not (self.resolution and self.resolution.quotations):
            return []
        visible = {mention: n for n, entity in enumerate(self.entities) for mention in entity}
        numbers: dict[Mention | None, int | None] = {}
        for entity in self.resolution.entities:
            numbers |= dict.fromkeys(
                entity, next((visible[m] for m in entity if m in visible), None)
            )
        return [
            Speech(
                *(start, end, numbers.get(speaker), numbers.get(addressee)),
                self.describe(evidence),
                None if probability is None else float(probability),
            )
            for start, end, speaker, addressee, evidence, probability in self.resolution.quotations
        ]

    @cached_property
    def all_links(self) -> Sequence[Link]:
        """Every link. If the response leaves an antecedent out, its own antecedent replaces it."""
        original = list(self.resolution.links) if self.resolution else []
        first_antecedent = {link.mention: link.antecedent for link in reversed(original)}
        links = []
        for link in original:
            antecedent, seen = link.antecedent, {link.mention}
            while antecedent not in self.response_mentions and antecedent not in seen:
                seen.add(antecedent)
                antecedent = first_antecedent.get(antecedent, antecedent)
            links.append(link._replace(antecedent=antecedent))
        return links

    @cached_property
    def links(self) -> Mapping[Mention, Link]:
        """Each mention's first link."""
        first: dict[Mention, Link] = {}
        for link in self.all_links:
            first.setdefault(link.mention, link)
        return first

    @cached_property
    def passes(self) -> Mapping[Mention, str]:
        """The rule that attached each mention: `new` for an entity's first, `sgl` if alone."""
        passes = {link.antecedent: link.rule for link in self.links.values()}
        passes |= {mention: link.rule for mention, link in self.links.items()}
        passes |= {entity[0]: "new" if len(entity) > 1 else "sgl" for entity in self.entities}
        return passes

    def probability(self, mention: Mention) -> float | None:
        """Return the resolver's score for the mention, if it gave one."""
        score = self.resolution.scores.get(mention) if self.resolution else None
        return None if score is None else float(score)

    @cached_property
    def evidence(self) -> Mapping[Mention, str]:
        """The evidence for each mention's first link, as text."""
        with resolver_errors(self.system, self._giving_evidence):
            return {mention: str(link.evidence) for mention, link in self.links.items()}

    def describe(self, evidence: object) -> str:
        """Return evidence as text. Its `__str__` is the resolver's code, so it may fail."""
        with resolver_errors(self.system, self._giving_evidence):
            return str(evidence)

    @property
    def _giving_evidence(self) -> str:
        return f"to give its evidence on {self.response.place}"
