"""ARKref's view of a mention: gender, personhood and number, with none of the sieve's guesses."""

from functools import cache
from typing import NamedTuple

from scorer import Document, Mention, Word

from ..english import features, lexicon, word_lists
from ..english.features import ANIMACY, ANIMATE, INANIMATE, NEUTER, PRONOUNS, Pronoun
from ..english.syntax import dependents_within, is_plural, relation
from .options import Options


class Typed(NamedTuple):
    mention: Mention
    head: Word
    # Its head in a constituency tree: the last word of a flat name, where UD has the first.
    word: Word
    pronoun: Pronoun | None
    # As in `features`, with animacy standing for personhood.
    types: int


def typed(document: Document, mention: Mention, options: Options) -> Typed:
    head = document.head_of(mention)
    inside = dependents_within(document, mention)
    word, is_group = head, False
    for child in inside:
        is_group = is_group or child.deprel == "conj"
        if child.upos == "PROPN" and relation(child) == "flat":
            word = max(word, child)
    if is_group:
        return Typed(mention, head, word, None, features.PLURAL)
    if head.upos == "PRON" and (pronoun := PRONOUNS.get(head.form.lower())):
        return Typed(mention, head, head, pronoun, pronoun.features & ~NEUTER)
    types = _from_word_lists(head, inside) if options.word_lists else 0
    if not types and (known := lexicon.noun(word.lemma) or lexicon.noun(word.lemma.lower())):
        types = ANIMATE if known.category == "person" else INANIMATE
    if head.upos in ("NOUN", "PROPN"):
        types |= features.PLURAL if is_plural(word) else features.SINGULAR
    return Typed(mention, head, word, None, types)


def _from_word_lists(head: Word, inside: list[Word]) -> int:
    if head.upos != "PROPN":
        return 0
    name = sorted([head, *(c for c in inside if relation(c) == "flat" or is_role(c, head))])
    titles = [word.form for word in name[:-1] if word_lists.is_title(word.form)]
    if shown := next(filter(None, map(word_lists.title_gender, titles)), 0):
        return ANIMATE | shown
    given = next(
        (word for word in name if word >= head and not word_lists.is_title(word.form)), head
    )
    gender = lexicon.first_name(given.form) or 0
    return ANIMATE | gender if gender or titles else 0


def is_role(word: Word, name: Word) -> bool:
    """A word such as *coach* in *coach Ida Berg*."""
    is_before = word.parent == name.position and word.position < name.position
    return is_before and word.deprel in ("compound", "nmod:desc")


@cache
def conflict(pronoun: int, other: int, is_pronoun: bool, options: Options) -> str:
    """Why a pronoun of these types cannot take a candidate of those; empty if it can."""
    if is_pronoun and not options.pronoun_to_pronoun:
        return "it is a pronoun"
    checks = {
        "gender": features.GENDER * options.gender,
        "personhood": ANIMACY * options.personhood,
        "number": features.NUMBER * options.number,
        "grammatical person": features.PERSON * (options.same_person and is_pronoun),
    }
    for name, mask in checks.items():
        mine, theirs = pronoun & mask, other & mask
        if mine != theirs and ((mine and theirs) or (is_pronoun and options.strict_types)):
            return f"its {name} is {described(theirs)}, not {described(mine)}"
    return ""


@cache
def names(types: int) -> tuple[str, ...]:
    own = {"animate": "person", "inanimate": "not a person"}
    return tuple(own.get(name, name) for name in features.names(types))


@cache
def described(types: int) -> str:
    return ", ".join(names(types)) or "unknown"
