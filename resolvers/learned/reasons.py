"""Putting into words why the network made a link."""

from collections.abc import Sequence

from ..neural.features import Array
from .pair_features import GROUPS, PAIR_FEATURES

# A smaller change in a link's probability is not reported.
_MIN_CHANGE = 0.05


def reason_for(ablations: Sequence[float], values: Array) -> tuple[str, str]:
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
