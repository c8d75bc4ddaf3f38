"""Replaces a text's pronouns with names, and changes nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from resolvers.english import word_lists
from resolvers.english.features import THIRD_PERSON
from resolvers.english.names.display import Name, names_of, pronoun_of
from scorer import Document, InputError, Mention

from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from .sureness import sureness_of

_POSSESSIVES = word_lists.words("his its their hers theirs")
# Without tags, *her* before one of these is taken for an object.
_AFTER_AN_OBJECT = word_lists.words(
    "a an the this that these those some any no my your his her its our their i you he she it we "
    "they and or but nor so as if when while because than to of in on at by for from with without "
    "into about after before over under up down out off away again too there here now then "
    "how what why where who is was are were has had have will would"
)


def rewritten(threshold: float | None, prepared: PreparedDocument, output: Output) -> str:
    """Return the text with names in place of third-person pronouns, except reflexives.

    Other persons stay, since *I am* cannot become *Maria am*.

    Args:
        threshold: The lowest sureness of a pronoun that is replaced, or None to replace all.
        prepared: The document.
        output: The resolver's output for it.
    """
    document = prepared.as_written
    named: dict[int, Name] = {}
    sureness = {} if threshold is None else _required_sureness(document, output)
    for entity in output.entities:
        if name := _name_of(document, entity, output.listed):
            sure = (mention for mention in entity if sureness.get(mention, 1) >= (threshold or 0))
            named |= {m.start: name for m in sure if _is_replaceable(document, m, name)}
    determiners = {m.start for m in chain(*output.entities) if m.end - m.start > 1}
    return "".join(_Rewriter(document, named, determiners).pieces())


def _required_sureness(document: Document, output: Output) -> Mapping[Mention, float]:
    sureness = sureness_of(document, output)
    if not sureness and any(len(entity) > 1 for entity in output.entities):
        raise InputError(f"--threshold needs probabilities, and {output.system} gives none.")
    return sureness


def _name_of(
    document: Document, entity: Sequence[Mention], listed: Mapping[Mention, str]
) -> Name | None:
    """Return the name that the user gave the entity, or else its best one."""
    names = names_of(document, entity)
    given = next((listed[mention] for mention in entity if mention in listed), None)
    if given is None:
        return names[0] if names else None
    spelled = (name for name in names if name.text == given)
    return next(spelled, Name(given, range(0), is_proper=True, noun=""))


def _is_replaceable(document: Document, mention: Mention, name: Name) -> bool:
    if not (pronoun := pronoun_of(document, mention)) or mention.start in name.words:
        return False
    start, end = document.offsets[mention.start]
    # A word inside a multiword token has no characters of its own to replace.
    is_spelt_out = end - start == len(document.forms[mention.start])
    return pronoun.family in THIRD_PERSON and not pronoun.reflexive and is_spelt_out


class _Rewriter:
    def __init__(
        self, document: Document, named: Mapping[int, Name], determiners: set[int]
    ) -> None:
        self._document, self._named, self._determiners = document, named, determiners
        self._apostrophe = "’" if document.text.count("’") > document.text.count("'") else "'"

    def pieces(self) -> Iterator[str]:
        start = 0
        for word in sorted(self._named):
            first, last = self._document.offsets[word]
            yield from (self._document.text[start:first], self._replacement(word))
            start = last
        yield self._document.text[start:]

    def _replacement(self, word: int) -> str:
        form, name = self._document.forms[word], self._named[word]
        text, first = name.text, name.words.start
        # *Her boat* is *Maria's boat*.
        if not name.is_proper and first in self._named and self._named[first].is_proper:
            owner = self._possessive(self._named[first].text, self._document.forms[first])
            text = owner + text[len(self._document.forms[first]) :]
        if self._is_possessive(word):
            text = self._possessive(text, form)
        return text[:1].upper() + text[1:] if form[0].isupper() else text

    def _possessive(self, name: str, form: str) -> str:
        is_plural = form.lower().startswith("their") and name.endswith("s")
        return name + self._apostrophe + "s" * (not is_plural)

    def _is_possessive(self, position: int) -> bool:
        word = self._document.words[position]
        if word.form.lower() != "her":
            return word.form.lower() in _POSSESSIVES
        if word.upos != "_":
            return word.deprel == "nmod:poss" or word.xpos == "PRP$"
        following = "".join(self._document.forms[position + 1 : position + 2]).lower()
        is_open = following[:1].isalnum() and following not in _AFTER_AN_OBJECT
        return position in self._determiners or is_open
