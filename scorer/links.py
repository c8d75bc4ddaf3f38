"""Anaphora beyond identity: the mentions that links join, members of groups, and deixis."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeAlias

from .document import (
    BRIDGE,
    SPLIT_ANTECEDENT,
    Annotation,
    Document,
    Entity,
    EntityLink,
    Mention,
    Node,
    is_empty,
)
from .settings import Settings

Nodes: TypeAlias = tuple[Node, ...]


def words_in(nodes: Nodes) -> Nodes:
    """Return a span without its empty nodes, in which files may differ. A zero stays as it is."""
    return tuple(node for node in nodes if not is_empty(node)) or nodes


def _order(nodes: Nodes) -> tuple[Node, Node]:
    return nodes[0], -nodes[-1]


def located_links(document: Document) -> list[EntityLink]:
    """Return the links with the nodes of both mentions, and without those that lack an entity.

    CorefUD names only entities. There the anaphor is the mention that starts on the link's line,
    and the antecedent is the latest mention of its entity before the anaphor, or else the first.
    """
    if not document.entity_links:
        return []
    mentions: dict[str, list[Annotation]] = {
        entity: [] for link in document.entity_links for entity in (link.antecedent, link.anaphor)
    }
    for annotation in chain(document.annotations, document.non_referring):
        if annotation.entity in mentions:
            mentions[annotation.entity].append(annotation)
    located = []
    for link in document.entity_links:
        anaphors = mentions[link.anaphor]
        antecedents = [annotation.nodes for annotation in mentions[link.antecedent]]
        if not (anaphors and antecedents):
            continue
        anaphor = _named(link.anaphor_nodes, [a.nodes for a in anaphors])
        anaphor = anaphor or _on_line(link.line, anaphors)
        antecedent = _named(link.antecedent_nodes, antecedents) or _latest(anaphor, antecedents)
        located.append(link._replace(antecedent_nodes=antecedent, anaphor_nodes=anaphor))
    return located


def _named(nodes: Nodes, spans: Sequence[Nodes]) -> Nodes:
    """Return the span that has the words of `nodes`, or nothing if there is none."""
    if not nodes or nodes in spans:
        return nodes
    return next((span for span in spans if words_in(span) == words_in(nodes)), ())


def _on_line(line: int, mentions: Sequence[Annotation]) -> Nodes:
    """Return the outer mention that opens on a line, or else the last one that opened before."""
    opened = [mention for mention in mentions if mention.line <= line]
    return max(opened, key=lambda mention: mention.line, default=mentions[0]).nodes


def _latest(anaphor: Nodes, spans: Sequence[Nodes]) -> Nodes:
    ordered = sorted(spans, key=_order)
    return ordered[max(0, bisect_left(ordered, _order(anaphor), key=_order) - 1)]


def bridges_of(document: Document) -> dict[Nodes, Nodes]:
    """Map each bridging anaphor to its antecedent. Of several, the last counts."""
    return {
        words_in(link.anaphor_nodes): words_in(link.antecedent_nodes)
        for link in located_links(document)
        if link.kind == BRIDGE
    }


def non_referring_of(document: Document) -> set[Nodes]:
    """Return the non-referring spans. Of several that share an id, only the first counts."""
    first = {annotation.entity: annotation.nodes for annotation in reversed(document.non_referring)}
    return set(map(words_in, first.values()))


class Grouped(NamedTuple):
    """A document's entities, and the members of those that have split antecedents."""

    entities: Sequence[Entity]
    # By index into `entities`.
    members: Mapping[int, Sequence[Entity]]

    def without_singletons(self) -> "Grouped":
        """Leave out the entities of one mention that neither have members nor are members."""
        members = set(chain.from_iterable(self.members.values()))
        kept = [
            at
            for at, entity in enumerate(self.entities)
            if len(entity) > 1 or at in self.members or entity in members
        ]
        return Grouped(
            [self.entities[at] for at in kept],
            {new: self.members[old] for new, old in enumerate(kept) if old in self.members},
        )


def with_members(entities: Sequence[Entity], document: Document) -> Grouped:
    """Find each entity's members, and merge the entities that have the same ones.

    `entities` are the document's, in the order of its `entity_ids`.
    """
    links = [link for link in located_links(document) if link.kind == SPLIT_ANTECEDENT]
    if not links:
        return Grouped(entities, {})
    parts: dict[str, list[str]] = {}
    for link in links:
        parts.setdefault(link.anaphor, []).append(link.antecedent)
    referring = dict(zip(document.entity_ids, entities, strict=True))
    by_id = {a.entity: (Mention(a.nodes, a.nodes[0]),) for a in document.non_referring} | referring
    merged: list[Entity] = []
    index_of: dict[frozenset[str], int] = {}
    for name, entity in referring.items():
        members = frozenset(_flattened(name, parts)) if name in parts else None
        if members and index_of.setdefault(members, len(merged)) < len(merged):
            merged[index_of[members]] += entity
        else:
            merged.append(entity)
    return Grouped(merged, {at: [by_id[m] for m in sorted(ids)] for ids, at in index_of.items()})


def _flattened(group: str, parts: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Yield a group's members, with each nested group replaced by its own members."""
    seen, waiting = {group}, [group]
    while waiting:
        for member in parts[waiting.pop()]:
            if member not in parts:
                yield member
            elif member not in seen:
                seen.add(member)
                waiting.append(member)


def scored_layer(document: Document, settings: Settings) -> Document:
    """Return the document with its discourse deixis in place of its entities, if that is scored."""
    if not settings.deixis:
        return document
    return replace(document.with_annotations(document.deixis), entity_links=document.deixis_links)
