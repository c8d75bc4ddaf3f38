"""Find the span of the noun phrase, coordination or clause that a word heads."""

from collections.abc import Callable
from itertools import compress

from scorer import Document, Mention, Word

from .syntax import dependent, relation
from .word_lists import words

# The dependents that are part of their head's noun phrase.
_PHRASE_RELATIONS = words("det amod nummod compound flat nmod acl goeswith")
# The dependents at which a noun phrase stops. In UD, a predicate noun also heads its clause.
_LEFT_BARRIERS = words("nsubj csubj cop aux mark case expl")
_RIGHT_BARRIERS = words("nsubj cop")
_OUTSIDE_CLAUSE = words("cc punct discourse parataxis conj")
_CONJUNCT_TAGS = words("NOUN PROPN PRON NUM")
_MATCHING_BRACKET = {")": "(", "]": "[", "”": "“", "’": "‘", '"': '"', "'": "'"}
_MATCHING_BRACKET |= {opening: closing for closing, opening in _MATCHING_BRACKET.items()}


class Spans:
    """Finds spans in one document.

    A span grows from its head over whole adjacent subtrees only, so no two spans can cross.
    """

    def __init__(self, document: Document, appositions: bool = False) -> None:
        self._document = document
        self._phrase_relations = _PHRASE_RELATIONS | {"appos"} if appositions else _PHRASE_RELATIONS
        size, children = len(document.words), document.children
        # For each word, the bounds of the contiguous part of its subtree, found bottom up.
        self._starts, self._ends = starts, ends = list(range(size)), list(range(1, size + 1))
        heads = compress(range(size), children)
        for head in sorted(heads, key=lambda head: document.words[head].depth, reverse=True):
            for child in reversed(children[head]):
                if ends[child.position] == starts[head]:
                    starts[head] = starts[child.position]
            for child in children[head]:
                if starts[child.position] == ends[head]:
                    ends[head] = ends[child.position]

    def phrase(self, head: Word) -> Mention:
        """Return the noun phrase of a head, without any later conjuncts."""
        if not self._document.children[head.position]:
            return Mention.span(head.position, head.position + 1, head.position)
        return self._grow(head, lambda child: self._is_in_phrase(head, child), stop_at="conj")

    def group(self, head: Word) -> Mention | None:
        """Return the whole coordination whose first conjunct is this head, if there is one."""
        if not any(map(self._is_conjunct, self._document.children[head.position])):
            return None
        return self._grow(
            head, lambda word: self._is_conjunct(word) or self._is_in_phrase(head, word)
        )

    def clause(self, predicate: Word) -> Mention:
        """Return the clause of a predicate, without any clauses that are coordinated with it."""
        return self._grow(
            predicate, lambda word: relation(word) not in _OUTSIDE_CLAUSE, clause=True
        )

    def _is_conjunct(self, word: Word) -> bool:
        is_nominal_conjunct = word.deprel == "conj" and word.upos in _CONJUNCT_TAGS
        return is_nominal_conjunct and not dependent(self._document, word, "cop", "nsubj")

    def _is_in_phrase(self, head: Word, child: Word) -> bool:
        role = relation(child)
        if child.position > head.position:
            return role in self._phrase_relations or (role == "case" and child.upos == "PART")
        # A clause before its noun, as in *Raised in Leeds, Ada*, is an adjunct.
        return role in self._phrase_relations and role != "acl"

    def _grow(
        self, head: Word, belongs: Callable[[Word], bool], stop_at: str = "", clause: bool = False
    ) -> Mention:
        """Extend a span on each side to the furthest subtree that belongs in it.

        Growth stops at a gap, at a later dependent with the relation `stop_at` and, unless the
        span is a clause, at a barrier.
        """
        position = head.position
        children = self._document.children[position]
        start = edge = position
        for child in reversed(children):
            if child.position < position:
                is_barrier = not clause and relation(child) in _LEFT_BARRIERS
                if is_barrier or self._ends[child.position] != edge:
                    break
                edge = self._starts[child.position]
                if belongs(child):
                    start = edge
        end = edge = position + 1
        for child in children:
            if child.position > position:
                role = relation(child)
                is_barrier = role == stop_at or (not clause and role in _RIGHT_BARRIERS)
                if is_barrier or self._starts[child.position] != edge:
                    break
                edge = self._ends[child.position]
                if belongs(child):
                    end = edge
        while start < position and self._is_stray_punctuation(start, start + 1, end):
            start += 1
        while end - 1 > position and self._is_stray_punctuation(end - 1, start, end - 1):
            end -= 1
        return Mention.span(start, end, position)

    def _is_stray_punctuation(self, position: int, start: int, end: int) -> bool:
        """Return whether a word is punctuation with no matching bracket from `start` to `end`."""
        word, forms = self._document.words[position], self._document.forms
        return word.upos == "PUNCT" and _MATCHING_BRACKET.get(word.form) not in forms[start:end]
