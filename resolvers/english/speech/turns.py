"""Finding quoted speech, its speech tags, and the turns that it makes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import attrgetter
from typing import NamedTuple

from scorer import Document, Mention, Word

from ..syntax import dependent, dependents, parent, relation, subject_of
from ..word_lists import words

_DOUBLE, _SINGLE = "double", "single"
_OPENING = {"“": _DOUBLE, "``": _DOUBLE, "«": _DOUBLE, "„": _DOUBLE, "‘": _SINGLE, "`": _SINGLE}
_CLOSING = {"”": _DOUBLE, "''": _DOUBLE, "»": _DOUBLE, "’": _SINGLE}
_STRAIGHT = {'"': _DOUBLE, "'": _SINGLE}
_FULL_STOPS = (".", "?", "!")
_PAUSES = (",", "?", "!", "—", "–", "-", "…", "...", ";", ":")
# In words. In a file without paragraphs, a mark that is never closed must not swallow the rest.
_LONGEST_QUOTATION = 600
# In words: how far after a quotation the verb of its tag may stand.
_LONGEST_TAG = 7
_MAX_UNTAGGED_PARAGRAPHS = 2
# In words. Labels make a text a transcript only if they recur, and often enough.
_LONGEST_LABEL, _MAX_SENTENCES_PER_TURN = 4, 20
SPEECH_VERBS = words(
    "say tell ask answer reply add state write explain shout whisper cry call continue remark note "
    "comment declare insist think wonder mutter exclaim announce claim recall respond argue murmur "
    "inquire enquire demand observe repeat retort return suggest agree admit protest interrupt "
    "plead sigh snap yell scream begin resume rejoin pursue speak urge groan growl roar sob gasp "
    "stammer laugh conclude warn"
)


class Quoted(NamedTuple):
    """The words between a pair of quotation marks, within one paragraph."""

    start: int
    end: int
    # False where the paragraph ends first, as when a speech runs on into the next.
    is_closed: bool = True


class Tag(NamedTuple):
    """A speech tag, such as *said Ada*."""

    # For the label of a turn in a transcript, both are the label's head.
    verb: Word
    subject: Word

    def text(self, document: Document) -> str:
        """Return the tag as it is written, from the subject to the verb or the reverse."""
        parts = dependents(document, self.subject, "det", "flat", "compound", "nmod", "amod")
        near = [word for word in parts if word.deprel != "nmod"]
        positions = [word.position for word in (*self, *near)]
        start, end = document.offsets[min(positions)][0], document.offsets[max(positions)][1]
        words = document.text[start:end].split()
        if len(words) > _LONGEST_TAG:
            words[_LONGEST_TAG // 2 : -1] = ["…"]
        return " ".join(words)


@dataclass
class Turn:
    """What one speaker says in a row, which may be broken by a tag or run over paragraphs."""

    pieces: list[Quoted]
    tag: Tag | None = None

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end


class Layout:
    """A document's paragraphs and quoted words."""

    def __init__(self, document: Document) -> None:
        self.document = document
        openings = [sentence.opens_paragraph for sentence in document.sentences]
        self.has_paragraphs = any(openings[1:])
        self._paragraphs = list(accumulate(openings))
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

    def spoken_in(self, turn: Turn) -> list[Word]:
        """Return the speaker's own words, without those that she quotes from others."""
        spoken: list[Word] = []
        for start, end, _ in turn.pieces:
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
        marks = [
            (word, *mark) for word in self.document.words[first:last] if (mark := self._mark(word))
        ]
        number = 0
        while number < len(marks):
            word, style, opens = marks[number]
            number += 1
            if opens is False:
                continue
            start, limit = word.position + 1, min(last, self._limit(word))
            later = number
            while later < len(marks) and marks[later][0].position < limit:
                if marks[later][1] == style:
                    break
                later += 1
            if later < len(marks) and marks[later][0].position < limit:
                # A second opening mark starts a new paragraph of the same speech.
                end, is_closed = marks[later][0].position, not marks[later][2]
                if is_closed or self._opens_sentence(end):
                    yield from [Quoted(start, end, is_closed)] if start < end else []
                    number = later + is_closed
                    continue
                if style == _DOUBLE:
                    yield from [Quoted(start, end)] if start < end else []
                    number = later + 1
                    continue
            # An apostrophe that only looks like an opening mark is not followed by another.
            runs_on = later < len(marks) and marks[later][0].position == limit
            if start < limit and (style == _DOUBLE or runs_on):
                yield Quoted(start, limit, is_closed=False)
                number = later

    def _mark(self, word: Word) -> tuple[str, bool | None] | None:
        """A quotation mark's style, and whether it opens; None for that if it may do either."""
        form, at, all_words = word.form, word.position, self.document.words
        style = _OPENING.get(form) or _CLOSING.get(form) or _STRAIGHT.get(form)
        if not style:
            return None
        if form in _OPENING:
            return style, True
        follows_word = at > 0 and all_words[at - 1].form[-1:].isalnum()
        if style == _SINGLE and word.upos != "PUNCT" and follows_word:
            return None
        if form in _CLOSING:
            return style, False
        if not self._has_spacing:
            return style, True if self._opens_sentence(at) else None
        is_first = self._opens_sentence(at)
        space_before = at == 0 or all_words[at - 1].space_after
        if space_before != word.space_after:
            return style, space_before
        return style, True if is_first and space_before else None

    def _opens_sentence(self, position: int) -> bool:
        return self.document.sentences[self.document.words[position].sentence].start == position

    def _limit(self, mark: Word) -> int:
        """Where a quotation that opens with this mark ends at the latest."""
        sentences = self.document.sentences
        for number in range(mark.sentence + 1, len(sentences)):
            start = sentences[number].start
            is_too_long = not self.has_paragraphs and start - mark.position > _LONGEST_QUOTATION
            if sentences[number].opens_paragraph or is_too_long:
                return start
        return len(self.document.forms)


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


