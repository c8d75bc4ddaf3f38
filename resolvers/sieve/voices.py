"""Who says each word: a named speaker, a quotation or the narrator."""

from collections.abc import Iterator
from typing import NamedTuple

from scorer import Document, Word

from ..english.syntax import dependent, dependents, parent, relation
from ..english.word_lists import words

NARRATOR = "the narrator"
_CLOSING = {
    '"': ('"', "”"),
    "“": ("”", '"'),
    "'": ("'", "’"),
    "‘": ("’", "'"),
    "``": ("''",),
    "«": ("»",),
}
# In a file without paragraphs, a mark that was never closed must not swallow the rest.
_LONGEST_QUOTATION = 400
_SPEECH_VERBS = words(
    "say tell ask answer reply add state write explain shout whisper cry call continue remark note "
    "comment declare insist think wonder mutter exclaim announce claim recall respond argue"
)


class Voice(NamedTuple):
    name: str
    addressee: str | None = None
    # A quotation's speaker is unknown, and may turn out to be any other voice.
    is_quotation: bool = False
    # The speech verb that the words are quoted after.
    verb: Word | None = None


class _Quotation(NamedTuple):
    start: int
    end: int
    paragraph: int


def voices_of(document: Document) -> list[Voice]:
    """By word position."""
    voices: list[Voice] = []
    for start, end, _, speaker, addressee, _ in document.sentences:
        voices += [Voice(speaker or NARRATOR, addressee)] * (end - start)
    labelled = sum(sentence.speaker is not None for sentence in document.sentences)
    # In a transcript a speaker quotes others. In a story, the label says who is being quoted.
    is_transcript = 2 * labelled > len(document.sentences)
    voice, last_paragraph = Voice(NARRATOR), -1
    for number, (start, end, paragraph) in enumerate(_quotations(document), 1):
        verb = _speech_verb(document, start, end)
        if not is_transcript and voices[start].name != NARRATOR:
            voice = voices[start]._replace(verb=verb)
        elif verb or paragraph != last_paragraph:
            voice = Voice(f"quotation {number}", None, True, verb)
        last_paragraph = paragraph
        voices[start:end] = [voice] * (end - start)
    return voices


def _quotations(document: Document) -> Iterator[_Quotation]:
    """The outermost ones. One that is still open ends with its paragraph."""
    paragraph, start = 0, 0
    closers: tuple[str, ...] = ()
    for sentence in document.sentences:
        if sentence.opens_paragraph or (closers and sentence.start - start > _LONGEST_QUOTATION):
            if closers and start < sentence.start:
                yield _Quotation(start, sentence.start, paragraph)
            paragraph, closers = paragraph + 1, ()
        for word in document.words[sentence.start : sentence.end]:
            if word.upos == "PUNCT" and word.form in closers:
                if start < word.position:
                    yield _Quotation(start, word.position, paragraph)
                closers = ()
            elif not closers and _opens(word):
                start, closers = word.position + 1, _CLOSING[word.form]
    if closers and start < len(document.words):
        yield _Quotation(start, len(document.words), paragraph)


def _opens(word: Word) -> bool:
    if word.upos != "PUNCT" or word.form not in _CLOSING:
        return False
    return word.form not in ('"', "'") or not word.space_after or word.xpos == "``"


def _speech_verb(document: Document, start: int, end: int) -> Word | None:
    def is_verb_outside(word: Word) -> bool:
        return word.upos == "VERB" and not start <= word.position < end

    for word in document.words[start:end]:
        above = parent(document, word) if word.upos != "PUNCT" else None
        is_clause = relation(word) in ("ccomp", "parataxis")
        if above and is_verb_outside(above) and (is_clause or above.lemma in _SPEECH_VERBS):
            return above
        for child in dependents(document, word, "parataxis"):
            if is_verb_outside(child) and dependent(document, child, "nsubj"):
                return child
    return None
