"""The state that the passes share: one document's mentions, and its entities so far."""

from collections.abc import Iterable, Sequence

from scorer import Word
from scorer.document import reading_order

from .. import CastMember, Decision, Document, Evidence, Link, Mention, Quotation, Resolution
from ..english.attributes import AttributeGuesser
from ..english.features import UNKNOWN, disagreement
from ..english.identities import Identities
from ..english.names.clustering import Bearer
from ..english.names.linking import refusal
from ..english.phrases import Phrase
from ..english.spans import Spans
from ..english.ties import Tie
from .constraints import Constraints, constraints_of, surnames_in
from .extra_mentions import extra_mentions
from .nonreferential_it import classify_it
from .options import Options
from .quote_attribution import speech_contexts

# Candidates that a pass turned down, each with the reason.
Rejected = list[tuple[Mention, str | Evidence]]


def _nominals_first(phrase: Phrase) -> tuple[bool, int, int]:
    return not phrase.is_nominal, phrase.start, -phrase.end


class Entity:
    """A cluster of mentions, with their attributes pooled."""

    def __init__(self, phrase: Phrase, constraints: Constraints) -> None:
        self.members = [phrase]
        self.constraints = constraints
        # Its first noun or name or, if it has neither, its first mention.
        self.representative = phrase
        self.features = phrase.features
        self.content = set(phrase.content)
        # If it includes an *I* outside quotations, the speaker who says that.
        self.speaker_id: str | None = None
        self.bearers: list[Bearer] = []

    def absorb(self, other: "Entity") -> None:
        self.members += other.members
        self.representative = min(self.representative, other.representative, key=_nominals_first)
        self.features |= other.features
        self.content |= other.content
        # Only a binding tie joins entities that contradict each other. The larger one is believed.
        if not self.constraints.contradiction(other.constraints):
            self.constraints = self.constraints.merged(other.constraints)
        self.bearers += (bearer for bearer in other.bearers if bearer not in self.bearers)
        self.speaker_id = self.speaker_id or other.speaker_id