def turns_of(layout: Layout) -> list[Turn]:
    """The turns of speech in text order. Titles and borrowed phrases in quotes are left out."""
    turns = [Turn([piece], Tag(label, label)) for piece, label in layout.labelled.items()]
    for piece in [] if turns else layout.quoted:
        tag = _tag_after(layout, piece) or _tag_before(layout, piece)
        last = turns[-1] if turns else None
        goes_on = last is not None and _goes_on(layout, last, piece, tag)
        if last and goes_on and (_is_speech(layout, piece) or not last.pieces[-1].is_closed or tag):
            # A long speech is tagged near its start. A later tag is one of a story within it.
            if sum(not earlier.is_closed for earlier in last.pieces) <= _MAX_UNTAGGED_PARAGRAPHS:
                last.tag = last.tag or tag
            last.pieces.append(piece)
        elif tag or _is_speech(layout, piece):
            turns.append(Turn([piece], tag))
    return turns


def _is_speech(layout: Layout, piece: Quoted) -> bool:
    document = layout.document
    inside = document.words[piece.start : piece.end]
    opens_sentence = piece.start - 1 == document.sentences[inside[0].sentence].start
    follows_pause = piece.start > 1 and document.forms[piece.start - 2].endswith(_PAUSES)
    is_punctuated = inside[-1].form.endswith((".", *_PAUSES))
    has_clause = any(word.upos in ("VERB", "AUX", "INTJ") for word in inside)
    return (opens_sentence + follows_pause > 0) + is_punctuated + has_clause >= 2


def _narration(layout: Layout, position: int, step: int) -> Iterator[Word]:
    """The words from a position on, or back, up to a quotation or the end of the paragraph."""
    all_words = layout.document.words
    paragraph = layout.paragraph_of(position - step)
    while 0 <= position < len(all_words) and not layout.is_quoted[position]:
        if layout.paragraph_of(position) != paragraph:
            return
        yield all_words[position]
        position += step


