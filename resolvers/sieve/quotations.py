"""Find quotations, and the speech verbs that report them."""

from collections.abc import Iterator
from typing import NamedTuple

from scorer import Document, Word

from ..english.syntax import dependent, dependents, parent, relation
from ..english.word_lists import words

# For each opening quotation mark, the marks that may close it.
_CLOSING = {
    '"': ('"', "”"),
    "“": ("”", '"'),
    "'": ("'", "’"),
    "‘": ("’", "'"),
    "``": ("''",),
    "«": ("»",),
}
# In words. Without this limit, an unclosed mark could run to the end of a file without paragraphs.
_MAX_QUOTATION_WORDS = 400
# How many words after a quotation are searched for a speech verb, if the tree shows none.
_MAX_TAG_WORDS = 5
_SPEECH_VERBS = words(
    "say tell ask answer reply add state write explain shout whisper cry call continue remark note "
    "comment declare insist think wonder mutter exclaim announce claim recall respond argue "
    "murmur inquire enquire demand observe repeat retort return suggest agree admit protest "
    "interrupt plead sigh snap yell scream begin"
)


class Quotation(NamedTuple):
    # Word positions, with the quotation marks and the end excluded.
    start: int
    end: int
    paragraph: int
    # False if it continues into the next paragraph.
    is_closed: bool = True


def quotations_of(document: Document) -> Iterator[Quotation]:
    """Yield the outermost quotations. One that is never closed ends with its paragraph."""
    paragraph, start = 0, 0
    closers: tuple[str, ...] = ()
    forms = document.forms
    has_spacing = not all(word.space_after for word in document.words)
    for sentence in document.sentences:
        if sentence.opens_paragraph or sentence.start - start > _MAX_QUOTATION_WORDS:
            if closers and start < sentence.start:
                yield Quotation(start, sentence.start, paragraph, is_closed=False)
            paragraph, closers = paragraph + sentence.opens_paragraph, ()
        for word in document.words[sentence.start : sentence.end]:
            position = word.position
            if word.form in closers and not _is_apostrophe(word, forms[position - 1]):
                if start < position:
                    yield Quotation(start, position, paragraph)
                closers = ()
            elif not closers and _opens(word, has_spacing, is_last=position + 1 == sentence.end):
                start, closers = position + 1, _CLOSING[word.form]
    if closers and start < len(forms):
        yield Quotation(start, len(forms), paragraph)


def _is_apostrophe(mark: Word, previous_form: str) -> bool:
    return mark.upos != "PUNCT" and previous_form[-1:].isalnum()


def _opens(word: Word, has_spacing: bool, is_last: bool) -> bool:
    """Return whether a word opens a quotation. For a straight mark, its tag or spacing decides."""
    if word.upos != "PUNCT" or word.form not in _CLOSING:
        return False
    if word.form not in ('"', "'"):
        return True
    return word.xpos == "``" or (not is_last and has_spacing and not word.space_after)


def speech_verb(document: Document, start: int, end: int) -> Word | None:
    """Return the verb that reports the quotation from `start` to `end`, if there is one."""

    def is_verb_outside(word: Word) -> bool:
        return word.upos == "VERB" and not start <= word.position < end

    for word in document.words[start:end]:
        verb = parent(document, word) if word.upos != "PUNCT" else None
        is_clause = relation(word) in ("ccomp", "parataxis")
        if verb and is_verb_outside(verb) and (is_clause or verb.lemma in _SPEECH_VERBS):
            return verb
        for child in dependents(document, word, "parataxis"):
            if is_verb_outside(child) and dependent(document, child, "nsubj"):
                return child
    return _verb_after(document, end)


def _verb_after(document: Document, end: int) -> Word | None:
    """Find a tag such as *Ada asked* that was split off as a new sentence after *?* or *!*."""
    if document.forms[end - 1] == ".":
        return None
    for word in document.words[end + 1 : end + 1 + _MAX_TAG_WORDS]:
        sentence = document.sentences[word.sentence]
        if word.upos == "PUNCT" or (sentence.opens_paragraph and sentence.start > end):
            break
        if word.upos == "VERB":
            return word if word.lemma in _SPEECH_VERBS else None
    return None
