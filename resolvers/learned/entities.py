"""A document's entities while they are decoded, and what keeps two of them apart."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .. import Mention
from ..english.features import names
from ..english.names.clustering import Bearer
from ..english.names.linking import refusal
from .scored import ScoredMention

# The least summed probability of *he*, or of *she*, that settles the gender of a name.
_MIN_GENDER_EVIDENCE = 2.0


@dataclass(eq=False)
class Entity:
    """An entity so far. Its members are indices into the document's scored mentions."""

    members: list[int]
    gender: int = 0
    bearers: list[Bearer] = field(default_factory=list)
    # Whether it speaks or is spoken to. Such entities were told apart before they got that role.
    has_role: bool = False
    # The position of its latest mention that has been resolved.
    last_seen: int = 0

    @property
    def times_named(self) -> int:
        return sum(bearer.count for bearer in self.bearers)

    def conflict(self, other: "Entity", is_equated: bool) -> str:
        """Say why this entity may not join the other, or return "" if it may.

        `is_equated` says that the text equates the two, as an apposition does.
        """
        if self.gender and other.gender and self.gender != other.gender:
            return f"its entity is {names(other.gender)[0]}, not {names(self.gender)[0]}"
        are_named = self.bearers and other.bearers
        if are_named and (reason := refusal(self.bearers, other.bearers, is_equated)):
            return reason
        if self.has_role and other.has_role:
            return "the two are different people in the dialogue"
        return ""

    def absorb(self, other: "Entity") -> None:
        self.members += other.members
        self.gender = self.gender or other.gender
        self.bearers += (bearer for bearer in other.bearers if bearer not in self.bearers)
        self.has_role |= other.has_role
        self.last_seen = max(self.last_seen, other.last_seen)


def singletons(
    mentions: Sequence[ScoredMention], bearers: Mapping[Mention, Bearer], has_genders: bool
) -> list[Entity]:
    """Return an entity for each mention."""
    genders = _genders(mentions, bearers)
    entities = []
    for index, scored in enumerate(mentions):
        bearer = bearers.get(scored.mention)
        gender = genders[bearer] if bearer else scored.gender
        entities.append(Entity([index], gender if has_genders else 0, [bearer] if bearer else []))
    return entities


def _genders(
    mentions: Sequence[ScoredMention], bearers: Mapping[Mention, Bearer]
) -> dict[Bearer, int]:
    """A title or else a vote of the pronouns decides, so that one wrong link cannot."""
    votes: defaultdict[Bearer, Counter[int]] = defaultdict(Counter)
    for scored in mentions:
        if scored.gender and scored.mention not in bearers:
            probabilities = scored.probabilities[0, 1:].tolist()
            for antecedent, probability in zip(scored.antecedents, probabilities, strict=True):
                if probability and (bearer := bearers.get(mentions[antecedent].mention)):
                    votes[bearer][scored.gender] += probability
    genders = {}
    for bearer in set(bearers.values()):
        gender, evidence = next(iter(votes[bearer].most_common()), (0, 0))
        genders[bearer] = bearer.gender or (gender if evidence >= _MIN_GENDER_EVIDENCE else 0)
    return genders
