"""What a resolver returns, and what it is trained on."""

from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from scorer.document import Document, Entity, Mention, checked_span, reading_order
from scorer.formats.lines import FilePath
from scorer.heads import derived_head
from scorer.repair.record import Repair
from scorer.spacing import Span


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
    # For each linked mention, the probability that its link is right.
    scores: Mapping[Mention, float] = field(default_factory=dict)
    # Mentions whose head is only a stand-in. They are scored with the head of the key's tree.
    headless: Collection[Mention] = frozenset()
    # What had to be changed in a model's answer to give these entities.
    repairs: Sequence[Repair] = ()

    @classmethod
    def from_links(
        cls,
        mentions: Iterable[Mention],
        links: Iterable[Link],
        *,
        hidden: Collection[Mention] = frozenset(),
        decisions: Sequence[Decision] = (),
        features: Mapping[Mention, Iterable[str]] | None = None,
        scores: Mapping[Mention, float] | None = None,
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
        return cls(entities, links, hidden, decisions, features or {}, scores or {})

    @classmethod
    def from_spans(cls, document: Document, entities: Iterable[Iterable[Span]]) -> "Resolution":
        """A mention is `(start, end)` in words, the end excluded."""
        found = []
        for entity in entities:
            spans = dict.fromkeys(checked_span(s, len(document.forms), "words") for s in entity)
            found += [[_headless(document, *span) for span in spans]] if spans else []
        return cls(found, headless={mention for entity in found for mention in entity})

    @classmethod
    def from_characters(
        cls, document: Document, entities: Iterable[Iterable[Span]]
    ) -> "Resolution":
        """A mention is `(start, end)` in `document.text`, and takes each word that it touches.

        Where different spans come to the same words, the one that fits them best is kept.
        """
        starts = [start for start, _ in document.offsets]
        ends = [end for _, end in document.offsets]
        found = []
        for number, entity in enumerate(entities):
            for span in entity:
                start, end = checked_span(span, len(document.text), "characters")
                words = bisect_right(ends, start), bisect_left(starts, end)
                if words[0] >= words[1]:
                    raise ValueError(f"the span {(start, end)} holds no word")
                misfit = abs(starts[words[0]] - start) + abs(ends[words[1] - 1] - end)
                found.append((misfit, number, words))
        owners = {words: number for _, number, words in sorted(found, reverse=True)}
        kept: dict[int, list[Span]] = {}
        for words, number in sorted(owners.items()):
            kept.setdefault(number, []).append(words)
        return cls.from_spans(document, kept.values())


def _headless(document: Document, start: int, end: int) -> Mention:
    nodes = tuple(range(start, end))
    return Mention(nodes, derived_head(nodes, document) if document.has_tree else start)


class CorpusPath(NamedTuple):
    """The type of an option that names a corpus as `--corpus` does. It is not public."""

    path: FilePath


class Example(NamedTuple):
    """What `resolve` would be given, and the entities that it should find."""

    document: Document
    mentions: Sequence[Mention]
    entities: Sequence[Entity]


class Examples(Sequence[Example]):
    """Each is read from disk when it is asked for, so a corpus need not fit in memory."""

    # The name, number of documents and hash of each corpus.
    corpora: Sequence[Mapping[str, Any]]
    # How `score` matches mentions, and whether it counts singletons, as a signature says it.
    scoring: str

    @abstractmethod
    def score(self, resolutions: Iterable[Resolution]) -> float:
        """The CoNLL F1 of a resolution for each example, in order."""


Resolve: TypeAlias = Callable[[Document, Sequence[Mention]], Resolution]
