"""The entities that a resolver found before it knew who speaks, as possible speakers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from scorer import Mention, Word
from scorer.document import reading_order

from .. import lexicon
from ..features import ANIMATE
from ..names.clustering import Naming
from ..syntax import is_plural
from ..words import by_head, family_of, gender_of
from .layout import Layout

# The possible antecedents of a mention, each with its probability.
Antecedents = Mapping[Mention, Sequence[tuple[Mention, float]]]
# How far a link is believed when its resolver gives no probability.
_CONFIDENCE_OF_RULES = 0.75


@dataclass(eq=False)
class Character:
    """An entity, with what decides whether it may speak."""

    # The mention that stands for it: its first name, or else its first mention.
    anchor: Mention
    text: str
    gender: int
    size: int
    is_named: bool
    is_narrator: bool
    is_person: bool


class Characters:
    """Which character each mention is, by the position of its head."""

    def __init__(
        self,
        layout: Layout,
        entities: Iterable[Iterable[Mention]],
        namings: Mapping[Mention, Naming],
        antecedents: Antecedents,
    ) -> None:
        self.namings, self._antecedents = namings, antecedents
        self.of: dict[Mention, Character] = {}
        for entity in entities:
            mentions = sorted(entity, key=reading_order)
            self.of |= dict.fromkeys(mentions, _character(layout, mentions, namings))
        self.mention_at = by_head(self.of)

    def at(self, word: Word) -> Character | None:
        """Return the character of the mention that the word heads."""
        mention = self.mention_at.get(word.position)
        return self.of[mention] if mention else None

    def chances(self, word: Word | None) -> dict[Character, float]:
        """Return the characters that the word may refer to, each with its probability."""
        mention = self.mention_at.get(word.position) if word else None
        if not word or not mention:
            return {}
        character = self.of[mention]
        if mention in self.namings or (character.is_narrator and family_of(word) == "I"):
            return {character: 1.0}
        if mention not in self._antecedents:
            return {character: _CONFIDENCE_OF_RULES}
        chances = {character: 0.0}
        for antecedent, probability in self._antecedents[mention]:
            if other := self.of.get(antecedent):
                chances[other] = chances.get(other, 0) + probability
        # What is left is the probability that the mention is its character's first.
        if mention == character.anchor:
            chances[character] += 1 - sum(chances.values())
        return chances


def _character(
    layout: Layout, mentions: Sequence[Mention], namings: Mapping[Mention, Naming]
) -> Character:
    document = layout.document
    heads = [document.head_of(mention) for mention in mentions]
    names = [mention for mention in mentions if mention in namings]
    genders = Counter(filter(None, map(gender_of, heads)))
    genders.update(filter(None, (namings[mention].bearer.gender for mention in names)))
    gender = max(genders, key=genders.__getitem__, default=0)
    is_narrator = any(
        family_of(head) == "I" and not layout.is_quoted[head.position] for head in heads
    )
    anchor = names[0] if names else mentions[0]
    if names:
        text = Counter(namings[mention].text for mention in names).most_common(1)[0][0]
    else:
        text = "the narrator" if is_narrator else document.text_of(anchor)
    is_person = (
        bool(gender)
        or is_narrator
        or any(namings[mention].bearer.is_person for mention in names)
        or _is_one_being(heads[0])
    )
    return Character(anchor, text, gender, len(mentions), bool(names), is_narrator, is_person)


def _is_one_being(head: Word) -> bool:
    noun = lexicon.noun(head.lemma.lower()) if head.upos in ("NOUN", "PROPN") else None
    return bool(noun and noun.animacy & ANIMATE) and not is_plural(head)
