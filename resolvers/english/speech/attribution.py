"""Giving each turn its speaker and addressee, and what follows for *I* and *you*."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from scorer import Word

from ..names.word_lists import FORMS_OF_ADDRESS
from ..ties import ADDRESSEE, SPEAKER, Tie
from ..words import family_of
from .characters import Character, Characters
from .conversation import Array, Chain, Gap, fitted_weights
from .cues import Cue, Evidence, evidence_of
from .layout import Layout
from .turns import Turn

# In a reason, `{}` stands for the words of the tag. The first cue that holds is named.
_SPEAKER_REASONS = {
    Cue.TAG_NAME: "the speech tag '{}' names the speaker",
    Cue.TAG_PRONOUN: "the speech tag '{}' refers to the speaker",
    Cue.TAG_DESCRIPTION: "the speech tag '{}' describes the speaker",
    Cue.ACTS_BEFORE: "the speaker acts just before it",
    Cue.ACTS_AFTER: "the speaker acts just after it",
}
_ADDRESSEE_REASONS = {
    Cue.VOCATIVE: "who is addressed by name",
    Cue.TAG_OBJECT: "whom the speech tag names as the listener",
}
# A weaker cue is not given as a reason.
_MIN_CUE = 0.3
# Above this probability of somebody unknown, a role stays empty.
_MAX_UNKNOWN = 0.85


class Role(NamedTuple):
    """Who most probably has a role in a turn, and why."""

    character: Character
    probability: float
    reason: str


class Attribution(NamedTuple):
    turn: Turn
    speaker: Role | None
    addressee: Role | None


def attribute(layout: Layout, turns: Sequence[Turn], characters: Characters) -> list[Attribution]:
    """Return the speaker and the addressee of each turn."""
    chain = Chain(layout, turns, evidence_of(layout, turns, characters))
    attributions: list[Attribution] = []
    for index, states in enumerate(chain.posteriors(fitted_weights())):
        turn, evidence = turns[index], chain.evidence[index]
        is_reply = index > 0 and chain.gaps[index - 1] <= Gap.SHORT
        tag = turn.tag.text(layout.document) if turn.tag else ""
        before = attributions[-1] if is_reply else None
        speaker = _role(evidence, states.sum(1), partial(_speaker_reason, tag, before))
        addressee = _role(evidence, states.sum(0), _addressee_reason)
        attributions.append(Attribution(turn, speaker, addressee))
    return attributions


def _role(
    evidence: Evidence, probabilities: Array, reason: Callable[[Character, Array], str]
) -> Role | None:
    """The likeliest known candidate, unless the role is very probably an unknown person's."""
    best = -1 if probabilities[-1] > _MAX_UNKNOWN else int(probabilities[:-1].argmax())
    if character := evidence.candidates[best]:
        return Role(character, float(probabilities[best]), reason(character, evidence.cues[best]))
    return None


def _addressee_reason(_: Character, cues: Array) -> str:
    reasons = (reason for cue, reason in _ADDRESSEE_REASONS.items() if cues[cue] >= _MIN_CUE)
    return next(reasons, "who takes part in the conversation")


def _speaker_reason(tag: str, before: Attribution | None, character: Character, cues: Array) -> str:
    if cues[Cue.TAG_NAME] and not tag:
        return "the speaker gives his or her name"
    for cue, reason in _SPEAKER_REASONS.items():
        if cues[cue] >= _MIN_CUE:
            return reason.format(tag)
    if before and before.addressee and before.addressee.character is character:
        return "it answers a turn that was addressed to the speaker"
    if before and before.speaker and before.speaker.character is character:
        return "the speaker of the turn before goes on"
    return "of those on the scene, the speaker fits the turns around it best"


def speech_ties(
    layout: Layout, attributions: Sequence[Attribution], characters: Characters
) -> Iterator[Tie]:
    """Yield the ties of each *I*, each *you*, each form of address and each tag's subject."""

    def tie(word: Word, role: Role | None, rule: str, template: str) -> Iterator[Tie]:
        mention = characters.mention_at.get(word.position)
        if role and mention and mention not in characters.namings:
            reason = template.format(role.character.text, role.reason)
            yield Tie(mention, role.character.anchor, rule, reason, role.probability)

    for turn, speaker, addressee in attributions:
        if turn.tag and family_of(turn.tag.subject) not in ("I", "we", "they"):
            yield from tie(turn.tag.subject, speaker, SPEAKER, "it is in a speech tag of {}")
        for word in layout.spoken_in(turn.pieces):
            is_address = word.form.lower() in FORMS_OF_ADDRESS and layout.stands_apart(word)
            if family_of(word) == "I":
                yield from tie(word, speaker, SPEAKER, "{} is speaking: {}")
            elif family_of(word) == "you" or is_address:
                yield from tie(word, addressee, ADDRESSEE, "it is said to {}, {}")
