"""Decoding: joining each mention to its likeliest entity, and giving the reasons.

It runs no network and never changes its input, so the same scores can be decoded more than once.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log2
from typing import NamedTuple

from .. import Decision, Link, Mention, Resolution
from ..english.features import names
from ..neural.features import Array
from .config import ModelConfig, Scheme
from .pair_features import GROUPS, PAIR_FEATURES

# A smaller change in a link's probability is not reported.
_MIN_CHANGE = 0.05
# Which of the entities that a mention did not join are reported.
_MIN_RIVAL_PROBABILITY, _MAX_RIVALS = 0.01, 3


class ScoredMention(NamedTuple):
    """A candidate mention, with the networks' output for its k possible antecedents."""

    mention: Mention
    # Whether it is more likely than not to be a mention. If not, it is output only when linked.
    is_likely: bool
    is_name: bool
    # MALE or FEMALE if it is a pronoun or has a title that shows one, and otherwise 0.
    gender: int
    # [k]: indices among the document's scored mentions. Any that is not earlier has probability 0.
    antecedents: Sequence[int]
    # [ablations, 1 + k]. Column 0 is for having no antecedent. Row 0 has all the pair features.
    # If reasons are wanted, each further row lacks one of GROUPS, and the last lacks them all.
    probabilities: Array
    pair_features: Array  # [k, PAIR_FEATURES]


@dataclass(eq=False)
class Entity:
    """An entity so far. Its mentions are indices into `Decoder.mentions`."""

    members: list[int] = field(default_factory=list)
    gender: int = 0
    latest_name: int | None = None


