"""Hard constraints on merging: the gender, number, titles and full names of an entity."""

from itertools import groupby, product
from operator import attrgetter
from typing import NamedTuple

from scorer import Document

from ..english import lexicon
from ..english.features import FEMALE, GENDER, MALE, NUMBER, UNKNOWN, names
from ..english.phrases import Phrase
from ..english.word_lists import words

# The semantic classes whose singular nouns may be called *they*.
COLLECTIVES = ("organisation", "group")
_HONORIFICS = words("mr mrs miss master dr")
# A person has at most one title from each of these sets.
_EXCLUSIVE_TITLES = (
    _HONORIFICS,
    words("king queen prince princess duke duchess count countess baron emperor empress"),
    words("sergeant lieutenant captain major colonel general admiral"),
    words("father mother brother sister uncle aunt"),
)
_TITLES = frozenset().union(*_EXCLUSIVE_TITLES)
_ABBREVIATIONS = {"mister": "mr", "doctor": "dr"}
# How many words before a name are searched for titles.
_MAX_TITLE_WORDS = 3


class Constraints(NamedTuple):
    """What an entity's mentions have shown for certain."""

    # The numbers and genders that are still possible.
    numbers: int = NUMBER
    genders: int = GENDER
    titles: frozenset[str] = frozenset()
    # Pairs of a first name and a surname.
    full_names: frozenset[tuple[str, str]] = frozenset()

    def merged(self, other: "Constraints") -> "Constraints":
        return Constraints(
            self.numbers & other.numbers,
            self.genders & other.genders,
            self.titles | other.titles,
            self.full_names | other.full_names,
        )

    def contradiction(self, other: "Constraints") -> str:
        """Say why the other entity cannot be this one, or return "" if it can."""
        for wanted, actual in (self.genders, other.genders), (self.numbers, other.numbers):
            if not wanted & actual:
                return f"its entity is {'/'.join(names(actual))}, not {'/'.join(names(wanted))}"
        if self.titles and other.titles:
            for exclusive in _EXCLUSIVE_TITLES:
                titles, other_titles = self.titles & exclusive, other.titles & exclusive
                if titles and other_titles and titles != other_titles:
                    return f"its entity has the title '{min(other_titles)}', not '{min(titles)}'"
        pairs = product(sorted(self.full_names), sorted(other.full_names))
        for (first, surname), (other_first, other_surname) in pairs:
            # Only initials are compared, since *Will* and *William* may be one person.
            if surname == other_surname and first[0] != other_first[0]:
                return f"its entity is {other_first} {surname}, not {first} {surname}"
        return ""


def surnames_in(document: Document) -> set[str]:
    """Return the last words of the names that start with a first name or a title such as *Mr.*"""
    surnames = set()
    for tag, run in groupby(document.words, attrgetter("upos")):
        if tag == "PROPN":
            first, *rest = (word.form for word in run)
            is_honorific = first.lower().rstrip(".") in _HONORIFICS
            if rest and (is_honorific or lexicon.first_name(first) is not None):
                surnames.add(rest[-1])
    return surnames


def constraints_of(document: Document, phrase: Phrase) -> Constraints:
    """Return the constraints that one mention puts on its entity."""
    numbers = phrase.features & NUMBER if _shows_number(phrase) else UNKNOWN
    # A noun's neuter gender is only a guess: *the ship* may be *she*.
    genders = phrase.features & (GENDER if phrase.pronoun else MALE | FEMALE)
    if not (name := phrase.name):
        return Constraints(numbers or NUMBER, genders or GENDER)
    start = name[0].position
    before = document.forms[max(phrase.start, start - _MAX_TITLE_WORDS) : start]
    normalised = (form.lower().rstrip(".") for form in before)
    titles = _TITLES.intersection(_ABBREVIATIONS.get(form, form) for form in normalised)
    is_full_name = len(name) > 1 and lexicon.first_name(name[0].form) is not None
    full_names = frozenset([(name[0].form, name[-1].form)] if is_full_name else [])
    return Constraints(numbers or NUMBER, genders or GENDER, titles, full_names)


def _shows_number(phrase: Phrase) -> bool:
    """Return whether a mention's grammatical number is binding for its entity.

    It is not for *the team*, which may be *they*, for *the United States*, which may be *it*,
    or for a clause.
    """
    if phrase.pronoun or phrase.is_group:
        return True
    if phrase.is_name:
        return phrase.category == "person"
    return phrase.head.upos == "NOUN" and phrase.category not in COLLECTIVES
