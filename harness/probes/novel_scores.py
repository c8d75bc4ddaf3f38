"""Scores a system's entities and speakers on one novel."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from scorer.assignment import match_by_component
from scorer.spacing import Span

from .novels import KINDS, NAME, Novel

ALL, SPEAKERS = "all", "speakers"
FIGURES = ALL, *KINDS, SPEAKERS
# An entity is a part of a split character if it has this many of her references, and this share.
_MIN_PART_REFERENCES, _MIN_PART_SHARE = 2, 0.1


class Letters:
    """A text's letters and digits. Tools change spaces and quotation marks, but keep these."""

    def __init__(self, text: str) -> None:
        self.text = "".join(filter(str.isalnum, text))
        self._before = list(accumulate(map(str.isalnum, text), initial=0))

    def position(self, offset: int) -> int:
        """Return the number of letters before a character of the text."""
        return self._before[offset]

    def within(self, span: Span) -> range:
        return range(self._before[span[0]], self._before[span[1]])


class Answer(NamedTuple):
    """What a system found in a novel. Ranges are positions in `Letters`."""

    # Each with its entity's number.
    mentions: Sequence[tuple[range, int]] = ()
    # Each with the number of its speaker's entity.
    quotations: Sequence[tuple[range, int | None]] = ()


class Merge(NamedTuple):
    """An entity that holds most of the references, or most of the names, of several characters."""

    characters: Sequence[str]
    references: int
    # Those of them who are major characters, and most of whose names it holds.
    major_by_names: Sequence[str]


class Split(NamedTuple):
    character: str
    references: int
    # How many of them each of the character's main entities has.
    parts: Sequence[int]


class NovelScore(NamedTuple):
    novel: str
    # Both are by the names in `FIGURES`.
    right: Mapping[str, int]
    totals: Mapping[str, int]
    has_speakers: bool
    merged: Sequence[Merge]
    split: Sequence[Split]

    def accuracy(self, figure: str) -> float | None:
        is_defined = self.totals[figure] and (self.has_speakers or figure != SPEAKERS)
        return self.right[figure] / self.totals[figure] if is_defined else None

    @property
    def merges_major_characters(self) -> bool:
        return any(len(merge.major_by_names) > 1 for merge in self.merged)


def score_novel(novel: Novel, answer: Answer) -> NovelScore:
    """Pair characters with entities so that most references agree, and count those that do."""
    letters = Letters(novel.text)
    entity_at: dict[int, int] = {}
    # The shortest mention comes last, and so keeps its letters.
    for span, number in sorted(answer.mentions, key=lambda mention: -len(mention[0])):
        entity_at.update(dict.fromkeys(span, number))
    found = [
        (kind, character, entity_at.get(letters.position(offset)))
        for offset, kind, character in novel.references
    ]
    references: defaultdict[str, Counter[int | None]] = defaultdict(Counter)
    names: defaultdict[str, Counter[int | None]] = defaultdict(Counter)
    for kind, character, entity in found:
        references[character][entity] += 1
        names[character][entity] += kind == NAME
    pairs = _best_pairs(references)
    verdicts = [
        (figure, (character, entity) in pairs)
        for kind, character, entity in found
        for figure in (ALL, kind)
    ]
    verdicts += ((SPEAKERS, pair in pairs) for pair in _speakers(novel, letters, answer))
    return NovelScore(
        novel.name,
        Counter(figure for figure, is_right in verdicts if is_right),
        Counter(figure for figure, _ in verdicts),
        bool(answer.quotations),
        sorted(_merges(novel, references, names), key=lambda merge: -merge.references),
        sorted(_splits(references), key=lambda split: -split.references),
    )


def _best_pairs(references: Mapping[str, Counter[int | None]]) -> set[tuple[str, int | None]]:
    characters = list(references)
    weights = {
        (row, entity): count
        for row, character in enumerate(characters)
        for entity, count in references[character].items()
        if entity is not None
    }
    return {(characters[row], entity) for row, entity in match_by_component(weights)}


def _speakers(novel: Novel, letters: Letters, answer: Answer) -> Iterator[tuple[str, int | None]]:
    """Yield each quotation's speaker, and the entity that is given most of its letters."""
    speaker_at = {position: speaker for span, speaker in answer.quotations for position in span}
    for spans, character in novel.quotations:
        given = Counter(speaker_at.get(at) for span in spans for at in letters.within(span))
        yield character, max(given, key=given.__getitem__, default=None)


def _holder_of_most(counts: Counter[int | None]) -> int | None:
    return next((entity for entity, count in counts.items() if 2 * count > counts.total()), None)


def _merges(
    novel: Novel,
    references: Mapping[str, Counter[int | None]],
    names: Mapping[str, Counter[int | None]],
) -> Iterator[Merge]:
    held: defaultdict[int | None, list[str]] = defaultdict(list)
    for character in sorted(references, key=lambda character: -references[character].total()):
        for holder in {_holder_of_most(references[character]), _holder_of_most(names[character])}:
            held[holder].append(character)
    for entity, characters in held.items():
        if entity is not None and len(characters) > 1:
            by_names = [name for name in characters if _holder_of_most(names[name]) == entity]
            major = [name for name in by_names if name in novel.major_characters]
            yield Merge(characters, sum(references[name][entity] for name in characters), major)


def _splits(references: Mapping[str, Counter[int | None]]) -> Iterator[Split]:
    for character, counts in references.items():
        least = max(_MIN_PART_REFERENCES, _MIN_PART_SHARE * counts.total())
        parts = [n for entity, n in counts.most_common() if entity is not None and n >= least]
        if len(parts) > 1:
            yield Split(character, counts.total(), parts)
