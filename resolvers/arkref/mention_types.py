"""A mention's types, as ARKref infers them: its gender, personhood and number."""

from functools import cache
from typing import NamedTuple

from scorer import Document, Mention, Word

from ..english import features, lexicon, word_lists
from ..english.features import ANIMACY, ANIMATE, INANIMATE, NEUTER, PRONOUNS, Pronoun
from ..english.syntax import dependents_within, is_plural, relation
from .options import Options


class TypedMention(NamedTuple):
    mention: Mention
    head: Word
    # Its head in a constituency tree: the last word of a flat name, where UD has the first.
    phrase_head: Word
    pronoun: Pronoun | None
    # A set of bits as in `english.features`, with animacy standing for personhood.
    types: int


def with_types(document: Document, mention: Mention, options: Options) -> TypedMention:
    """Infer a mention's gender, personhood and number."""
    head = document.head_of(mention)
    dependents = dependents_within(document, mention)
    last = max([head, *(w for w in dependents if w.upos == "PROPN" and relation(w) == "flat")])
    if any(word.deprel == "conj" for word in dependents):
        return TypedMention(mention, head, last, None, features.PLURAL)
    if head.upos == "PRON" and (pronoun := PRONOUNS.get(head.form.lower())):
        return TypedMention(mention, head, head, pronoun, pronoun.features & ~NEUTER)
    types = _types_of_name(head, dependents) if options.word_lists and head.upos == "PROPN" else 0
    if not types and (entry := lexicon.noun(last.lemma) or lexicon.noun(last.lemma.lower())):
        types = ANIMATE if entry.category == "person" else INANIMATE
    if head.upos in ("NOUN", "PROPN"):
        types |= features.PLURAL if is_plural(last) else features.SINGULAR
    return TypedMention(mention, head, last, None, types)


def _types_of_name(head: Word, dependents: list[Word]) -> int:
    """Return the personhood and gender that a name's title or first name shows."""
    name = sorted([head, *(w for w in dependents if relation(w) == "flat" or is_role(w, head))])
    titles = [word.form for word in name[:-1] if word_lists.is_title(word.form)]
    untitled = (word for word in name if word >= head and not word_lists.is_title(word.form))
    gender = next(filter(None, map(word_lists.title_gender, titles)), 0)
    gender = gender or lexicon.first_name(next(untitled, head).form) or 0
    return ANIMATE | gender if gender or titles else 0


def is_role(word: Word, name: Word) -> bool:
    """Recognise a word such as *coach* in *coach Ida Berg*."""
    is_before = word.parent == name.position and word.position < name.position
    return is_before and word.deprel in ("compound", "nmod:desc")


@cache
def conflict(pronoun: int, candidate: int, is_pronoun: bool, options: Options) -> str:
    """Say why a pronoun's types rule out a candidate's, or return "" if they do not.

    `is_pronoun` says whether the candidate is a pronoun too.
    """
    if is_pronoun and not options.pronoun_to_pronoun:
        return "it is a pronoun"
    masks = {
        "gender": features.GENDER * options.gender,
        "personhood": ANIMACY * options.personhood,
        "number": features.NUMBER * options.number,
        "grammatical person": features.PERSON * (options.same_person and is_pronoun),
    }
    for name, mask in masks.items():
        wanted, actual = pronoun & mask, candidate & mask
        if wanted != actual and ((wanted and actual) or (is_pronoun and options.strict_types)):
            return f"its {name} is {describe(actual)}, not {describe(wanted)}"
    return ""


@cache
def type_names(types: int) -> tuple[str, ...]:
    """Return the types in words, in ARKref's terms."""
    renamed = {"animate": "person", "inanimate": "not a person"}
    return tuple(renamed.get(name, name) for name in features.names(types))


@cache
def describe(types: int) -> str:
    return ", ".join(type_names(types)) or "unknown"
