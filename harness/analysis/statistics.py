"""Corpus statistics: counts of documents, entities and mentions, and their distributions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from scorer import Document, Mention, traits
from scorer.document import BRIDGE, SPLIT_ANTECEDENT, all_nodes, is_empty

COUNTS = (
    *("documents", "sentences", "words", "mentions", "entities", "singletons"),
    *("zeros", "gaps", "nested", "bridges", "split_antecedents"),
)
# Each distribution's classes, in order. Head tags are taken from the data.
DISTRIBUTIONS = {
    "mention_lengths": traits.MENTION_LENGTHS.labels,
    "head_tags": [],
    "entity_sizes": traits.ENTITY_SIZES.labels,
    "antecedent_distances": traits.DISTANCES.labels,
}


@dataclass
class Statistics:
    name: str
    counts: Counter[str] = field(default_factory=Counter)
    # By distribution and class.
    classes: Counter[tuple[str, str]] = field(default_factory=Counter)
    genres: "dict[str, Statistics]" = field(default_factory=dict)

    def distribution(self, name: str) -> Mapping[str, int]:
        seen = (label for (kind, label), _ in self.classes.most_common() if kind == name)
        return {label: self.classes[name, label] for label in DISTRIBUTIONS[name] or seen}


def corpus_statistics(name: str, documents: Iterable[Document]) -> Statistics:
    total = Statistics(name)
    for document in documents:
        counts, classes = _counts(document), Counter(_classes(document))
        genre = document.genre
        genres = [total.genres.setdefault(genre, Statistics(genre))] if genre else []
        for statistics in total, *genres:
            statistics.counts.update(counts)
            statistics.classes.update(classes)
    total.genres = dict(sorted(total.genres.items()))
    return total


def _counts(document: Document) -> dict[str, int]:
    entities, links = document.entities, document.entity_links
    mentions = sorted(chain(*entities), key=lambda m: (m.nodes[0], -len(m.nodes)))
    plurals = {link.anaphor for link in links if link.kind == SPLIT_ANTECEDENT}
    offsets = {node: offset for offset, node in enumerate(all_nodes(document))}
    return {
        "documents": 1,
        "sentences": len(document.sentences),
        "words": len(document.forms),
        "mentions": len(mentions),
        "entities": len(entities),
        "singletons": sum(len(entity) == 1 for entity in entities),
        "zeros": sum(is_empty(mention.head) for mention in mentions),
        "gaps": sum(offsets[m.nodes[-1]] - offsets[m.nodes[0]] >= len(m.nodes) for m in mentions),
        "nested": sum(_are_nested(mentions)),
        "bridges": sum(link.kind == BRIDGE for link in links),
        "split_antecedents": len(plurals),
    }


def _are_nested(mentions: Sequence[Mention]) -> Iterator[bool]:
    """Yield whether each mention lies inside another. They are sorted by start, longest first."""
    around: list[tuple[float, set[float]]] = []
    for mention in mentions:
        nodes = set(mention.nodes)
        around = [(last, outer) for last, outer in around if last >= mention.nodes[0]]
        yield any(nodes <= outer for _, outer in around)
        around.append((mention.nodes[-1], nodes))


def _classes(document: Document) -> Iterator[tuple[str, str]]:
    for entity in document.entities:
        yield "entity_sizes", traits.ENTITY_SIZES.label(len(entity))
        for mention in entity:
            yield "mention_lengths", traits.MENTION_LENGTHS.label(traits.length_of(mention))
            yield "head_tags", traits.head_tag(document, mention)
        for *_, distance in traits.anaphors(entity):
            yield "antecedent_distances", traits.DISTANCES.label(distance)
