"""Giving each entity a type. This module needs no torch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import Mention, Resolution
from .scored import ScoredMention


def with_types(
    resolution: Resolution, mentions: Sequence[ScoredMention], names: Sequence[str]
) -> Resolution:
    """Give each entity the type with the highest probability, summed over its mentions."""
    if not names:
        return resolution
    probabilities = {scored.mention: scored.types for scored in mentions}
    types: dict[Mention, str] = {}
    for entity in resolution.entities:
        total = np.sum([probabilities[mention] for mention in entity], axis=0)
        types |= dict.fromkeys(entity, names[total.argmax()])
    return replace(resolution, types=types)
