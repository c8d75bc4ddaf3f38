"""The parts of a proper name, and why two names cannot have one bearer."""

from collections.abc import Sequence
from typing import NamedTuple

from scorer import Document, Mention, Word

from .. import lexicon
from ..features import FEMALE, MALE, PRONOUNS, names
from ..syntax import dependents_within, is_plural, relation
from ..word_lists import QUANTIFIERS
from .word_lists import (
    FORMS_OF_ADDRESS,
    GENERATIONS,
    KINDS_OF_TITLE,
    LEGAL_FORMS,
    NICKNAMES,
    PARTICLES,
    TITLE_GENDERS,
    TITLE_SPELLINGS,
    TITLES,
)

_INDEFINITE = QUANTIFIERS | {"a", "an"}


class ProperName(NamedTuple):
    """A name in lower case, as in *Dr. | Henry Cole | Jr.* or *the King | of Hearts*."""

    titles: tuple[str, ...]
    parts: tuple[str, ...]
    generation: str = ""
    # What follows *of*.
    qualifier: tuple[str, ...] = ()

    @property
    def is_personal(self) -> bool:
        """Whether the name's own form shows that it is a person's."""
        if self.titles or self.generation:
            return True
        return not self.qualifier and lexicon.first_name(self.parts[0]) is not None

    @property
    def title_gender(self) -> int:
        return next((TITLE_GENDERS[title] for title in self.titles if title in TITLE_GENDERS), 0)

    @property
    def gender(self) -> int:
        """MALE or FEMALE if a title or the first name of a full name shows it, and otherwise 0."""
        is_full = len(self.parts) > 1
        return self.title_gender or (is_full and lexicon.first_name(self.parts[0])) or 0


class NameMention(NamedTuple):
    name: ProperName
    # The name as the text spells it, without the rest of the mention.
    text: str
    has_article: bool
    # The positions of its capitalised words, without what follows *of*.
    words: range


def name_of(document: Document, mention: Mention) -> NameMention | None:
    """The proper name by which a mention refers to one particular person or thing, if any."""
    head = document.head_of(mention)
    if not _is_proper(document, head):
        return None
    inside = dependents_within(document, mention)
    determiners = {word.form.lower() for word in inside if word.deprel == "det"}
    if determiners & _INDEFINITE or any(word.deprel == "conj" for word in inside):
        return None
    start, end = _capitalised_run(document, mention, head.position)
    if is_plural(document.words[end - 1]) and "the" in determiners:
        return None
    name, words = _parse(document.forms[start:end]), range(start, end)
    following = [word for word in document.words[end : mention.end] if word.form != ","]
    if following and (generation := GENERATIONS.get(_plain(following[0].form))):
        name, end = name._replace(generation=generation), following[0].position + 1
    elif len(following) > 1 and document.forms[end] == "of" and _is_capitalised(following[1].form):
        _, end = _capitalised_run(document, mention, following[1].position)
        qualifier = document.forms[following[1].position : end]
        name = name._replace(qualifier=tuple(map(_plain, qualifier)))
    if _is_no_name(name, "the" in determiners):
        return None
    return NameMention(name, " ".join(document.forms[start:end]), "the" in determiners, words)


def _is_proper(document: Document, head: Word) -> bool:
    """Taggers miss names, so a capital counts too unless the start of a sentence explains it."""
    if not _is_capitalised(head.form) or head.upos not in ("PROPN", "NOUN"):
        return False
    if head.upos == "PROPN" or any(
        relation(child) == "flat" for child in document.children[head.position]
    ):
        return True
    follows_word = head.position > 0 and document.forms[head.position - 1].isalpha()
    return follows_word and head.form.istitle() and not is_plural(head)


def _is_capitalised(form: str) -> bool:
    return form[:1].isupper() and (form.lower() not in PRONOUNS or form == "US")


