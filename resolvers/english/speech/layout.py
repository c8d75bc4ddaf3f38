"""Which of a document's words are quoted, and which of those address somebody."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from operator import attrgetter
from typing import NamedTuple

from scorer import Document, Mention, Word

from ..syntax import parent, relation

_DOUBLE, _SINGLE = "double", "single"
_OPENING = {"“": _DOUBLE, "``": _DOUBLE, "«": _DOUBLE, "„": _DOUBLE, "‘": _SINGLE, "`": _SINGLE}
_CLOSING = {"”": _DOUBLE, "''": _DOUBLE, "»": _DOUBLE, "’": _SINGLE}
_STRAIGHT = {'"': _DOUBLE, "'": _SINGLE}
# In words. In a file without paragraphs, a mark that is never closed must not swallow the rest.
_LONGEST_QUOTATION = 600
# In words. Labels make a text a transcript only if they recur, and often enough.
_LONGEST_LABEL, _MAX_SENTENCES_PER_TURN = 4, 20


class Quoted(NamedTuple):
    """The words between a pair of quotation marks, within one paragraph."""

    start: int
    end: int
    # False where the paragraph ends first, as when a speech runs on into the next.
    is_closed: bool = True


class _Mark(NamedTuple):
    position: int
    style: str
    # None if it may open or close.
    opens: bool | None


class Layout:
    """A document's paragraphs and quoted words."""

    def __init__(self, document: Document) -> None:
        self.document = document
        openings = [sentence.opens_paragraph for sentence in document.sentences]
        self.has_paragraphs = any(openings[1:])
        self._paragraphs = list(accumulate(openings))
        # Where paragraphs start or, without any, sentences; and where the document ends.
        starts = (
            s.start for s in document.sentences if s.opens_paragraph or not self.has_paragraphs
        )
        self._breaks = [*starts, len(document.forms)]
        self._has_spacing = not all(word.space_after for word in document.words)
        # In a transcript, the speech of each turn and the head of the label before it.
        self.labelled = dict(_labelled_turns(document))
        self.quoted = list(self.labelled or self._find_quoted(0, len(document.forms)))
        # For each word: 0 in narration, 1 in a quotation or one of its marks.
        self.is_quoted = bytearray(len(document.forms))
        for start, end, is_closed in self.quoted:
            self.is_quoted[start - 1 : end + is_closed] = [1] * (end + is_closed - start + 1)

    def paragraph_of(self, position: int) -> int:
        return self._paragraphs[self.document.words[position].sentence]

    def spoken_in(self, pieces: Sequence[Quoted]) -> list[Word]:
        """Return the words of these quotations, without those of quotations within them."""
        spoken: list[Word] = []
        for start, end, _ in pieces:
            for inner in self._find_quoted(start, end):
                if inner.is_closed:
                    spoken += self.document.words[start : inner.start]
                    start = inner.end
            spoken += self.document.words[start:end]
        return spoken

    def is_vocative(self, mention: Mention) -> bool:
        """Return whether a quoted mention addresses somebody, as in *Well, Ada, come in*."""
        head = self.document.head_of(mention)
        if head.deprel == "vocative":
            return True
        is_argument = relation(head) in ("nsubj", "conj", "obl", "nmod")
        return not is_argument and self._is_set_off(mention.start, mention.end, head)

    def stands_apart(self, word: Word) -> bool:
        """Return whether a word addresses somebody, as in *Yes, sir*."""
        return word.deprel == "vocative" or self._is_set_off(word.position, word.position + 1, word)

    def _is_set_off(self, start: int, end: int, head: Word) -> bool:
        words = self.document.words
        if start == 0 or end == len(words):
            return False
        above = parent(self.document, head)
        if head.deprel == "appos" and above and above.upos in ("NOUN", "PROPN"):
            return False
        return words[start - 1].upos in ("PUNCT", "INTJ") and words[end].upos == "PUNCT"

    def _find_quoted(self, first: int, last: int) -> Iterator[Quoted]:
        """The outermost quotations among the words from `first` up to `last`."""
        marks = list(filter(None, map(self._mark, self.document.words[first:last])))
        resume = first
        for index, mark in enumerate(marks):
            if mark.position < resume or mark.opens is False:
                continue
            limit = min(last, self._limit(mark.position))
            later = (marks[at] for at in range(index + 1, len(marks)))
            following = next(
                (m for m in later if m.style == mark.style or m.position >= limit), None
            )
            if piece := self._opened_by(mark, following, limit):
                resume = piece.end + piece.is_closed
                if piece.start < piece.end:
                    yield piece

    def _opened_by(self, mark: _Mark, following: _Mark | None, limit: int) -> Quoted | None:
        """`following` is the next mark of that style, or else the first at or after `limit`."""
        start = mark.position + 1
        if not following or following.position >= limit:
            # An apostrophe that only looks like an opening mark is not followed by another.
            runs_on = following is not None and following.position == limit
            return (
                Quoted(start, limit, is_closed=False) if mark.style == _DOUBLE or runs_on else None
            )
        if following.opens and self._opens_sentence(following.position):
            # A second opening mark starts a new paragraph of the same speech.
            return Quoted(start, following.position, is_closed=False)
        is_closed = not following.opens or mark.style == _DOUBLE
        return Quoted(start, following.position) if is_closed else None

    def _mark(self, word: Word) -> _Mark | None:
        form, at = word.form, word.position
        style = _OPENING.get(form) or _CLOSING.get(form) or _STRAIGHT.get(form)
        if not style:
            return None
        if form in _OPENING:
            return _Mark(at, style, opens=True)
        follows_word = at > 0 and self.document.forms[at - 1][-1:].isalnum()
        if style == _SINGLE and word.upos != "PUNCT" and follows_word:
            return None
        return _Mark(at, style, opens=False if form in _CLOSING else self._opens(word))

    def _opens(self, mark: Word) -> bool | None:
        """Whether a straight mark opens a quotation, by the spaces around it. None if unclear."""
        at = mark.position
        space_before = at == 0 or self.document.words[at - 1].space_after
        if self._has_spacing and space_before != mark.space_after:
            return space_before
        return True if space_before and self._opens_sentence(at) else None

    def _opens_sentence(self, position: int) -> bool:
        return self.document.sentences[self.document.words[position].sentence].start == position

    def _limit(self, position: int) -> int:
        """Where a quotation that opens here ends at the latest."""
        reach = 0 if self.has_paragraphs else _LONGEST_QUOTATION
        return self._breaks[
            min(bisect_right(self._breaks, position + reach), len(self._breaks) - 1)
        ]


def _labelled_turns(document: Document) -> list[tuple[Quoted, Word]]:
    """The turns of a transcript or a play, each of which starts like *ADA:* or *Dr. Berg:*."""
    labels = []
    for sentence in document.sentences:
        opening = document.words[sentence.start : sentence.end][: _LONGEST_LABEL + 1]
        label = list(takewhile(lambda word: word.form[:1].isupper() or word.form == ".", opening))
        if 0 < len(label) < len(opening) and opening[len(label)].form == ":":
            labels.append(label)
    uses = Counter(tuple(word.form for word in label) for label in labels)
    repeated = sum(count for count in uses.values() if count > 1)
    if len(uses) < 2 or repeated < max(2, len(document.sentences) / _MAX_SENTENCES_PER_TURN):
        return []
    ends = [*(label[0].position for label in labels[1:]), len(document.forms)]
    return [
        (Quoted(label[-1].position + 2, end, is_closed=False), min(label, key=attrgetter("depth")))
        for label, end in zip(labels, ends, strict=True)
        if label[-1].position + 2 < end
    ]
