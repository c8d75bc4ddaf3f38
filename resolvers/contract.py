"""What a resolver returns, and what it is trained on."""

from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from scorer.document import Document, Entity, Mention, checked_span, derived_head, reading_order
from scorer.formats.lines import FilePath
from scorer.repair.record import Repair
from scorer.spacing import Span


class Evidence:
    """The reason for a decision, which is put into words only if it is shown.

    Use it in place of an f-string where formatting every reason would slow a resolver down.
    `str(Evidence("both read '{}'", "the boat"))` is "both read 'the boat'".

    Args:
        template: A template for `str.format`, with `{}` in place of each fact.
        *facts: The values that fill the template. They must not change afterwards.
    """

    __slots__ = ("facts", "template")

    def __init__(self, template: str, *facts: object) -> None:
        self.template = template
        self.facts = facts

    def __str__(self) -> str:
        return self.template.format(*self.facts)

    def __repr__(self) -> str:
        return repr(str(self))


class Link(NamedTuple):
    """A link from a mention to its antecedent, with the reason for it.

    Attributes:
        mention: The mention that is resolved.
        antecedent: The mention that it is linked to, which is usually an earlier one.
        rule: The name of the rule or pass that made the link. Analyses group links by it.
        evidence: Why the rule applied, as `harness explain` shows it.
    """

    mention: Mention
    antecedent: Mention
    rule: str = "link"
    evidence: str | Evidence = ""


class Decision(NamedTuple):
    """What one rule considered for a mention, whether or not it then linked it.

    Attributes:
        mention: The mention that the rule looked at.
        rule: The name of the rule or pass.
        note: Any remark, such as why no link was made.
        rejected: The candidates that were turned down, in the order tried, each with the reason.
    """

    mention: Mention
    rule: str
    note: str | Evidence = ""
    rejected: Sequence[tuple[Mention, str | Evidence]] = ()


class Quotation(NamedTuple):
    """A stretch of quoted speech, and who says it. A speech tag or a paragraph break ends it.

    Attributes:
        start: The position of its first word, after the opening mark.
        end: The position after its last word.
        speaker: A mention of the speaker's entity, or None if the speaker is not known.
        addressee: A mention of the entity that is spoken to, or None.
        evidence: Why it is that speaker's.
        probability: The probability that the speaker is right, if the resolver has one.
    """

    start: int
    end: int
    speaker: Mention | None = None
    addressee: Mention | None = None
    evidence: str | Evidence = ""
    probability: float | None = None


class CastMember(NamedTuple):
    """An entity as the user wants it: one row of the table that `--cast` names.

    Attributes:
        name: What the user calls it.
        mentions: Mentions that must all be in one entity, which holds no other member's. They are
            taken from the resolver's own output without a cast.
    """

    name: str
    mentions: Sequence[Mention]


