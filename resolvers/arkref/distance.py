"""Finding the nearest candidate without looking at all of them."""

from scorer import Document, Word

from .mention_types import Typed

# Distance, then the negated position of the head, so that a tie goes to the nearer mention.
Ranked = tuple[int, int, Typed]
# Reached only by a text that was not split into sentences.
_MOST_IN_SENTENCE = 100


def path_length(document: Document, one: Word, other: Word) -> int:
    """Edges between two words, with an edge from each sentence's root to the next one's."""
    if one.sentence != other.sentence:
        return one.depth + other.depth + abs(one.sentence - other.sentence)
    steps = 0
    while one is not other:
        one, other = (one, other) if one.depth >= other.depth else (other, one)
        if one.depth == 0:
            # Two roots of one sentence.
            return steps + 1
        one, steps = document.words[one.parent], steps + 1
    return steps


class Pool:
    """Earlier mentions that any rule treats alike unless they are in the current sentence.

    From a later sentence they rank in one order whoever asks, so only the best is kept.
    """

    def __init__(self, document: Document, by_path: bool) -> None:
        self._document = document
        self._by_path = by_path
        self._best: Typed | None = None
        self._recent: list[Typed] = []

    def add(self, mention: Typed) -> None:
        self._recent.append(mention)

    def ranked(self, asker: Typed) -> list[Ranked]:
        head, recent = asker.head, self._recent
        if recent and recent[0].head.sentence < head.sentence:
            earlier = [one for one in recent if one.head.sentence < head.sentence]
            self._recent = recent = [one for one in recent if one.head.sentence >= head.sentence]
            earlier += [self._best] if self._best else []
            self._best = min([self._rank(head, one) for one in earlier])[2]
        ranked = [self._rank(head, self._best)] if self._best else []
        if recent:
            ranked += [self._rank(head, one) for one in recent[-_MOST_IN_SENTENCE:]]
        return ranked

    def _rank(self, head: Word, other: Typed) -> Ranked:
        theirs = other.head
        if self._by_path:
            return path_length(self._document, head, theirs), -theirs.position, other
        return abs(head.position - theirs.position), -theirs.position, other
