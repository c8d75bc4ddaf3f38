"""How each character talks, as the turns with speech tags show it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log, sqrt

from .characters import Character
from .layout import Layout
from .turns import Turn

# A character's words and lengths are mixed with this much of everybody's.
_PRIOR_WORDS, _PRIOR_TURNS = 2000, 3
_MAX_LIKENESS = 2.0


class Styles:
    """The words that each character uses, and the lengths of her turns.

    `speakers` has, for each turn, the characters whom its tag may mean, with their probabilities.
    """

    def __init__(
        self, layout: Layout, turns: Sequence[Turn], speakers: Sequence[Mapping[Character, float]]
    ) -> None:
        forms, self._speakers = layout.document.forms, speakers
        self._turns = [
            Counter(form.lower() for start, end, _ in turn.pieces for form in forms[start:end])
            for turn in turns
        ]
        self._all: Counter[str] = Counter()
        self._words: defaultdict[Character, defaultdict[str, float]]
        self._words = defaultdict(lambda: defaultdict(float))
        self._word_count: defaultdict[Character, float] = defaultdict(float)
        self._turn_count: defaultdict[Character, float] = defaultdict(float)
        self._length: defaultdict[Character, float] = defaultdict(float)
        mean = sum(log(words.total()) for words in self._turns) / len(turns)
        # How much longer than usual each turn is.
        self._lengths = [log(words.total()) - mean for words in self._turns]
        for words, length, chances in zip(self._turns, self._lengths, speakers, strict=True):
            self._all.update(words)
            for character, chance in chances.items():
                self._word_count[character] += chance * words.total()
                self._turn_count[character] += chance
                self._length[character] += chance * length
                for word, count in words.items():
                    self._words[character][word] += chance * count
        self._size = self._all.total()

    def word_likeness(self, index: int, character: Character) -> float:
        """Return how much likelier the turn's words are from this character than from anybody."""
        words, own_share = self._turns[index], self._speakers[index].get(character, 0)
        if character not in self._words:
            return 0.0
        used, size = self._words[character], words.total()
        others = self._word_count[character] - own_share * size
        total = 0.0
        for word, count in words.items():
            if usual := (self._all[word] - count) / self._size:
                uses = max(used.get(word, 0) - own_share * count, 0) + _PRIOR_WORDS * usual
                total += log(uses / (others + _PRIOR_WORDS) / usual)
        return max(-_MAX_LIKENESS, min(total / sqrt(len(words)), _MAX_LIKENESS))

    def length_likeness(self, index: int, character: Character) -> float:
        """Return a positive number if this turn and the character's are both long or both short."""
        length, own_share = self._lengths[index], self._speakers[index].get(character, 0)
        others = self._turn_count.get(character, 0) - own_share + _PRIOR_TURNS
        return length * (self._length.get(character, 0) - own_share * length) / others
