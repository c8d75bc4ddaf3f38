"""Systems' outputs as a vote takes them: mentions of words, each with a head."""

from collections.abc import Sequence

from resolvers import Resolution
from scorer import Document, InputError, Mention
from scorer.document import Entity, Node, is_empty
from scorer.heads import derived_head

from .output import Output


def _words(nodes: Sequence[Node]) -> tuple[Node, ...]:
    return tuple(node for node in nodes if not is_empty(node))


def ballot_of(output: Output, parsed: Document) -> list[Entity]:
    """Without a tree, the last word stands in for an open head: *his* and *his dog* then differ."""
    if list(output.document.forms) != list(parsed.forms):
        cause = f"{output.system} splits this text into other words, so it cannot vote."
        raise InputError(cause, output.response.place)
    owners: dict[tuple[Node, ...], tuple[str, Node]] = {}
    for entity, nodes, head, _ in output.response.annotations:
        if (words := _words(nodes)) and not (head is not None and is_empty(head)):
            if head is None:
                head = derived_head(words, parsed) if parsed.has_tree else words[-1]
            owners.setdefault(words, (entity, head))
    entities: dict[str, list[Mention]] = {}
    for words, (entity, head) in owners.items():
        entities.setdefault(entity, []).append(Mention(words, head))
    return [tuple(entity) for entity in entities.values()]


def headless_in(resolution: Resolution, outputs: Sequence[Output]) -> set[Mention]:
    """The mentions whose head no voter gave."""
    given = {(_words(a.nodes), a.head) for one in outputs for a in one.response.annotations}
    return {m for entity in resolution.entities for m in entity if m not in given}
