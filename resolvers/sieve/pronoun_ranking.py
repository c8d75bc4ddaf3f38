"""Rank a pronoun's candidate antecedents, in each of the ways that the option `order` offers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..english.features import ANIMATE
from ..english.phrases import Phrase
from ..english.syntax import ancestors, clause_of, dependent, parent, relation
from .discourse import Discourse, Entity
from .pronoun_scoring import Cue, cues_for

# The salience weights of Lappin and Leass 1994.
_ROLE_WEIGHTS = {"nsubj": 80, "obj": 50, "iobj": 40, "obl": 40}
_RECENCY_WEIGHT, _EXISTENTIAL_WEIGHT, _HEAD_NOUN_WEIGHT = 100, 70, 80
_NON_ADVERBIAL_WEIGHT, _PARALLEL_ROLE_WEIGHT = 50, 35
_SortKey = Callable[[Phrase], tuple[float, ...]]


class Candidate(NamedTuple):
    """A possible antecedent. It has cues only if the ranking is by cues."""

    phrase: Phrase
    cues: Sequence[Cue] = ()

    @property
    def points(self) -> int:
        return sum(cue.points for cue in self.cues)

    def __str__(self) -> str:
        return ", ".join(map(str, self.cues))


def rank(
    discourse: Discourse, pronoun: Phrase, compatible: Sequence[Phrase], recent: Sequence[Phrase]
) -> list[Candidate]:
    """Rank the compatible mentions, best first.

    `recent` are all the mentions in the pronoun's window. Both lists come nearest first.
    """
    options = discourse.options
    if options.order == "cues":
        return _rank_by_cues(discourse, pronoun, compatible)
    ranking = list(compatible)
    if options.order == "hobbs":
        ranking.sort(key=_hobbs_key(discourse, pronoun))
    elif options.order == "salience":
        ranking.sort(key=_salience_key(discourse, pronoun, recent))
    if options.prefer_animate and pronoun.features & ANIMATE:
        ranking.sort(key=lambda phrase: not discourse.entity(phrase).features & ANIMATE)
    return [Candidate(phrase) for phrase in ranking]


def _rank_by_cues(
    discourse: Discourse, pronoun: Phrase, compatible: Sequence[Phrase]
) -> list[Candidate]:
    """Rank entities by their points. Each is represented by its nearest mention."""
    by_entity: dict[Entity, list[Phrase]] = {}
    for phrase in compatible:
        by_entity.setdefault(discourse.entity(phrase), []).append(phrase)
    entities = list(by_entity.values())
    candidates = (
        Candidate(mentions[0], cues_for(discourse, pronoun, mentions, rivals=entities[:index]))
        for index, mentions in enumerate(entities)
    )
    return sorted(candidates, key=lambda candidate: -candidate.points)


def _hobbs_key(discourse: Discourse, pronoun: Phrase) -> _SortKey:
    """Try the pronoun's clause, its sentence, then earlier sentences, each breadth first."""
    clause = clause_of(discourse.document, pronoun.head)

    def key(phrase: Phrase) -> tuple[float, ...]:
        is_in_other_clause = clause_of(discourse.document, phrase.head) is not clause
        return -phrase.sentence, is_in_other_clause, phrase.head.depth, phrase.start

    return key


def _salience_key(discourse: Discourse, pronoun: Phrase, recent: Sequence[Phrase]) -> _SortKey:
    """Try the most salient entity first. A mention's weight halves with each later sentence."""
    salience: defaultdict[Entity, float] = defaultdict(float)
    for phrase in recent:
        distance = pronoun.sentence - phrase.sentence
        salience[discourse.entity(phrase)] += _salience_weight(discourse, phrase) * 0.5**distance

    def key(phrase: Phrase) -> tuple[float, ...]:
        bonus = _PARALLEL_ROLE_WEIGHT if phrase.role == pronoun.role else 0
        return (-salience[discourse.entity(phrase)] - bonus,)

    return key


def _salience_weight(discourse: Discourse, phrase: Phrase) -> int:
    document = discourse.document
    verb = parent(document, phrase.head)
    is_existential = phrase.role == "nsubj" and verb and dependent(document, verb, "expl")
    weight = _EXISTENTIAL_WEIGHT if is_existential else _ROLE_WEIGHTS.get(phrase.role, 0)
    if phrase.role not in ("nmod", "compound"):
        weight += _HEAD_NOUN_WEIGHT
    if not any(relation(word) == "advcl" for word in ancestors(document, phrase.head)):
        weight += _NON_ADVERBIAL_WEIGHT
    return _RECENCY_WEIGHT + weight