def _tag_after(layout: Layout, piece: Quoted) -> Tag | None:
    """As in: "No," said Ada."""
    document = layout.document
    if not piece.is_closed:
        return None
    following = list(_narration(layout, piece.end + 1, 1))
    if not following:
        return None
    ending = document.forms[piece.end - 1]
    is_one_sentence = following[0].form.islower() or "," in (ending, following[0].form)
    if ending == "." and not is_one_sentence:
        return None
    near = list(takewhile(lambda word: word.form not in _FULL_STOPS, following[:_LONGEST_TAG]))
    # As in: "How?" I persisted.
    is_one_sentence |= len(near) == 2
    verbs = [word for word in near if word.upos == "VERB" or _is_speech_verb(document, word)]
    if not verbs or not (is_one_sentence or any(_is_speech_verb(document, v) for v in verbs)):
        return None
    # In: "Will you come?" I said that I would.
    reported = dependent(document, verbs[0], "ccomp")
    if (
        reported
        and reported.position > verbs[0].position
        and not layout.is_quoted[reported.position]
    ):
        return None
    subject = _subject_near(layout, verbs[0], following)
    return Tag(verbs[0], subject) if subject else None


def _is_speech_verb(document: Document, word: Word) -> bool:
    if word.lemma == "go":
        return "on" in document.forms[word.position + 1 : word.position + 2]
    # A tagger gets the lemmas of rare verbs wrong.
    stems = word.form.removesuffix("d"), word.form.removesuffix("ed")
    is_past = word.form.endswith("ed") and not SPEECH_VERBS.isdisjoint(stems)
    return is_past or (word.upos == "VERB" and word.lemma in SPEECH_VERBS)


def _subject_near(layout: Layout, verb: Word, following: Sequence[Word]) -> Word | None:
    """The subject of a tag's verb. In *said Ada*, a parser may take it for an object."""
    first, last = following[0].position, following[-1].position
    subject = dependent(layout.document, verb, "nsubj")
    if subject and first <= subject.position <= last:
        return subject
    nouns = [word for word in following[:_LONGEST_TAG] if word.upos in ("PROPN", "NOUN", "PRON")]
    heads = [word for word in nouns if word.deprel not in ("compound", "nmod:poss", "nmod:desc")]
    return heads[0] if heads else None


def _tag_before(layout: Layout, piece: Quoted) -> Tag | None:
    """As in: Ada turned and said, "No." """
    document = layout.document
    before = list(_narration(layout, piece.start - 2, -1))
    if not before and piece.start > 1 and document.forms[piece.start - 2].endswith(_PAUSES):
        # The tag may end the paragraph before.
        before = [] if layout.is_quoted[piece.start - 2] else [document.words[piece.start - 2]]
        before += _narration(layout, piece.start - 3, -1) if before else []
    if not before or before[0].form in _FULL_STOPS:
        return None
    verbs = [word for word in before if word.upos == "VERB" and word.sentence == before[0].sentence]
    verb = next((word for word in verbs if _is_speech_verb(document, word)), None)
    above = parent(document, verb) if verb else None
    subject = verb and subject_of(document, verb)
    if verb and above and not subject and relation(verb) == "parataxis":
        subject = subject_of(document, above)
    if verb and subject and not layout.is_quoted[subject.position]:
        return Tag(verb, subject)
    return None


def _goes_on(layout: Layout, turn: Turn, piece: Quoted, tag: Tag | None) -> bool:
    """Whether the quotation is said by the speaker of the turn before it."""
    document, last = layout.document, turn.pieces[-1]
    if not last.is_closed:
        return piece.start - last.end == 1
    if tag and turn.tag and tag.verb is turn.tag.verb:
        return True
    # Two marks side by side close one turn and open the next.
    is_adjacent = piece.start - last.end <= 2
    if is_adjacent or layout.paragraph_of(piece.start) != layout.paragraph_of(last.end):
        return False
    if tag and turn.tag:
        return False
    sentences = document.words[piece.start].sentence - document.words[last.end].sentence
    if sentences == 0 or layout.has_paragraphs:
        return sentences == 0 or not tag
    # Without paragraphs: it follows the tag of a quotation that asked for no answer.
    if tag or not turn.tag or turn.tag.verb.position < last.end:
        return False
    is_next = document.words[piece.start].sentence - turn.tag.verb.sentence <= 1
    return is_next and document.forms[last.end - 1] != "?"
