"""The evidence for who speaks a turn, and for whom it is spoken to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorer import Word

from ..names.linking import is_own_name
from ..names.word_lists import FORMS_OF_ADDRESS
from ..syntax import dependents, relation
from ..words import family_of, gender_of
from .characters import Character, Characters
from .layout import Layout
from .style import Styles
from .turns import Turn


class Cue(IntEnum):
    """A fact about a candidate at a turn. Each has a weight as speaker and one as addressee."""

    TAG_NAME = 0
    TAG_PRONOUN = auto()
    TAG_DESCRIPTION = auto()
    AGAINST_TAG = auto()
    TAG_OBJECT = auto()
    ACTS_BEFORE = auto()
    ACTS_AFTER = auto()
    ACTS_IN_PARAGRAPH_BEFORE = auto()
    MENTIONED_BEFORE = auto()
    VOCATIVE = auto()
    AGAINST_VOCATIVE = auto()
    TALKED_ABOUT = auto()
    LINKED_TO_I = auto()
    LINKED_TO_YOU = auto()
    # These add up earlier or later turns, each counting for less with its distance.
    IN_NARRATION = auto()
    TAGGED_NEARBY = auto()
    ADDRESSED_NEARBY = auto()
    TALKED_ABOUT_NEARBY = auto()
    # These do not depend on the words around the turn.
    FREQUENT = auto()
    NAMED = auto()
    NARRATOR = auto()
    LONG_FOR_A_NARRATOR = auto()
    USUAL_WORDS = auto()
    USUAL_LENGTH = auto()
    NOBODY = auto()


Chances = dict[Character, float]
_TAGS = (Cue.TAG_NAME, Cue.TAG_PRONOUN, Cue.TAG_DESCRIPTION)
_MOST_CANDIDATES = 7
# In words: over this distance a cue from another place in the text loses half of its strength.
_HALF_LIFE = 250
_NEGLIGIBLE = 0.002
_NEAR_NARRATION = 40
# Later in a long speech, names may be those of a story that the speaker tells.
_OPENING_WORDS = 200
_USUAL_TURN_WORDS = 20


class Evidence(NamedTuple):
    """The candidates of one turn. The last, None, stands for somebody who is not known."""

    candidates: Sequence[Character | None]
    cues: NDArray[np.float64]  # [candidates, cues]


def evidence_of(layout: Layout, turns: Sequence[Turn], characters: Characters) -> list[Evidence]:
    """Return the candidates and their cues for each turn."""
    found = [_local_cues(layout, turn, characters) for turn in turns]
    ends = [0, *(turn.end for turn in turns)]
    narration = [
        _in_narration(layout, characters, start, turn.start)
        for start, turn in zip(ends, turns, strict=False)
    ]
    tagged = [_total(cues, *_TAGS) for cues in found]
    spread = {
        Cue.IN_NARRATION: _spread(turns, narration),
        Cue.TAGGED_NEARBY: _spread(turns, tagged),
        Cue.ADDRESSED_NEARBY: _spread(turns, [cues[Cue.VOCATIVE] for cues in found]),
        Cue.TALKED_ABOUT_NEARBY: _spread(turns, [cues[Cue.TALKED_ABOUT] for cues in found]),
    }
    styles = Styles(layout, turns, tagged)
    evidence = []
    for index, (turn, cues) in enumerate(zip(turns, found, strict=True)):
        cues |= {cue: chances[index] for cue, chances in spread.items()}
        candidates, table = _table(layout, turn, cues)
        for row, character in zip(table, filter(None, candidates), strict=False):
            row[Cue.USUAL_WORDS] = styles.word_likeness(index, character)
            row[Cue.USUAL_LENGTH] = styles.length_likeness(index, character)
        evidence.append(Evidence(candidates, table))
    return evidence


def _local_cues(layout: Layout, turn: Turn, characters: Characters) -> dict[Cue, Chances]:
    """Return the cues in the turn itself, and in the narration just around it."""
    cues: dict[Cue, Chances] = defaultdict(dict)

    def note(cue: Cue, word: Word | None) -> None:
        for character, chance in characters.chances(word).items():
            cues[cue][character] = max(cues[cue].get(character, 0), chance)

    if turn.tag:
        note(_kind_of_tag(turn.tag.subject, characters), turn.tag.subject)
        note(Cue.TAG_OBJECT, _addressee_in_tag(layout, turn))
    before, after = _narration_around(layout, turn)
    if before:
        is_same = layout.paragraph_of(before[-1].position) == layout.paragraph_of(turn.start)
        note(Cue.ACTS_BEFORE if is_same else Cue.ACTS_IN_PARAGRAPH_BEFORE, _actor(before))
        for word in before:
            note(Cue.MENTIONED_BEFORE, word)
    if after and layout.paragraph_of(after[0].position) == layout.paragraph_of(turn.end - 1):
        note(Cue.ACTS_AFTER, _actor(after))
    for word in layout.spoken_in(turn.pieces)[:_OPENING_WORDS]:
        family, is_name = family_of(word), _is_name(word, characters)
        if is_name and is_own_name(layout.document, word):
            note(Cue.TAG_NAME, word)
        elif is_name and layout.is_vocative(characters.mention_at[word.position]):
            note(Cue.VOCATIVE, word)
        elif is_name or family in ("he", "she"):
            note(Cue.TALKED_ABOUT, word)
        elif family in ("I", "you"):
            note(Cue.LINKED_TO_I if family == "I" else Cue.LINKED_TO_YOU, word)
    return cues


def _is_name(word: Word, characters: Characters) -> bool:
    mention = characters.mention_at.get(word.position)
    return bool(mention and mention in characters.namings and characters.namings[mention].name)


def _kind_of_tag(subject: Word, characters: Characters) -> Cue:
    if _is_name(subject, characters) or family_of(subject) == "I":
        return Cue.TAG_NAME
    return Cue.TAG_PRONOUN if family_of(subject) else Cue.TAG_DESCRIPTION


def _addressee_in_tag(layout: Layout, turn: Turn) -> Word | None:
    """As in *she told Ada* or *he said to her*."""
    assert turn.tag
    document = layout.document
    for word in dependents(document, turn.tag.verb, "obj", "iobj", "obl"):
        markers = [marker.lemma for marker in dependents(document, word, "case")]
        is_narrated = not layout.is_quoted[word.position] and word is not turn.tag.subject
        if is_narrated and markers in ([], ["to"], ["at"], ["of"]):
            return word
    return None


def _narration_around(layout: Layout, turn: Turn) -> tuple[list[Word], list[Word]]:
    """The narrated words of the sentence just before the turn, and of the one just after it."""

    def sentence_from(position: int, step: int) -> list[Word]:
        found: list[Word] = []
        while 0 <= position < len(words) and not layout.is_quoted[position]:
            if found and words[position].sentence != found[0].sentence:
                break
            found.append(words[position])
            position += step
        return found[::step]

    words = layout.document.words
    before, after = sentence_from(turn.start - 2, -1), sentence_from(turn.end + 1, 1)
    if turn.tag and turn.tag.verb in after:
        after = []
    return before, after


def _actor(words: Sequence[Word]) -> Word | None:
    subjects = [word for word in words if relation(word) == "nsubj"]
    return min(subjects, key=lambda word: word.depth, default=None)


def _in_narration(layout: Layout, characters: Characters, start: int, end: int) -> Chances:
    """How present each character is in the narration that leads up to a turn."""
    presence: Chances = defaultdict(float)
    for word in layout.document.words[start:end]:
        if not layout.is_quoted[word.position] and (character := characters.at(word)):
            strength = 1.0 if relation(word) == "nsubj" else 0.5
            presence[character] += strength * _fading(end - word.position)
    return presence


def _fading(distance: int) -> float:
    return float(0.5 ** (max(distance, 0) / _HALF_LIFE))


def _total(cues: dict[Cue, Chances], *kinds: Cue) -> Chances:
    total: Chances = defaultdict(float)
    for kind in kinds:
        for character, chance in cues[kind].items():
            total[character] += chance
    return total


def _spread(turns: Sequence[Turn], at_turn: Sequence[Chances]) -> list[Chances]:
    """Add to what holds at each turn what holds at the others, fading with their distance."""

    def carried(order: Sequence[int]) -> Iterator[Chances]:
        running: Chances = {}
        yield running
        for index, following in pairwise(order):
            first, second = sorted((index, following))
            # A long speech does not change who is present, as long narration may.
            fading = _fading(turns[second].start - turns[first].end + _NEAR_NARRATION)
            running = _sum(running, at_turn[index])
            running = {c: x * fading for c, x in running.items() if x * fading > _NEGLIGIBLE}
            yield running

    order = range(len(turns))
    earlier, later = carried(order), reversed(list(carried(order[::-1])))
    return [_sum(*parts) for parts in zip(earlier, at_turn, later, strict=False)]


def _sum(*parts: Chances) -> Chances:
    total: Chances = defaultdict(float)
    for part in parts:
        for character, chance in part.items():
            total[character] += chance
    return total


def _table(layout: Layout, turn: Turn, cues: dict[Cue, Chances]) -> Evidence:
    candidates = _candidates(cues)
    table = np.zeros((len(candidates) + 1, len(Cue)))
    words = layout.spoken_in(turn.pieces)[:_OPENING_WORDS]
    address = [w for w in words if w.form.lower() in FORMS_OF_ADDRESS and layout.stands_apart(w)]
    addressed_as = FORMS_OF_ADDRESS[address[0].form.lower()] if address else 0
    for row, character in zip(table, candidates, strict=False):
        for cue, chances in cues.items():
            chance = chances.get(character, 0)
            row[cue] = log1p(2 * chance) if cue >= Cue.IN_NARRATION else chance
        row[Cue.AGAINST_TAG] = _contradicts_tag(turn, cues, character)
        row[Cue.AGAINST_VOCATIVE] = _differ(addressed_as, character.gender)
        row[Cue.FREQUENT] = min(log(character.size), 4) / 4
        row[Cue.NAMED] = character.is_named or character.is_narrator
        if character.is_narrator:
            row[Cue.NARRATOR] = 1
            row[Cue.LONG_FOR_A_NARRATOR] = log1p((turn.end - turn.start) / _USUAL_TURN_WORDS)
    table[-1, Cue.NOBODY] = 1
    return Evidence([*candidates, None], table)


def _candidates(cues: dict[Cue, Chances]) -> list[Character]:
    """The characters who are most present. Whatever a tag names can speak, as in a fable."""
    direct = _total(cues, *_TAGS, Cue.VOCATIVE, Cue.TAG_OBJECT)
    around = _total(cues, Cue.TAGGED_NEARBY, Cue.ADDRESSED_NEARBY)
    presence = _sum(
        {character: 20 * chance for character, chance in direct.items() if chance > 0.1},
        {character: 3 * chance for character, chance in around.items()},
        cues[Cue.IN_NARRATION],
    )
    speaks = cues[Cue.TAGGED_NEARBY]
    able = [c for c in presence if c.is_person or speaks.get(c, 0) > 0.1 or c in cues[Cue.VOCATIVE]]
    return sorted(able, key=lambda character: -presence[character])[:_MOST_CANDIDATES]


def _contradicts_tag(turn: Turn, cues: dict[Cue, Chances], character: Character) -> bool:
    if not turn.tag:
        return False
    if cues[Cue.TAG_NAME]:
        return character not in cues[Cue.TAG_NAME]
    return character.is_narrator or _differ(gender_of(turn.tag.subject), character.gender)


def _differ(gender: int, other: int) -> bool:
    return bool(gender and other and gender != other)
