"""What mentions show of who or what an entity is, and whether two entities can be one."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from scorer import Document

from ..english import lexicon
from ..english.features import FEMALE, GENDER, MALE, NEUTER, NUMBER, names
from ..english.phrases import Phrase
from ..english.word_lists import words

COLLECTIVES = ("organisation", "group")
# One person has at most one title of each kind.
_KINDS_OF_TITLE = (
    words("mr mrs miss master dr"),
    words("king queen prince princess duke duchess count countess baron emperor empress"),
    words("sergeant lieutenant captain major colonel general admiral"),
    words("father mother brother sister uncle aunt"),
)
_TITLES = frozenset().union(*_KINDS_OF_TITLE)
_SPELLINGS = {"mister": "mr", "doctor": "dr"}


class Identity(NamedTuple):
    # The values that are still possible.
    numbers: int = NUMBER
    genders: int = GENDER
    titles: frozenset[str] = frozenset()
    # Of full names: the first name and the surname.
    full_names: frozenset[tuple[str, str]] = frozenset()

    def joined(self, other: "Identity") -> "Identity":
        return Identity(
            self.numbers & other.numbers,
            self.genders & other.genders,
            self.titles | other.titles,
            self.full_names | other.full_names,
        )

    def contradiction(self, other: "Identity") -> str:
        """Why the other entity cannot be this one; empty if it can."""
        for mine, theirs in (self.genders, other.genders), (self.numbers, other.numbers):
            if not mine & theirs:
                return f"its entity is {'/'.join(names(theirs))}, not {'/'.join(names(mine))}"
        for kind in _KINDS_OF_TITLE if self.titles and other.titles else ():
            own, others = self.titles & kind, other.titles & kind
            if own and others and own != others:
                return f"its entity has the title '{min(others)}', not '{min(own)}'"
        for first, surname in sorted(self.full_names) if other.full_names else ():
            for other_first, other_surname in sorted(other.full_names):
                if surname == other_surname and first[0] != other_first[0]:
                    return f"its entity is {other_first} {surname}, not {first} {surname}"
        return ""


def surnames_in(document: Document) -> set[str]:
    """The last words of names that open with a first name or with a title such as *Mr.*"""
    found = set()
    for run in (run for tag, run in groupby(document.words, attrgetter("upos")) if tag == "PROPN"):
        first, *rest = (word.form for word in run)
        is_title = first.lower().rstrip(".") in _KINDS_OF_TITLE[0]
        if rest and (is_title or lexicon.first_name(first) is not None):
            found.add(rest[-1])
    return found


def identity_of(document: Document, phrase: Phrase) -> Identity:
    numbers, genders = phrase.features & NUMBER, phrase.features & (MALE | FEMALE)
    if phrase.pronoun:
        genders |= phrase.features & NEUTER
    elif not _shows_number(phrase):
        numbers = 0
    titles: frozenset[str] = frozenset()
    full_names: frozenset[tuple[str, str]] = frozenset()
    if name := phrase.name:
        before = document.forms[max(phrase.start, name[0].position - 3) : name[0].position]
        spelt = (form.lower().rstrip(".") for form in before)
        titles = frozenset(_SPELLINGS.get(title, title) for title in spelt)
        titles &= _TITLES
        if name[1:] and lexicon.first_name(name[0].form) is not None:
            full_names = frozenset({(name[0].form, name[-1].form)})
    return Identity(numbers or NUMBER, genders or GENDER, titles, full_names)


def _shows_number(phrase: Phrase) -> bool:
    """*The team* may be *they* and *the United States* may be *it*. A clause has no number."""
    if phrase.is_group:
        return True
    if phrase.is_name:
        return phrase.category == "person"
    return phrase.head.upos == "NOUN" and phrase.category not in COLLECTIVES
