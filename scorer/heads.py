"""Give each annotated mention its head, from the file or from a tree."""

from collections import Counter
from typing import NamedTuple

from . import limits
from .document import Annotation, Document, Entity, Mention, Node, derived_head, is_empty
from .problems import InputError, Log, quoted
from .settings import Heads, Match

CYCLE = "the tree has a cycle, which is cut here. Correct the tree."


class HeadedEntities(NamedTuple):
    """A document's entities, whose mentions all have heads."""

    entities: list[Entity]
    # Where the heads came from: "declared", "tree" or "first-node".
    sources: frozenset[str]


def allows_head_match(key: Document, heads: Heads) -> bool:
    """Tell whether the key has trees, or declared heads that the setting `heads` allows."""
    declared = (annotation.head is not None for annotation in key.annotations)
    return key.has_tree or (heads != "tree" and any(declared))


def with_heads(
    document: Document, key: Document, heads: Heads, match: Match, log: Log
) -> HeadedEntities:
    """Return a document's entities. Heads that it does not declare come from the key's tree."""
    entities: dict[str, list[Mention]] = {}
    sources, all_heads = set(), []
    for annotation in document.annotations:
        entity, nodes, head = annotation[:3]
        if head is not None and heads != "tree":
            sources.add("declared")
        elif heads != "declared" and key.has_tree:
            head = derived_head(nodes, key)
            sources.add("tree")
        else:
            head = _first_node(annotation, document, key, heads, match, log)
            sources.add("first-node")
        all_heads.append(head)
        entities.setdefault(entity, []).append(Mention(nodes, head))
    if "tree" in sources:
        for word in key.tree.cuts:
            log.warn(key.place_of(word), CYCLE, kind="cycles")
    for head, count in Counter(all_heads).most_common(1):
        if count > limits.MENTIONS_PER_HEAD:
            what, place = "the number of mentions on one head", document.place_of(max(0, int(head)))
            raise limits.exceeded(what, limits.MENTIONS_PER_HEAD, place)
    return HeadedEntities(list(map(tuple, entities.values())), frozenset(sources))


def _first_node(
    annotation: Annotation, document: Document, key: Document, heads: Heads, match: Match, log: Log
) -> Node:
    """Fall back on the first node as the head. Warn or fail if matching depends on it."""
    nodes = annotation.nodes
    is_needed_in_part = match == "partial" and document is key and not annotation.minimal
    head_matters = len(nodes) > 1 and (match == "head" or is_needed_in_part)
    place = document.place.at(annotation.line)
    if heads == "declared":
        if head_matters:
            log.warn(
                place,
                f"a mention of {quoted(annotation.entity)} declares no head, so its first word is "
                "taken, which can lower the score. `harness score --heads auto` uses the tree.",
                kind="mentions without a head",
            )
        return nodes[0]
    if head_matters:
        raise InputError(
            f"{match} matching needs the head of a mention of {quoted(annotation.entity)}, and "
            "the key has no tree to derive it from. Use --match exact.",
            place,
        )
    return next((node for node in nodes if not is_empty(node)), nodes[0])
