"""What a resolver returns."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from scorer.document import Document, Mention, reading_order


class Evidence:
    """Facts recorded at a decision, and put into words by `str` only if they are shown."""

    __slots__ = ("facts", "template")

    def __init__(self, template: str, *facts: object) -> None:
        self.template = template
        self.facts = facts

    def __str__(self) -> str:
        return self.template.format(*self.facts)

    def __repr__(self) -> str:
        return repr(str(self))


class Link(NamedTuple):
    mention: Mention
    antecedent: Mention
    rule: str = "link"
    evidence: str | Evidence = ""


class Decision(NamedTuple):
    """What one rule considered for a mention, whether or not it then linked it."""

    mention: Mention
    rule: str
    note: str | Evidence = ""
    # Candidates in the order tried, each with the reason.
    rejected: Sequence[tuple[Mention, str | Evidence]] = ()


@dataclass(frozen=True)
class Resolution:
    entities: Sequence[Collection[Mention]]
    links: Sequence[Link] = ()
    # Mentions that were used but are not to be output.
    hidden: Collection[Mention] = frozenset()
    decisions: Sequence[Decision] = ()
    # What is known of each mention, such as "plural". An entity shows those of all its mentions.
    features: Mapping[Mention, Iterable[str]] = field(default_factory=dict)

    @classmethod
    def from_links(
        cls,
        mentions: Iterable[Mention],
        links: Iterable[Link],
        *,
        hidden: Collection[Mention] = frozenset(),
        decisions: Sequence[Decision] = (),
        features: Mapping[Mention, Iterable[str]] | None = None,
    ) -> "Resolution":
        """Entities are the transitive closure of the links; any other mention is a singleton."""
        links = tuple(links)
        entity_of = {mention: [mention] for mention in mentions}
        for link in links:
            one = entity_of.setdefault(link.mention, [link.mention])
            other = entity_of.setdefault(link.antecedent, [link.antecedent])
            if one is not other:
                smaller, larger = (one, other) if len(one) < len(other) else (other, one)
                larger += smaller
                entity_of.update(dict.fromkeys(smaller, larger))
        distinct = {id(entity): entity for entity in entity_of.values()}
        entities = [tuple(sorted(entity, key=reading_order)) for entity in distinct.values()]
        return cls(entities, links, hidden, decisions, features or {})


Resolve: TypeAlias = Callable[[Document, Sequence[Mention]], Resolution]
