"""The bridges, split antecedents and non-referring expressions that only one of two files has."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import chain

from .alignment import Alignment
from .document import BRIDGE, SPLIT_ANTECEDENT, Document, Mention
from .error_types import Error
from .links import Nodes, located_links, words_in

LINK_ERROR_TYPES = (
    MISSING_BRIDGE := "missing bridge",
    EXTRA_BRIDGE := "extra bridge",
    MISSING_MEMBER := "missing split antecedent",
    EXTRA_MEMBER := "extra split antecedent",
    MISSING_NON_REFERRING := "missing non-referring expression",
    EXTRA_NON_REFERRING := "extra non-referring expression",
)


class _Side:
    """One file's links, with each span under a name that a matching span of the other shares."""

    def __init__(
        self, document: Document, mentions: Mapping[Nodes, Mention], names: Mapping[Nodes, Nodes]
    ) -> None:
        self._mentions, self._names = mentions, names
        self._links = located_links(document)
        self._non_referring = {words_in(a.nodes): a.nodes for a in document.non_referring}
        self._spans: dict[str, set[Hashable]] = {}
        for annotation in chain(document.annotations, document.non_referring):
            self._spans.setdefault(annotation.entity, set()).add(self._name(annotation.nodes))
        self._bridges = {
            (self._name(link.anaphor_nodes), self._name(link.antecedent_nodes))
            for link in self._links
            if link.kind == BRIDGE
        }
        self._groups = [link for link in self._links if link.kind == SPLIT_ANTECEDENT]

    def _name(self, nodes: Nodes) -> Nodes:
        return words_in(self._names.get(nodes, nodes))

    def _mention(self, nodes: Nodes) -> Mention:
        return self._mentions.get(nodes) or Mention(nodes, nodes[0])

    def _has_member(self, group: set[Hashable], member: set[Hashable]) -> bool:
        """Tell whether an entity that overlaps `group` has a member that overlaps `member`."""
        return any(
            self._spans[link.anaphor] & group and self._spans[link.antecedent] & member
            for link in self._groups
        )

    def lacking_in(self, other: "_Side", types: tuple[str, ...]) -> Iterator[Error]:
        """Yield what the other side lacks. `types` are those for a bridge, a member and a span."""
        bridge, member, non_referring = types
        for link in self._links:
            spans = link.anaphor_nodes, link.antecedent_nodes
            if link.kind == BRIDGE:
                if tuple(map(self._name, spans)) not in other._bridges:
                    yield Error(bridge, *map(self._mention, spans))
            elif not other._has_member(self._spans[link.anaphor], self._spans[link.antecedent]):
                yield Error(member, *map(self._mention, spans))
        for words, nodes in self._non_referring.items():
            if words not in other._non_referring:
                yield Error(non_referring, self._mention(nodes))


def link_errors(alignment: Alignment) -> Iterator[Error]:
    """Yield each link that only the key has, and then each that only the response has."""
    key, response = alignment.documents
    as_in_key = {match.nodes: mention.nodes for mention, match in alignment.matches.items()}
    first = _Side(key, {m.nodes: m for m in chain(*alignment.key)}, {})
    second = _Side(response, {m.nodes: m for m in chain(*alignment.response)}, as_in_key)
    yield from first.lacking_in(second, LINK_ERROR_TYPES[::2])
    yield from second.lacking_in(first, LINK_ERROR_TYPES[1::2])
