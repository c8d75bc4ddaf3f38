"""One system's answer for one document."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property

from resolvers import Link, Resolution
from scorer import Document, Mention
from scorer.document import Entity

from ..plugins.blame import blamed_on


@dataclass(frozen=True)
class Output:
    system: str
    # The input with its own annotations, on the words that the system saw.
    document: Document
    # The same with the system's annotations in place of its own.
    response: Document
    resolution: Resolution | None = None
    # From each of the resolver's mentions that is output to that mention in the response.
    written: Mapping[Mention, Mention] = field(default_factory=dict)
    seconds: float | None = None
    # The system gave nothing, and the response is empty.
    failed: bool = False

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

    def probability(self, mention: Mention) -> float | None:
        score = self.resolution.scores.get(mention) if self.resolution else None
        return None if score is None else float(score)

    @cached_property
    def evidence(self) -> Mapping[Mention, str]:
        """For each of `links`, in words."""
        with self._blamed():
            return {mention: str(link.evidence) for mention, link in self.links.items()}

    def words_for(self, evidence: object) -> str:
        with self._blamed():
            return str(evidence)

    def _blamed(self) -> AbstractContextManager[None]:
        """Evidence is put into words only now, by code that is still the resolver's."""
        return blamed_on(self.system, f"to give its evidence on {self.response.place}")
