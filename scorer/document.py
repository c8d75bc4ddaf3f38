"""The one document model behind every format and every resolver."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from .problems import Place
from .words import ROOT, Tree, Word, parse_tree, parse_words

# A word is its position in the document, an int from 0. An empty node is a fraction between two
# words, so that nodes sort in text order and two files may differ in their empty nodes.
Node: TypeAlias = float
Dependency: TypeAlias = tuple[Node, str]
MAX_DECIMAL = 2**19 - 1


def empty_node(word_before: int, decimal: int, opens_sentence: bool = False) -> Node:
    """`opens_sentence` keeps a sentence's 0.1 apart from the N.1 that ends the one before."""
    return word_before + 0.5 * opens_sentence + decimal / 2**20


def is_empty(node: Node) -> bool:
    return node % 1 != 0


class Mention(NamedTuple):
    """Nodes in text order, one of which is the head."""

    nodes: tuple[Node, ...]
    head: Node

    @classmethod
    def span(cls, start: int, end: int, head: int) -> "Mention":
        """The words from `start` up to, but not including, `end`."""
        return cls(tuple(range(start, end)), head)

    @property
    def start(self) -> int:
        return -int(-self.nodes[0] // 1)

    @property
    def end(self) -> int:
        """The position after the last word."""
        return int(self.nodes[-1] // 1) + 1


Entity: TypeAlias = tuple[Mention, ...]


def reading_order(mention: Mention) -> tuple[Node, Node, tuple[Node, ...]]:
    """Sort key: by first node, the outer mention before the inner."""
    return mention.nodes[0], -mention.nodes[-1], mention.nodes


class Annotation(NamedTuple):
    """A mention as a file states it, which may leave the head open."""

    entity: str
    nodes: tuple[Node, ...]
    head: Node | None
    line: int


class Sentence(NamedTuple):
    start: int
    end: int
    id: str | None = None
    speaker: str | None = None
    addressee: str | None = None
    opens_paragraph: bool = False


class MultiwordToken(NamedTuple):
    start: int
    end: int
    form: str
    space_after: bool


@dataclass(frozen=True)
class Document:
    """Words and sentences, with whatever trees and coreference the file gave them."""

    id: str | None
    forms: Sequence[str]
    sentences: Sequence[Sentence] = ()
    annotations: Sequence[Annotation] = ()
    # Each word's CoNLL-U line. Scoring needs few columns, so they are parsed on demand.
    rows: Sequence[str] = ()
    # With their DEPS. None where the format has no way to write an empty node.
    empty_nodes: Mapping[Node, frozenset[Dependency]] | None = None
    multiword_tokens: Sequence[MultiwordToken] = ()
    genre: str | None = None
    format: str = "conllu"
    place: Place = field(default=Place("<document>"), compare=False)
    word_lines: Sequence[int] = field(default=(), compare=False)

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self.forms)} words>"

    @cached_property
    def tree(self) -> Tree:
        """The basic dependencies, with any cycle cut."""
        return parse_tree(self.rows, [sentence[:2] for sentence in self.sentences], self.place_of)

    @cached_property
    def has_tree(self) -> bool:
        """False where HEAD is `_` throughout, or a placeholder 0 with no relation."""
        columns = (row.split("\t", 8) for row in self.rows)
        return any(cells[6] not in ("_", "0") or cells[7] == "root" for cells in columns)

    @cached_property
    def words(self) -> Sequence[Word]:
        return parse_words(self.rows, [sentence[:2] for sentence in self.sentences], self.tree)

    @cached_property
    def children(self) -> Sequence[Sequence[Word]]:
        """Each word's dependents in text order, by its position."""
        children: list[list[Word]] = [[] for _ in self.words]
        for word in self.words:
            if word.parent != ROOT:
                children[word.parent].append(word)
        return children

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [sentence.end for sentence in self.sentences[:-1]]

    def sentence_of(self, node: Node) -> int:
        """The number of the node's sentence, from 0."""
        return bisect_right(self._sentence_ends, node + 0.5)

    def head_of(self, mention: Mention) -> Word:
        return self.words[int(mention.head)]

    def words_of(self, mention: Mention) -> list[Word]:
        return [self.words[int(node)] for node in mention.nodes if not is_empty(node)]

    def text_of(self, mention: Mention) -> str:
        """The mention's words joined by spaces, with ∅ for an empty node."""
        return " ".join("∅" if is_empty(node) else self.forms[int(node)] for node in mention.nodes)

    def place_of(self, word: int) -> Place:
        if not self.word_lines:
            return self.place
        return self.place.at(self.word_lines[min(word, len(self.word_lines) - 1)])
