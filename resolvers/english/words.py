"""What a single word shows of its referent."""

from collections.abc import Iterable

from scorer import Mention, Word

from . import lexicon
from .features import FEMALE, MALE, PRONOUNS


def by_head(mentions: Iterable[Mention]) -> dict[int, Mention]:
    """Return the smallest mention on each head: a name, rather than the coordination it starts."""
    by_size = sorted(mentions, key=lambda mention: -len(mention.nodes))
    return dict(sorted({int(mention.head): mention for mention in by_size}.items()))


def family_of(word: Word) -> str:
    """Return the nominative of a personal pronoun, and "" for any other word."""
    pronoun = PRONOUNS.get(word.form.lower())
    return pronoun.family if pronoun and word.upos == "PRON" else ""


def gender_of(word: Word) -> int:
    """Return MALE or FEMALE if a pronoun or a common noun shows it, and otherwise 0."""
    if pronoun := PRONOUNS.get(word.form.lower()):
        return pronoun.features & (MALE | FEMALE)
    noun = lexicon.noun(word.lemma.lower()) if word.upos == "NOUN" else None
    return noun.gender if noun else 0
