"""Passes that link forms of one name."""

from ..english.features import ANIMATE, FEMALE, MALE, NUMBER, clash
from ..english.phrases import Phrase
from .discourse import Discourse
from .heads import head
from .search import search


def proper_head(discourse: Discourse) -> None:
    """A name to a longer or shorter form of it: *Ada Berg* … *Dr. Berg*."""
    search(discourse, _ends, _ends, (_other_name, _other_modifiers), "both names have '{}'")


def relaxed_head(discourse: Discourse) -> None:
    """A proper head to any mention with that word: *the Oslo council* … *Oslo*."""
    search(
        discourse,
        lambda phrase: head(phrase) if phrase.is_name else (),
        lambda phrase: phrase.content,
        [Discourse.disagreement],
        "it holds the word '{}'",
    )


def _ends(phrase: Phrase) -> list[str]:
    """A surname and a given name, but not the *North* of *North Wales*."""
    ends = (phrase.name[-1], phrase.name[0]) if phrase.name else ()
    return list(dict.fromkeys(w.form.lower() for w in ends if w.position >= phrase.head.position))


def _other_name(discourse: Discourse, phrase: Phrase, other: Phrase) -> str:
    mine, theirs = ({word.form.lower() for word in one.name} for one in (phrase, other))
    if not (mine <= theirs or theirs <= mine):
        return "the names differ"
    if mine != theirs:
        if phrase.is_qualified_name or other.is_qualified_name:
            return "a further name before the head makes it another thing"
        is_person = (phrase.features | other.features) & ANIMATE
        if "compound" in (phrase.role, other.role) and not is_person:
            return "one is only a part of a longer name"
    return clash(
        phrase.features & (NUMBER | MALE | FEMALE), other.features & (NUMBER | MALE | FEMALE)
    )


def _other_modifiers(discourse: Discourse, phrase: Phrase, other: Phrase) -> str:
    mine, theirs = (
        {
            word.lemma.lower()
            for word in one.modifiers
            if word not in one.name and (word.upos == "NUM" or word.form[:1].isupper())
        }
        for one in (phrase, other)
    )
    if mine and theirs and mine != theirs and not phrase.features & other.features & ANIMATE:
        return "they have different names or numbers as modifiers"
    return ""
