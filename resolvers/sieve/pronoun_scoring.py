"""Score an entity as a pronoun's antecedent, by adding up points for the cues that it shows.

The points are the rounded weights of a log-linear ranker: four points make an antecedent about
e times as likely. `scripts/fit_cues.py` fits them.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..english.features import ANIMATE, FEMALE, INANIMATE, MALE, PLURAL
from ..english.phrases import Determiner, Phrase
from ..english.syntax import dependent, dominates, parent
from .discourse import Discourse

# The names appear in the reasons of links, up to any comma.
POINTS = {
    "another person has been the subject since": -2,
    "the one who is speaking": -5,
    "a group as subject": 3,
    "subject above the possessive": 4,
    "same verb": 4,
    "its clause holds the possessive": 4,
    "pronoun": 4,
    "known to be animate": 4,
    "known gender": 4,
    "often mentioned": 4,
    "demonstrative": 3,
    "known to be animate, for they": 3,
    "subject": 2,
    "same role": 2,
    "mentioned again": 2,
    "known to be inanimate": 1,
    "same sentence": 1,
    "newly introduced": 1,
    "nearer rivals": -1,
    "a predicate": -2,
    "bare singular": -2,
    "a time or amount": -2,
    "earlier paragraph": -2,
    "oblique": -2,
    "quantified": -2,
    "distance, for a person": -2,
    "distance": -3,
    "a list of things": -5,
    "inside a noun phrase": -5,
    "a later conjunct": -7,
    "part of a compound": -12,
}
# If no candidate has this many points, the pronoun more likely means a clause or something unsaid.
MIN_POINTS = -4
_MAX_COUNTED_RIVALS = 6
# The number of mentions from which an entity counts as often mentioned.
_OFTEN = 5
_ROLE_CUES = {
    "obl": "oblique",
    "nmod": "inside a noun phrase",
    "conj": "a later conjunct",
    "compound": "part of a compound",
}
_DETERMINER_CUES = {
    Determiner.DEMONSTRATIVE: "demonstrative",
    Determiner.INDEFINITE: "newly introduced",
    Determiner.QUANTIFIED: "quantified",
}
# The agreeing entities that are nearer to the pronoun than the one being scored, as their mentions.
_Rivals = Sequence[Sequence[Phrase]]


class Cue(NamedTuple):
    """A key of `POINTS`, and how many times it applies."""

    name: str
    times: int = 1

    @property
    def points(self) -> int:
        return POINTS[self.name] * self.times

    def __str__(self) -> str:
        return f"{self.name.partition(',')[0]} {self.points:+}"


def cues_for(
    discourse: Discourse, pronoun: Phrase, mentions: Sequence[Phrase], rivals: _Rivals
) -> list[Cue]:
    """Return the cues of one entity. `mentions` are its candidate mentions, nearest first."""
    return [
        *_syntax_cues(discourse, pronoun, mentions),
        *_form_cues(mentions[0]),
        *_entity_cues(discourse, pronoun, mentions[0]),
        *_distance_cues(discourse, pronoun, mentions[0], rivals),
        *_narrative_cues(discourse, pronoun, mentions[0], rivals),
    ]


def _syntax_cues(
    discourse: Discourse, pronoun: Phrase, mentions: Sequence[Phrase]
) -> Iterator[Cue]:
    document, nearest = discourse.document, mentions[0]
    in_nearest_sentence = [mention for mention in mentions if mention.sentence == nearest.sentence]
    subjects = [mention for mention in in_nearest_sentence if mention.role == "nsubj"]
    if subjects:
        yield Cue("subject")
    if pronoun.is_possessive:
        verbs = filter(None, (parent(document, subject.head) for subject in subjects))
        if any(dominates(document, verb, pronoun.head) for verb in verbs):
            yield Cue("subject above the possessive")
    if any(mention.role == pronoun.role for mention in in_nearest_sentence):
        yield Cue("same role")
    if verb := parent(document, pronoun.head):
        verbs = filter(None, (parent(document, m.head) for m in mentions if m.role == pronoun.role))
        if any(other.lemma == verb.lemma for other in verbs):
            yield Cue("same verb")
    if nearest.role in _ROLE_CUES and not nearest.is_possessive:
        yield Cue(_ROLE_CUES[nearest.role])
    if dependent(document, nearest.head, "cop"):
        yield Cue("a predicate")
    if nearest.contains(pronoun):
        yield Cue("its clause holds the possessive")


def _form_cues(nearest: Phrase) -> Iterator[Cue]:
    if nearest.pronoun:
        yield Cue("pronoun")
    if nearest.is_group and nearest.head.upos not in ("PROPN", "PRON"):
        yield Cue("a list of things")
    if nearest.determiner in _DETERMINER_CUES:
        yield Cue(_DETERMINER_CUES[nearest.determiner])
    is_bare = nearest.determiner is Determiner.BARE and nearest.head.upos == "NOUN"
    if is_bare and not nearest.features & PLURAL:
        yield Cue("bare singular")
    if nearest.category in ("time", "quantity"):
        yield Cue("a time or amount")


def _entity_cues(discourse: Discourse, pronoun: Phrase, nearest: Phrase) -> Iterator[Cue]:
    entity = discourse.entity(nearest)
    if len(entity.members) > 1:
        yield Cue("often mentioned" if len(entity.members) >= _OFTEN else "mentioned again")
    if entity.features & ANIMATE and discourse.options.prefer_animate:
        if pronoun.features & ANIMATE:
            yield Cue("known to be animate")
        elif pronoun.family == "they":
            yield Cue("known to be animate, for they")
    if entity.features & pronoun.features & INANIMATE:
        yield Cue("known to be inanimate")
    if entity.features & pronoun.features & (MALE | FEMALE):
        yield Cue("known gender")


def _distance_cues(
    discourse: Discourse, pronoun: Phrase, nearest: Phrase, rivals: _Rivals
) -> Iterator[Cue]:
    since = discourse.document.sentences[nearest.sentence + 1 : pronoun.sentence + 1]
    if since:
        is_person = pronoun.features & ANIMATE
        yield Cue("distance, for a person" if is_person else "distance", len(since))
    else:
        yield Cue("same sentence")
    if any(sentence.opens_paragraph for sentence in since):
        yield Cue("earlier paragraph")
    if rivals:
        yield Cue("nearer rivals", min(len(rivals), _MAX_COUNTED_RIVALS))


def _narrative_cues(
    discourse: Discourse, pronoun: Phrase, nearest: Phrase, rivals: _Rivals
) -> Iterator[Cue]:
    """Yield the cues about who was last the main subject, and who is speaking."""
    later = (mention for mention in chain(*rivals) if mention.sentence > nearest.sentence)
    subjects = (mention for mention in later if mention.role == "nsubj" and mention.head.depth == 1)
    if pronoun.role == "nsubj" and any(s.features & pronoun.features & ANIMATE for s in subjects):
        yield Cue("another person has been the subject since")
    attribution = discourse.speech_contexts[pronoun.head.position].speaker_word
    speaker = attribution and discourse.largest_phrase(attribution.word)
    if speaker and discourse.entity(speaker) is discourse.entity(nearest):
        yield Cue("the one who is speaking")
    if nearest.is_group and nearest.role == "nsubj":
        yield Cue("a group as subject")