class Discourse:
    """One document's mentions and entities, with a record of every decision.

    Attributes:
        rule: The name of the pass that is running.
        speech_contexts: For each word position, who says that word and to whom.
        phrases: The given and the extra mentions, in reading order.
        nominals: Those of them that are nouns or names.
        headed_by: By word position, the mention that the word heads, other than a coordination.
        linked: The mentions that have found an antecedent.
        hidden: The mentions that take part in links but are never output.
        identities: The document's names and turns of speech.
        quotations: Its quotations with their speakers, once the last pass has run.
        nonreferential: Each *it* that has no noun phrase as its antecedent, with the reason.
    """

    def __init__(
        self,
        document: Document,
        mentions: Sequence[Mention],
        options: Options,
        cast: Sequence[CastMember] = (),
    ) -> None:
        self.document = document
        self.options = options
        self.rule = ""
        self.spans = Spans(document)
        self.speech_contexts = speech_contexts(document)
        self.headed_by: dict[int, Phrase] = {}
        self.linked: set[Phrase] = set()
        self.hidden: set[Phrase] = set()
        self._guesser = AttributeGuesser(document, surnames_in(document))
        self._entities: dict[Phrase, Entity] = {}
        self._by_span: dict[tuple[int, int], Phrase] = {}
        self._groups: dict[int, Phrase] = {}
        self._links: list[Link] = []
        self._given = {self._register(mention) for mention in mentions}
        for mention in extra_mentions(document, set(self.headed_by), self.spans):
            self.add(mention)
        self.phrases = sorted(self._entities, key=lambda phrase: reading_order(phrase.mention))
        self.nominals = [phrase for phrase in self.phrases if phrase.is_nominal]
        self._by_mention = {phrase.mention: phrase for phrase in self.phrases}
        self.identities = Identities(
            document, self._by_mention, cast, options.names, options.quotations
        )
        for mention, bearer in self.identities.bearers.items():
            self._entities[self._by_mention[mention]].bearers.append(bearer)
        self.quotations: Sequence[Quotation] = ()
        self.nonreferential = {
            phrase: use
            for phrase in self.phrases
            if phrase.text == "it" and (use := classify_it(document, phrase.head, options))
        }
        self._decisions = [
            Decision(phrase.mention, "it", use.reason)
            for phrase, use in self.nonreferential.items()
        ]

    def _register(self, mention: Mention) -> Phrase:
        phrase = Phrase(self.document, mention, self._guesser)
        self._entities[phrase] = Entity(phrase, constraints_of(self.document, phrase))
        self._by_span[phrase.start, phrase.end] = phrase
        (self._groups if phrase.is_group else self.headed_by)[phrase.head.position] = phrase
        return phrase

    def add(self, mention: Mention) -> Phrase:
        """Return the phrase with this span. If it is new, it will be output only if linked."""
        return self._by_span.get((mention.start, mention.end)) or self._register(mention)

    def add_relative_pronoun(self, word: Word) -> Phrase:
        """Add a hidden mention without features, through which other mentions can be linked."""
        phrase = self.add(Mention.span(word.position, word.position + 1, word.position))
        if phrase not in self._given and phrase not in self.hidden:
            self.hidden.add(phrase)
            self._entities[phrase].features = UNKNOWN
            self._entities[phrase].constraints = Constraints()
        return phrase

    def largest_phrase(self, word: Word | None) -> Phrase | None:
        """Return the largest mention that the word heads, which may be a coordination."""
        return word and (self._groups.get(word.position) or self.headed_by.get(word.position))

    @property
    def all_phrases(self) -> Iterable[Phrase]:
        """`phrases` and the mentions that the passes have added since."""
        return self._entities

    def entity(self, phrase: Phrase) -> Entity:
        return self._entities[phrase]

    def is_representative(self, phrase: Phrase) -> bool:
        """Only an entity's representative mention looks for an antecedent by its words."""
        return self._entities[phrase].representative is phrase

    def is_singleton(self, phrase: Phrase) -> bool:
        return len(self._entities[phrase].members) == 1

    def is_banned_indefinite(self, phrase: Phrase) -> bool:
        return self.options.ban_indefinite and phrase.is_indefinite

    def is_pleonastic(self, phrase: Phrase) -> bool:
        return phrase in self.nonreferential and self.nonreferential[phrase].is_pleonastic

    def disagreement(self, phrase: Phrase, candidate: Phrase) -> str:
        """Say how the two entities' pooled features disagree, or return "" if they agree."""
        return disagreement(self._entities[phrase].features, self._entities[candidate].features)

    def contradiction(self, phrase: Phrase, candidate: Phrase) -> str:
        """Say why the two entities can never be merged, or return "" if they can."""
        entity, other = self._entities[phrase], self._entities[candidate]
        if entity.speaker_id and other.speaker_id and entity.speaker_id != other.speaker_id:
            return "the two are different speakers"
        if entity is not other and entity.bearers and other.bearers:
            is_stated = self.identities.is_equated(phrase.mention, candidate.mention)
            if reason := refusal(entity.bearers, other.bearers, is_stated):
                return reason
        return entity.constraints.contradiction(other.constraints)

    def link(self, phrase: Phrase, antecedent: Phrase, evidence: str | Evidence) -> None:
        """Merge the two entities, unless they contradict each other."""
        if self._entities[phrase] is self._entities[antecedent]:
            return
        if reason := self.contradiction(phrase, antecedent):
            self.reject(phrase, antecedent, reason)
        else:
            self._merge(phrase, antecedent, evidence)

    def tie(self, tie: Tie, is_binding: bool) -> None:
        """Link a mention to its anchor. A binding tie holds even if gender or number differ."""
        phrase, anchor = self._by_mention[tie.mention], self._by_mention[tie.anchor]
        are_named = self._entities[phrase].bearers and self._entities[anchor].bearers
        if tie.joins_names or not are_named:
            (self._merge if is_binding else self.link)(phrase, anchor, tie.reason)

    def _merge(self, phrase: Phrase, antecedent: Phrase, evidence: str | Evidence) -> None:
        """Every merge happens here."""
        entity, other = self._entities[phrase], self._entities[antecedent]
        if entity is other:
            return
        is_smaller = len(entity.members) < len(other.members)
        smaller, larger = (entity, other) if is_smaller else (other, entity)
        larger.absorb(smaller)
        self._entities.update(dict.fromkeys(smaller.members, larger))
        self._links.append(Link(phrase.mention, antecedent.mention, self.rule, evidence))
        self.linked.add(phrase)

    def note(self, phrase: Phrase, note: str | Evidence, rejected: Rejected | None = None) -> None:
        """Record what the running pass considered for a mention, for `harness explain`."""
        self._decisions.append(Decision(phrase.mention, self.rule, note, rejected or ()))

    def reject(self, phrase: Phrase, candidate: Phrase, reason: str) -> None:
        """Record why the running pass did not link a mention to its one candidate."""
        self.note(phrase, "", [(candidate.mention, reason)])

    def _is_output(self, phrase: Phrase, members: Iterable[Phrase]) -> bool:
        if phrase in self.hidden:
            return False
        if any(other is not phrase and other not in self.hidden for other in members):
            return True
        return phrase in self._given and not self.is_pleonastic(phrase)

    def entities(self) -> list[list[Mention]]:
        """Return the entities so far, without the mentions that the passes have added."""
        entities = (entity.members for entity in dict.fromkeys(self._entities.values()))
        known = (
            [p.mention for p in entity if p.mention in self._by_mention] for entity in entities
        )
        return list(filter(None, known))

    def resolution(self) -> Resolution:
        entities = [entity.members for entity in dict.fromkeys(self._entities.values())]
        return Resolution(
            entities=[[phrase.mention for phrase in entity] for entity in entities],
            links=self._links,
            hidden={
                p.mention for entity in entities for p in entity if not self._is_output(p, entity)
            },
            decisions=self._decisions,
            features={phrase.mention: phrase.feature_names for phrase in self._entities},
            quotations=self.quotations,
        )