def _capitalised_run(document: Document, mention: Mention, head: int) -> tuple[int, int]:
    """The capitalised words around the head, with any particles between them."""
    words = document.words

    def belongs(position: int) -> bool:
        if not mention.start <= position < mention.end:
            return False
        word = words[position]
        if word.upos in ("PROPN", "NOUN", "X") or _plain(word.form) in TITLES:
            return _is_capitalised(word.form)
        # An adjective's capital may be due only to the start of the sentence.
        is_inner = position > 0 and document.forms[position - 1].isalpha()
        return _is_capitalised(word.form) and word.upos in ("ADJ", "NUM", "VERB") and is_inner

    def reach(position: int, step: int) -> int:
        while True:
            if belongs(position + step):
                position += step
            elif belongs(position + 2 * step) and words[position + step].form in PARTICLES:
                position += 2 * step
            else:
                return position

    return reach(head, -1), reach(head, 1) + 1


def _plain(form: str) -> str:
    form = form.lower().replace(".", "")
    return TITLE_SPELLINGS.get(form, form)


def _parse(forms: Sequence[str]) -> ProperName:
    parts = [_plain(form) for form in forms if form != "-"]
    generation = ""
    while len(parts) > 1 and (parts[-1] in GENERATIONS or parts[-1] in LEGAL_FORMS):
        generation = GENERATIONS.get(parts.pop(), generation)
    # Whatever stands before a title, as in *Prime Minister* or *Old Mr.*, is left out with it.
    first = max((at + 1 for at, part in enumerate(parts[:-1]) if part in TITLES), default=0)
    titles = tuple(part for part in parts[:first] if part in TITLES)
    return ProperName(titles, tuple(parts[first:]), generation)


def _is_no_name(name: ProperName, has_article: bool) -> bool:
    """Whether it is a date, or a form of address such as *Sir* or *Mamma*."""
    if name.titles or name.qualifier:
        return False
    if len(name.parts) == 1 and name.parts[0] in FORMS_OF_ADDRESS and not has_article:
        return lexicon.first_name(name.parts[0]) is None or name.parts[0] in TITLES
    noun = lexicon.noun(name.parts[-1].capitalize())
    return bool(noun and noun.category == "time")


def same_given_name(one: str, other: str) -> bool:
    """Whether two parts of names are equal, or one is the other's initial or nickname."""
    short, long = sorted((one, other), key=len)
    is_initial = len(short) == 1 and long.startswith(short)
    return one == other or is_initial or (one, other) in NICKNAMES or (other, one) in NICKNAMES


def is_short_form(name: ProperName, fuller: ProperName) -> bool:
    """Whether the name may stand for the other, as *the Rabbit* or *WHO* may."""
    words = (*fuller.parts, *fuller.qualifier)
    is_acronym = len(words) > 1 and name.parts == ("".join(word[0] for word in words),)
    return is_acronym or (not name.titles and set(name.parts) < set(words))


def conflict(one: ProperName, other: ProperName) -> str:
    """Why the two names cannot have the same bearer; empty if they can."""
    if one.gender | other.gender == MALE | FEMALE and (one.title_gender or other.title_gender):
        return f"one is {names(one.gender)[0]} and the other {names(other.gender)[0]}"
    if one.generation and other.generation and one.generation != other.generation:
        return f"one is {one.generation} and the other {other.generation}"
    for kind in KINDS_OF_TITLE if one.titles and other.titles else ():
        titles, other_titles = kind.intersection(one.titles), kind.intersection(other.titles)
        if titles and other_titles and titles != other_titles:
            return "their titles differ"
    if one.qualifier and other.qualifier and one.qualifier != other.qualifier:
        return "they differ in what follows 'of'"
    if len(one.parts) > 1 and len(other.parts) > 1:
        same_first = same_given_name(one.parts[0], other.parts[0])
        if one.parts[-1] == other.parts[-1] and not same_first:
            is_within = set(one.parts) <= set(other.parts) or set(other.parts) <= set(one.parts)
            return "" if is_within else "they share only their last word"
    return ""
