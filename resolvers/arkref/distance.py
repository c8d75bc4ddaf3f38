"""Find the nearest candidate antecedent without looking at all of them."""

from collections.abc import Iterable
from functools import partial

from scorer import Document, Word

from .mention_types import TypedMention

# A candidate after its sort key: its distance, then its head's negated position to break ties.
Ranked = tuple[int, int, TypedMention]
# Only a text without sentence breaks reaches this limit, which keeps its time linear.
_MAX_CANDIDATES_IN_SENTENCE = 100


def path_distance(document: Document, word: Word, other: Word) -> int:
    """Count the edges between two words. An edge joins each sentence's root to the next one's."""
    if word.sentence != other.sentence:
        return word.depth + other.depth + abs(word.sentence - other.sentence)
    steps = 0
    while word is not other:
        word, other = (word, other) if word.depth >= other.depth else (other, word)
        if word.depth == 0:
            # The sentence has two roots.
            return steps + 1
        word, steps = document.words[word.parent], steps + 1
    return steps


def _surface_distance(word: Word, other: Word) -> int:
    return abs(word.position - other.position)


class CandidatePool:
    """Mentions that the rules cannot tell apart, except within the anaphor's sentence.

    Those of earlier sentences rank in the same order for every anaphor, so only the best is kept.
    """

    def __init__(self, document: Document, by_path: bool) -> None:
        self._distance = partial(path_distance, document) if by_path else _surface_distance
        # At most one mention.
        self._best_earlier: list[TypedMention] = []
        self._recent: list[TypedMention] = []

    def add(self, mention: TypedMention) -> None:
        self._recent.append(mention)

    def candidates(self, head: Word) -> list[Ranked]:
        """Return the candidates for an anaphor with this head, unsorted."""
        if self._recent and self._recent[0].head.sentence < head.sentence:
            earlier = [m for m in self._recent if m.head.sentence < head.sentence]
            self._recent = [m for m in self._recent if m.head.sentence >= head.sentence]
            *_, best = min(self._ranked(head, earlier + self._best_earlier))
            self._best_earlier = [best]
        return self._ranked(head, self._best_earlier + self._recent[-_MAX_CANDIDATES_IN_SENTENCE:])

    def _ranked(self, head: Word, mentions: Iterable[TypedMention]) -> list[Ranked]:
        return [(self._distance(head, m.head), -m.head.position, m) for m in mentions]
