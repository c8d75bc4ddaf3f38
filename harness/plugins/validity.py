"""Checking a resolver's result against the contract."""

from collections.abc import Collection, Mapping, Set
from itertools import pairwise
from numbers import Real

from resolvers import Decision, Link, Mention, Resolution


def contract_violation(resolution: object, size: int, supplied: Set[Mention]) -> str | None:
    """Describe the first fault in a result for `size` words and the `supplied` mentions, if any."""
    if not isinstance(resolution, Resolution):
        return f"it returned {type(resolution).__name__}, not a Resolution"
    parts = resolution.entities, resolution.links, resolution.hidden, resolution.decisions
    if not all(isinstance(part, Collection) for part in parts):
        return "entities, links, hidden and decisions must be lists or other collections"
    entity_of: dict[Mention, int] = {}
    spans = set()
    for number, entity in enumerate(resolution.entities):
        if isinstance(entity, Mention) or not isinstance(entity, Collection) or not entity:
            return f"entity {number + 1} is not a collection of one or more mentions"
        for mention in entity:
            if not isinstance(mention, Mention) or not isinstance(mention.nodes, tuple):
                return f"{mention!r} is not a Mention with a tuple of nodes"
            if mention not in supplied and not _is_valid(mention, size):
                return f"{mention!r} needs rising word positions under {size}, its head among them"
            if mention.nodes in spans:
                return f"the span of {mention!r} is given twice"
            spans.add(mention.nodes)
            entity_of[mention] = number
    for link in resolution.links:
        if not isinstance(link, Link) or not isinstance(link.rule, str):
            return f"{link!r} is not a Link with a string for its rule"
        if entity_of.get(link.mention, -1) != entity_of.get(link.antecedent, -2):
            return f"the link from {link.mention!r} does not stay within one entity"
    if not all(isinstance(decision, Decision) for decision in resolution.decisions):
        return "each of its decisions must be a Decision"
    if not isinstance(resolution.scores, Mapping):
        return "scores must map mentions to probabilities"
    for mention, score in resolution.scores.items():
        if mention not in entity_of:
            return f"{mention!r} has a score, but is in no entity"
        if not (isinstance(score, Real) and 0 <= float(score) <= 1):
            return f"the score {score!r} of {mention!r} is not a number from 0 to 1"
    return None


def _is_valid(mention: Mention, size: int) -> bool:
    nodes = mention.nodes
    return (
        all(type(node) is int for node in (*nodes, mention.head))
        and mention.head in nodes
        and nodes[0] >= 0
        and nodes[-1] < size
        and all(a < b for a, b in pairwise(nodes))
    )