class Decoder:
    """Builds a document's entities from its scored mentions, which are added in order.

    Args:
        scheme: Says whether singletons and heads are output.
        threshold: The lowest probability at which a mention is linked.
        gender_guard: Whether a *he* or *Mr.* is kept from a *she* or *Mrs.*, and the reverse.
    """

    def __init__(self, scheme: Scheme, threshold: float = 0.0, gender_guard: bool = True) -> None:
        self._scheme, self._threshold, self._gender_guard = scheme, threshold, gender_guard
        self.mentions: list[ScoredMention] = []
        self._entity_of: list[Entity] = []
        self._links: list[Link] = []
        self._decisions: list[Decision] = []
        self._scores: dict[Mention, float] = {}

    def decode(self, mentions: Iterable[ScoredMention]) -> Resolution:
        """Add the mentions, such as another decoder's, and return the result."""
        for scored in mentions:
            self.add(scored)
        return self.resolution()

    def add(self, scored: ScoredMention) -> None:
        """Link a mention to the likeliest entity that it may join, or start a new entity.

        An entity's probability is the sum over its mentions. Those of forbidden entities are
        removed, and the rest are scaled to add up to 1.
        """
        probabilities = scored.probabilities[0].tolist()
        columns = self._columns_by_entity(scored, probabilities)
        sums = {entity: sum(probabilities[at] for at in columns[entity]) for entity in columns}
        conflicts = {entity: why for entity in columns if (why := self._conflict(scored, entity))}
        allowed = [entity for entity in columns if entity not in conflicts]
        totals = scored.probabilities[:, [0, *(at for e in allowed for at in columns[e])]].sum(1)
        chances = {entity: sums[entity] / totals[0] for entity in allowed}
        no_antecedent = probabilities[0] / totals[0]
        ranked = sorted(allowed, key=lambda entity: -chances[entity])

        def likeliest_in(entity: Entity) -> tuple[Mention, Array]:
            best = max(columns[entity], key=probabilities.__getitem__) - 1
            return self.mentions[scored.antecedents[best]].mention, scored.pair_features[best]

        best_chance = chances[ranked[0]] if ranked else 0.0
        is_linked = best_chance > no_antecedent and best_chance >= self._threshold
        chosen = ranked.pop(0) if is_linked else Entity()
        if is_linked:
            ablations = (scored.probabilities[:, columns[chosen]].sum(1) / totals).tolist()
            antecedent, values = likeliest_in(chosen)
            self._links.append(Link(scored.mention, antecedent, *_reason(ablations, values)))
            self._scores[scored.mention] = round(ablations[0], 4)
        # A link always shows its runner-up.
        rivals = {
            entity: f"probability {chances[entity]:.2f}"
            for rank, entity in enumerate(ranked[:_MAX_RIVALS])
            if chances[entity] >= _MIN_RIVAL_PROBABILITY or (rank == 0 and is_linked)
        }
        rivals |= {entity: why for entity, why in conflicts.items() if sums[entity] >= _MIN_CHANGE}
        rejected = [(likeliest_in(entity)[0], why) for entity, why in rivals.items()]
        note = f"having no antecedent has probability {no_antecedent:.2f}"
        self._decisions.append(Decision(scored.mention, "learned", note, rejected))
        self._join(scored, chosen)

    def _columns_by_entity(
        self, scored: ScoredMention, probabilities: Sequence[float]
    ) -> dict[Entity, list[int]]:
        columns: dict[Entity, list[int]] = {}
        for column, antecedent in enumerate(scored.antecedents, 1):
            if probabilities[column]:
                columns.setdefault(self._entity_of[antecedent], []).append(column)
        return columns

    def _conflict(self, scored: ScoredMention, entity: Entity) -> str:
        """Say why the mention may not join the entity, or return "" if it may."""
        if self._gender_guard and scored.gender and entity.gender not in (0, scored.gender):
            return f"its entity is {names(entity.gender)[0]}, not {names(scored.gender)[0]}"
        return ""

    def _join(self, scored: ScoredMention, entity: Entity) -> None:
        index = len(self.mentions)
        self.mentions.append(scored)
        self._entity_of.append(entity)
        entity.members.append(index)
        entity.gender |= scored.gender
        if scored.is_name:
            entity.latest_name = index

    def worth_keeping(self, indices: Sequence[int], config: ModelConfig) -> list[bool]:
        """Choose which of these mentions stay candidate antecedents for the next segment.

        The latest all stay. An older entity keeps its first mention, its last and its latest name,
        while there is room. Recent, named and large entities come first.
        """

        def priority(entity: Entity) -> float:
            bonus = config.size_bonus * log2(len(entity.members))
            bonus += config.name_bonus * (entity.latest_name is not None)
            return self.mentions[entity.members[-1]].mention.start + bonus

        recent = config.recent_candidates
        kept: set[int | None] = set(indices[-recent:])
        older = (self._entity_of[at] for at in indices[:-recent] if self.mentions[at].is_likely)
        for entity in sorted(dict.fromkeys(older), key=priority, reverse=True):
            if len(kept) < recent + config.older_candidates:
                kept |= {entity.members[0], entity.latest_name, entity.members[-1]} - {None}
        return [index in kept for index in indices]

    def resolution(self) -> Resolution:
        """Return the entities so far, with their links and reasons."""
        entities = [
            [self.mentions[index].mention for index in entity.members]
            for entity in dict.fromkeys(self._entity_of)
            if len(entity.members) > 1
            or (self._scheme.has_singletons and self.mentions[entity.members[0]].is_likely)
        ]
        mentions = {mention for entity in entities for mention in entity}
        return Resolution(
            entities,
            self._links,
            decisions=[decision for decision in self._decisions if decision.mention in mentions],
            scores=self._scores,
            headless=frozenset() if self._scheme.has_heads else mentions,
        )


def _reason(ablations: Sequence[float], values: Array) -> tuple[str, str]:
    """Return a link's name and evidence, from its probability under each ablation.

    The name is the group of features that helped most. It is "combined" if only all the groups
    together helped, and "context" if even they did not.
    """
    if len(ablations) == 1:
        return "learned", ""
    full, *without_group, without_any = ablations
    moved = sorted(
        (probability, group)
        for group, probability in zip(GROUPS, without_group, strict=True)
        if abs(probability - full) >= _MIN_CHANGE
    )
    parts = [f"{p:.2f} without the {group} ({_describe(values, group)})" for p, group in moved]
    if moved and moved[0][0] < full:
        name, opening = moved[0][1], ""
    elif full - without_any < _MIN_CHANGE:
        name, opening = "context", "the context alone decided: "
        parts.insert(0, f"{without_any:.2f} without any of the named evidence")
    else:
        name, opening = "combined", "no one kind of evidence decided: "
        parts.insert(0, f"{without_any:.2f} without all of it ({_describe(values, *GROUPS)})")
    return name, f"{opening}the probability would be {'; '.join(parts)}"


def _describe(values: Array, *groups: str) -> str:
    """Put a pair's features of these groups into words."""
    descriptions = dict.fromkeys(
        feature.descriptions[value - 1]
        for feature, value in zip(PAIR_FEATURES, values.tolist(), strict=True)
        if value and feature.group in groups
    )
    return ", ".join(filter(None, descriptions)) or "of the other candidates"
