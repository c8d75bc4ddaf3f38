"""Finding the speech tag of a quotation, such as *said Ada*."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from scorer import Document, Word

from ..syntax import dependent, dependents, parent, relation, subject_of
from ..word_lists import words
from .layout import Layout, Quoted

_FULL_STOPS = (".", "?", "!")
PAUSES = (",", "?", "!", "—", "–", "-", "…", "...", ";", ":")
# In words: how far after a quotation the verb of its tag may stand.
_LONGEST_TAG = 7
_SPEECH_VERBS = words(
    "say tell ask answer reply add state write explain shout whisper cry call continue remark note "
    "comment declare insist think wonder mutter exclaim announce claim recall respond argue murmur "
    "inquire enquire demand observe repeat retort return suggest agree admit protest interrupt "
    "plead sigh snap yell scream begin resume rejoin pursue speak urge groan growl roar sob gasp "
    "stammer laugh conclude warn"
)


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


def tag_after(layout: Layout, piece: Quoted) -> Tag | None:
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


def tag_before(layout: Layout, piece: Quoted) -> Tag | None:
    """As in: Ada turned and said, "No." """
    document = layout.document
    before = list(_narration(layout, piece.start - 2, -1))
    if not before and piece.start > 1 and document.forms[piece.start - 2].endswith(PAUSES):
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


def _narration(layout: Layout, position: int, step: int) -> Iterator[Word]:
    """The words from a position on, or back, up to a quotation or the end of the paragraph."""
    all_words = layout.document.words
    paragraph = layout.paragraph_of(position - step)
    while 0 <= position < len(all_words) and not layout.is_quoted[position]:
        if layout.paragraph_of(position) != paragraph:
            return
        yield all_words[position]
        position += step


def _is_speech_verb(document: Document, word: Word) -> bool:
    if word.lemma == "go":
        return "on" in document.forms[word.position + 1 : word.position + 2]
    # A tagger gets the lemmas of rare verbs wrong.
    stems = word.form.removesuffix("d"), word.form.removesuffix("ed")
    is_past = word.form.endswith("ed") and not _SPEECH_VERBS.isdisjoint(stems)
    return is_past or (word.upos == "VERB" and word.lemma in _SPEECH_VERBS)


def _subject_near(layout: Layout, verb: Word, following: Sequence[Word]) -> Word | None:
    """The subject of a tag's verb. In *said Ada*, a parser may take it for an object."""
    first, last = following[0].position, following[-1].position
    subject = dependent(layout.document, verb, "nsubj")
    if subject and first <= subject.position <= last:
        return subject
    nouns = [word for word in following[:_LONGEST_TAG] if word.upos in ("PROPN", "NOUN", "PRON")]
    heads = [word for word in nouns if word.deprel not in ("compound", "nmod:poss", "nmod:desc")]
    return heads[0] if heads else None
