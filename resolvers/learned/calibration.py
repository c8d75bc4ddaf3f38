"""Choosing the temperature under which dev's true antecedents are likeliest."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..neural.features import Array
from .candidates import mention_table
from .scored import ScoredMention

# From 0.7 to 3.
_TEMPERATURES = np.arange(14, 61) / 20
_MIN_PROBABILITY = 1e-30


def best_temperature(documents: Iterable[tuple[Sequence[ScoredMention], Array]]) -> float:
    """Each document is its candidates, scored at temperature 1, and a `PreparedDocument.gold`."""
    likelihoods = np.zeros(len(_TEMPERATURES))
    for mentions, gold in documents:
        entities = _entities(mentions, gold)
        for scored, entity in zip(mentions, entities, strict=True):
            probabilities = scored.probabilities[0]
            corefers = (entities[list(scored.antecedents)] == entity) & (probabilities[1:] > 0)
            corefers &= entity > 0
            is_correct = np.append(not corefers.any(), corefers)
            weights = probabilities ** (1 / _TEMPERATURES[:, None])
            correct = weights[:, is_correct].sum(1) / weights.sum(1)
            likelihoods += np.log(correct.clip(min=_MIN_PROBABILITY))
    return float(_TEMPERATURES[likelihoods.argmax()]) if likelihoods.any() else 1.0


def _entities(mentions: Sequence[ScoredMention], gold: Array) -> Array:
    """Return the entity of the gold mention with each candidate's anchor and slot, or 0."""
    entity_at = {(anchor, slot): entity for anchor, slot, *_, entity in gold.tolist()}
    entities = np.zeros(len(mentions), np.int64)
    table = mention_table([scored.mention for scored in mentions], has_heads=True)
    for anchor, slot, *_, index in table.tolist():
        entities[index] = entity_at.get((anchor, slot), 0)
    return entities
