"""Classes of mentions, entities and documents, for counting them and for breaking scores down."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .document import Document, Entity, Mention, Node, is_empty, reading_order


class Bins(NamedTuple):
    """Consecutive ranges of whole numbers, each given by its lowest number."""

    starts: Sequence[int]

    @property
    def labels(self) -> list[str]:
        """The names of the ranges, such as "1", "5–9" and "10+"."""
        ranges = (f"{a:,}" if a + 1 == b else f"{a:,}–{b - 1:,}" for a, b in pairwise(self.starts))
        return [*ranges, f"{self.starts[-1]:,}+"]

    def label(self, number: int) -> str:
        """Return the name of the range that holds a number."""
        return self.labels[bisect_right(self.starts, number) - 1]


MENTION_LENGTHS = Bins((0, 1, 2, 3, 4, 5, 10))
ENTITY_SIZES = Bins((1, 2, 3, 4, 5, 10, 50))
DOCUMENT_LENGTHS = Bins((0, 500, 1000, 2000, 5000, 10_000))
DISTANCES = Bins((0, 10, 30, 100, 300, 1000))
ZERO, UNTAGGED = "zero", "(untagged)"
MENTION_TYPES = ("pronoun", "name", "noun", "other")
_TYPE_OF_TAG = {
    ZERO: "pronoun",
    "PRON": "pronoun",
    "DET": "pronoun",
    "PROPN": "name",
    "NOUN": "noun",
}


def length_of(mention: Mention) -> int:
    """Return the number of words in a mention, which is 0 for a zero."""
    return sum(not is_empty(node) for node in mention.nodes)


def head_tag(document: Document, mention: Mention) -> str:
    """Return the UPOS tag of a mention's head."""
    if is_empty(mention.head):
        return ZERO
    tag = document.rows[int(mention.head)].split("\t", 4)[3] if document.rows else "_"
    return UNTAGGED if tag == "_" else tag


def mention_type(document: Document, mention: Mention) -> str:
    """Classify a mention by its head's tag. Numbers, clauses and untagged words are "other"."""
    return _TYPE_OF_TAG.get(head_tag(document, mention), "other")


def anaphors(entity: Entity) -> Iterator[tuple[Mention, Mention, int]]:
    """Yield each mention but the first, the mention before it, and their distance in words."""
    for antecedent, mention in pairwise(sorted(entity, key=reading_order)):
        yield mention, antecedent, mention.start - antecedent.start


def types_by_nodes(document: Document) -> dict[tuple[Node, ...], str]:
    """Map the nodes of each mention to its entity's type, if that has one."""
    types = document.entity_types
    return {a.nodes: types[a.entity] for a in document.annotations if a.entity in types}
