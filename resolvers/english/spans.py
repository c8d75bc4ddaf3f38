"""The extent of a noun phrase around its head."""

from collections.abc import Callable
from itertools import compress

from scorer import Document, Mention, Word

from .syntax import relation

_INSIDE = frozenset({"det", "amod", "nummod", "compound", "flat", "nmod", "acl", "goeswith"})
_CLAUSE_AROUND = frozenset({"nsubj", "csubj", "cop", "aux", "mark", "case", "expl"})
_CONJUNCTS = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_PARTNERS = {")": "(", "]": "[", "”": "“", "’": "‘", '"': '"', "'": "'"}
_PARTNERS |= {opening: closing for closing, opening in _PARTNERS.items()}


class Spans:
    """Spans grow only over whole neighbouring subtrees, so no two of them can cross."""

    def __init__(self, document: Document, appositions: bool = False) -> None:
        self._document = document
        self._inside = _INSIDE | {"appos"} if appositions else _INSIDE
        size, children = len(document.words), document.children
        self._starts, self._ends = starts, ends = list(range(size)), list(range(1, size + 1))
        parents = compress(range(size), children)
        for at in sorted(parents, key=lambda at: document.words[at].depth, reverse=True):
            for child in reversed(children[at]):
                if ends[child.position] == starts[at]:
                    starts[at] = starts[child.position]
            for child in children[at]:
                if starts[child.position] == ends[at]:
                    ends[at] = ends[child.position]

    def phrase(self, head: Word) -> Mention:
        if not self._document.children[head.position]:
            return Mention.span(head.position, head.position + 1, head.position)
        return self._grow(head, lambda child: self._belongs(head, child), stop_at="conj")

    def group(self, head: Word) -> Mention | None:
        """The whole of a coordination that starts with this head."""
        children = self._document.children[head.position]
        if not any(map(self._is_conjunct, children)):
            return None
        return self._grow(
            head, lambda child: self._is_conjunct(child) or self._belongs(head, child)
        )

    def clause(self, predicate: Word) -> Mention:
        outside = ("cc", "punct", "discourse", "parataxis", "conj")
        return self._grow(predicate, lambda child: relation(child) not in outside, whole=True)

    def _is_conjunct(self, word: Word) -> bool:
        return (
            word.deprel == "conj"
            and word.upos in _CONJUNCTS
            and not any(
                relation(child) in ("cop", "nsubj")
                for child in self._document.children[word.position]
            )
        )

    def _belongs(self, head: Word, child: Word) -> bool:
        link = relation(child)
        if child.position > head.position:
            return link in self._inside or (link == "case" and child.upos == "PART")
        # A clause before its noun, as in *Raised in Leeds, Ada*, is an adjunct.
        return link in self._inside and link != "acl"

    def _grow(
        self, head: Word, belongs: Callable[[Word], bool], stop_at: str = "", whole: bool = False
    ) -> Mention:
        at = head.position
        children = self._document.children[at]
        start = reach = at
        for child in reversed(children):
            if child.position < at:
                if self._ends[child.position] != reach:
                    break
                if not whole and relation(child) in _CLAUSE_AROUND:
                    break
                reach = self._starts[child.position]
                if belongs(child):
                    start = reach
        end = reach = at + 1
        for child in children:
            if child.position > at:
                if self._starts[child.position] != reach:
                    break
                link = relation(child)
                if link == stop_at or (not whole and link in ("nsubj", "cop")):
                    break
                reach = self._ends[child.position]
                if belongs(child):
                    end = reach
        return self._trimmed(start, end, at)

    def _trimmed(self, start: int, end: int, head: int) -> Mention:
        while start < head and self._is_loose(start, start + 1, end):
            start += 1
        while end - 1 > head and self._is_loose(end - 1, start, end - 1):
            end -= 1
        return Mention.span(start, end, head)

    def _is_loose(self, at: int, start: int, end: int) -> bool:
        """Punctuation, unless it is a bracket whose partner lies between `start` and `end`."""
        word = self._document.words[at]
        return (
            word.upos == "PUNCT" and _PARTNERS.get(word.form) not in self._document.forms[start:end]
        )
