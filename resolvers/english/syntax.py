"""Helpers for walking a Universal Dependencies tree."""

from collections.abc import Iterator
from functools import lru_cache

from scorer import Document, Mention, Word
from scorer.words import ROOT

OBJECTS = frozenset({"obj", "iobj"})
CLAUSES = frozenset({"root", "ccomp", "advcl", "acl", "csubj", "parataxis"})
_NEGATIONS = frozenset({"not", "n't", "n’t", "never", "no", "neither", "nor", "hardly"})


@lru_cache(maxsize=512)
def _without_subtype(deprel: str) -> str:
    return deprel.partition(":")[0]


def relation(word: Word) -> str:
    """Return the word's relation without its subtype, since subtypes vary between treebanks."""
    return _without_subtype(word.deprel)


def parent(document: Document, word: Word) -> Word | None:
    return None if word.parent == ROOT else document.words[word.parent]


def ancestors(document: Document, word: Word) -> Iterator[Word]:
    """Yield the word's parent, its parent's parent and so on, up to the root."""
    while word.parent != ROOT:
        word = document.words[word.parent]
        yield word


def dependents(document: Document, word: Word, *relations: str) -> list[Word]:
    """Return the word's dependents that have any of these relations."""
    children = document.children[word.position]
    return [child for child in children if _without_subtype(child.deprel) in relations]


def dependent(document: Document, word: Word, *relations: str) -> Word | None:
    """Return the word's first dependent that has any of these relations."""
    for child in document.children[word.position]:
        if _without_subtype(child.deprel) in relations:
            return child
    return None


def dependents_within(document: Document, mention: Mention) -> list[Word]:
    """Return those of the head's dependents that lie inside the mention."""
    first, last = mention.nodes[0], mention.nodes[-1]
    return [word for word in document.children[int(mention.head)] if first <= word.position <= last]


def dominates(document: Document, upper: Word, lower: Word) -> bool:
    """Return whether `upper` is an ancestor of `lower`."""
    if upper.sentence != lower.sentence or upper.depth >= lower.depth:
        return False
    while lower.depth > upper.depth:
        lower = document.words[lower.parent]
    return lower is upper


def is_negated(document: Document, word: Word) -> bool:
    return any(child.form.lower() in _NEGATIONS for child in document.children[word.position])


def is_plural(word: Word) -> bool:
    number = word.feats.get("Number")
    return number in ("Plur", "Ptan") if number else word.xpos in ("NNS", "NNPS")


def subject_of(document: Document, predicate: Word) -> Word | None:
    """Return the predicate's subject. If it has none, return its shared or controlling one."""
    while not (subject := dependent(document, predicate, "nsubj")):
        governor = parent(document, predicate)
        role = relation(predicate)
        if governor is None or role not in ("xcomp", "conj", "advcl", "acl"):
            return None
        if role == "acl":
            return governor
        if role == "xcomp" and (controller := dependent(document, governor, "obj", "iobj")):
            return controller
        predicate = governor
    return subject


def clause_of(document: Document, word: Word) -> Word:
    """Return the predicate of the smallest clause that contains the word."""
    while word.parent != ROOT and relation(word) not in CLAUSES:
        if dependent(document, word, "nsubj"):
            break
        word = document.words[word.parent]
    return word
