"""Points for and against an entity as a pronoun's antecedent.

The points started as the rounded weights of a log-linear ranker fitted on GUM train: four points
make an antecedent about e times as likely.
"""

from collections.abc import Iterator, Sequence

from ..english.features import ANIMATE, FEMALE, INANIMATE, MALE, PLURAL
from ..english.phrases import Determiner, Phrase
from ..english.syntax import dependent, dominates, parent
from .discourse import Discourse

Cue = tuple[str, int]
# Under this, the antecedent is more likely a clause or something unsaid.
LEAST_POINTS = -4
_MOST_COUNTED_RIVALS = 6
_ROLES: dict[str, Cue] = {
    "obl": ("oblique", -2),
    "nmod": ("inside a noun phrase", -5),
    "conj": ("a later conjunct", -7),
    "compound": ("part of a compound", -12),
}
_DETERMINERS: dict[Determiner, Cue] = {
    Determiner.DEMONSTRATIVE: ("demonstrative", 3),
    Determiner.INDEFINITE: ("newly introduced", 1),
    Determiner.QUANTIFIED: ("quantified", -2),
}


def cues(
    discourse: Discourse, pronoun: Phrase, mentions: Sequence[Phrase], rivals: int
) -> list[Cue]:
    """`mentions` are one entity's, nearest first; `rivals` counts nearer entities that agree."""
    return [
        *_grammar(discourse, pronoun, mentions),
        *_form(mentions[0]),
        *_entity(discourse, pronoun, mentions[0]),
        *_distance(discourse, pronoun, mentions[0], rivals),
    ]


def _grammar(discourse: Discourse, pronoun: Phrase, mentions: Sequence[Phrase]) -> Iterator[Cue]:
    document, nearest = discourse.document, mentions[0]
    latest = [one for one in mentions if one.sentence == nearest.sentence]
    subjects = [one for one in latest if one.role == "nsubj"]
    if subjects:
        yield "subject", 2
    if pronoun.is_possessive:
        verbs = filter(None, (parent(document, subject.head) for subject in subjects))
        if any(dominates(document, verb, pronoun.head) for verb in verbs):
            yield "subject above the possessive", 4
    if any(one.role == pronoun.role for one in latest):
        yield "same role", 2
    if verb := parent(document, pronoun.head):
        verbs = filter(None, (parent(document, m.head) for m in mentions if m.role == pronoun.role))
        if any(other.lemma == verb.lemma for other in verbs):
            yield "same verb", 4
    if nearest.role in _ROLES and not nearest.is_possessive:
        yield _ROLES[nearest.role]
    if dependent(document, nearest.head, "cop"):
        yield "a predicate", -2
    if nearest.contains(pronoun):
        yield "its clause holds the possessive", 4


def _form(nearest: Phrase) -> Iterator[Cue]:
    if nearest.pronoun:
        yield "pronoun", 4
    if nearest.is_group and nearest.head.upos not in ("PROPN", "PRON"):
        yield "a list of things", -5
    if nearest.determiner in _DETERMINERS:
        yield _DETERMINERS[nearest.determiner]
    is_bare = nearest.determiner is Determiner.BARE and nearest.head.upos == "NOUN"
    if is_bare and not nearest.features & PLURAL:
        yield "bare singular", -2
    if nearest.category in ("time", "quantity"):
        yield "a time or amount", -2


def _entity(discourse: Discourse, pronoun: Phrase, nearest: Phrase) -> Iterator[Cue]:
    entity = discourse.entity(nearest)
    if len(entity.members) > 1:
        yield ("often mentioned", 4) if len(entity.members) > 4 else ("mentioned again", 2)
    if entity.features & ANIMATE and discourse.options.prefer_animate:
        if pronoun.features & ANIMATE:
            yield "known to be animate", 4
        elif pronoun.family == "they":
            yield "known to be animate", 3
    if entity.features & pronoun.features & INANIMATE:
        yield "known to be inanimate", 1
    if entity.features & pronoun.features & (MALE | FEMALE):
        yield "known gender", 4


def _distance(discourse: Discourse, pronoun: Phrase, nearest: Phrase, rivals: int) -> Iterator[Cue]:
    between = discourse.document.sentences[nearest.sentence + 1 : pronoun.sentence + 1]
    if between:
        yield "distance", len(between) * (-2 if pronoun.features & ANIMATE else -3)
    else:
        yield "same sentence", 1
    if any(sentence.opens_paragraph for sentence in between):
        yield "earlier paragraph", -2
    if rivals:
        yield "nearer rivals", -min(rivals, _MOST_COUNTED_RIVALS)