@dataclass(frozen=True)
class Resolution:
    """What a resolver returns for one document. Only `entities` is required.

    Attributes:
        entities: The entities, each a collection of mentions. Singletons may be included.
        links: The links that formed the entities, with their reasons.
        hidden: Mentions that pass links on but are left out of the output.
        decisions: What the rules considered, for `harness explain`.
        features: What is known of each mention, in words such as "plural". An entity is shown with
            the features of all its mentions.
        scores: For each linked mention, the probability that its link is right.
        headless: Mentions whose head is only a placeholder. They are scored with the head that
            the key's tree gives them.
        repairs: What had to be changed in a model's answer to get these entities.
        quotations: The document's quoted speech in text order, with its speakers.
        sureness: For a mention, the probability that it is the one whom its entity is named for.
            Unlike its score, this allows for every link on the way to that name.
        bridges: A link from each bridging anaphor to its antecedent, as from "the roof" to "the
            house". Both must be in `entities`.
        split_antecedents: A link from a group's mention to one of each of its members, as from
            "they" to "Ada" and to "Bo". All must be in `entities`.
        non_referring: Expressions that refer to nothing. They must not be in `entities`.
        deixis: The entities of discourse deixis, each of a passage and what refers to it.
        types: For a mention, the type of its entity, such as "person". If an entity's mentions
            disagree, it gets the commonest.
    """

    entities: Sequence[Collection[Mention]]
    links: Sequence[Link] = ()
    hidden: Collection[Mention] = frozenset()
    decisions: Sequence[Decision] = ()
    features: Mapping[Mention, Iterable[str]] = field(default_factory=dict)
    scores: Mapping[Mention, float] = field(default_factory=dict)
    headless: Collection[Mention] = frozenset()
    repairs: Sequence[Repair] = ()
    quotations: Sequence[Quotation] = ()
    sureness: Mapping[Mention, float] = field(default_factory=dict)
    bridges: Sequence[Link] = ()
    split_antecedents: Sequence[Link] = ()
    non_referring: Collection[Mention] = frozenset()
    deixis: Sequence[Collection[Mention]] = ()
    types: Mapping[Mention, str] = field(default_factory=dict)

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
        """Build a resolution whose entities are the transitive closure of the links.

        Args:
            mentions: The mentions to output. One that no link touches becomes a singleton.
            links: The links. A mention of theirs that is not in `mentions` is added.
            hidden: Mentions that pass links on but are left out of the output.
            decisions: What the rules considered, for `harness explain`.
            features: What is known of each mention, in words such as "plural".
            scores: For each linked mention, the probability that its link is right.

        Returns:
            A resolution with each entity's mentions in reading order.
        """
        links = tuple(links)
        entity_of = {mention: [mention] for mention in mentions}
        for link in links:
            entity = entity_of.setdefault(link.mention, [link.mention])
            other = entity_of.setdefault(link.antecedent, [link.antecedent])
            if entity is not other:
                smaller, larger = (entity, other) if len(entity) < len(other) else (other, entity)
                larger += smaller
                entity_of.update(dict.fromkeys(smaller, larger))
        distinct = {id(entity): entity for entity in entity_of.values()}
        entities = [tuple(sorted(entity, key=reading_order)) for entity in distinct.values()]
        return cls(entities, links, hidden, decisions, features or {}, scores or {})

    @classmethod
    def from_spans(cls, document: Document, entities: Iterable[Iterable[Span]]) -> "Resolution":
        """Build a resolution from spans of words. The mentions need no heads.

        Args:
            document: The document that was resolved.
            entities: For each entity, the `(start, end)` of each of its mentions. Words are counted
                from 0 through the whole document, and the end is excluded.

        Returns:
            A resolution without links. Empty entities and spans repeated in an entity are dropped.

        Raises:
            InputError: A span is not a pair of whole numbers, is empty, or is outside the document.
        """
        found = []
        for entity in entities:
            spans = dict.fromkeys(checked_span(s, len(document.forms), "words") for s in entity)
            found += [[_mention_of_span(document, *span) for span in spans]] if spans else []
        return cls(found, headless={mention for entity in found for mention in entity})

    @classmethod
    def from_characters(
        cls, document: Document, entities: Iterable[Iterable[Span]]
    ) -> "Resolution":
        """Build a resolution from spans of characters, for a system with its own tokenizer.

        A mention takes every word that its span touches. If several spans touch the same words,
        only the one that is closest to the words' bounds is kept.

        Args:
            document: The document that was resolved.
            entities: For each entity, the `(start, end)` of each of its mentions in
                `document.text`. The end is excluded.

        Returns:
            A resolution without links, as from `from_spans`.

        Raises:
            InputError: A span is not a pair of whole numbers, is empty, or is outside the text.
            ValueError: A span touches no word.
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
                offset_error = abs(starts[words[0]] - start) + abs(ends[words[1] - 1] - end)
                found.append((offset_error, number, words))
        best_entity = {words: number for _, number, words in sorted(found, reverse=True)}
        spans_by_entity: dict[int, list[Span]] = {}
        for words, number in sorted(best_entity.items()):
            spans_by_entity.setdefault(number, []).append(words)
        return cls.from_spans(document, spans_by_entity.values())


def _mention_of_span(document: Document, start: int, end: int) -> Mention:
    nodes = tuple(range(start, end))
    return Mention(nodes, derived_head(nodes, document) if document.has_tree else start)


class CorpusPath(NamedTuple):
    """The type of an option that names a corpus as `--corpus` does. It is not public."""

    path: FilePath


class Example(NamedTuple):
    """One document to train on.

    Attributes:
        document: The document as `resolve` would be given it, without gold annotation.
        mentions: The mentions that `resolve` would be given.
        entities: The gold entities, each a tuple of mentions.
    """

    document: Document
    mentions: Sequence[Mention]
    entities: Sequence[Entity]


class Examples(Sequence[Example]):
    """The examples that the harness gives to a resolver's `train`.

    Each is read from disk when it is asked for, so a corpus need not fit in memory.

    Attributes:
        corpora: The name, number of documents and hash of each corpus. Texts that a teacher
            labelled are one more corpus, which comes last and also has the key `teacher`.
        scoring: How `score` matches mentions and whether it counts singletons, as in a signature.
    """

    corpora: Sequence[Mapping[str, Any]]
    scoring: str

    def entity_types(self, index: int) -> Sequence[str | None]:
        """Return the type of each of an example's entities, or None where the corpus gives none.

        Args:
            index: The example's position in this sequence.
        """
        return [None] * len(self[index].entities)

    @abstractmethod
    def score(self, resolutions: Iterable[Resolution]) -> float:
        """Score a resolver's output on these examples, for instance to choose an epoch.

        Args:
            resolutions: One resolution for each example, in the examples' order.

        Returns:
            The CoNLL F1, from 0 to 1.
        """


# A resolver: it takes a document and its detected mentions.
Resolve: TypeAlias = Callable[[Document, Sequence[Mention]], Resolution]
