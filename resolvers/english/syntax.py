"""Questions about a Universal Dependencies tree."""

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
    """The universal relation. Subtypes differ between treebank releases, so few rules use them."""
    return _without_subtype(word.deprel)


def parent(document: Document, word: Word) -> Word | None:
    return None if word.parent == ROOT else document.words[word.parent]


def ancestors(document: Document, word: Word) -> Iterator[Word]:
    while word.parent != ROOT:
        word = document.words[word.parent]
        yield word


def dependents(document: Document, word: Word, *relations: str) -> list[Word]:
    children = document.children[word.position]
    return [child for child in children if _without_subtype(child.deprel) in relations]


def dependent(document: Document, word: Word, *relations: str) -> Word | None:
    for child in document.children[word.position]:
        if _without_subtype(child.deprel) in relations:
            return child
    return None


def dependents_within(document: Document, mention: Mention) -> list[Word]:
    """Those of the head's dependents that lie inside the mention."""
    first, last = mention.nodes[0], mention.nodes[-1]
    return [one for one in document.children[int(mention.head)] if first <= one.position <= last]


def dominates(document: Document, upper: Word, lower: Word) -> bool:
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
    """The predicate's own subject, or the one that it shares or is controlled by."""
    while not (subject := dependent(document, predicate, "nsubj")):
        above = parent(document, predicate)
        link = relation(predicate)
        if above is None or link not in ("xcomp", "conj", "advcl", "acl"):
            return None
        if link == "acl":
            return above
        if link == "xcomp" and (controller := dependent(document, above, "obj", "iobj")):
            return controller
        predicate = above
    return subject


def clause_of(document: Document, word: Word) -> Word:
    """The predicate of the smallest clause that holds the word."""
    while word.parent != ROOT and relation(word) not in CLAUSES:
        if dependent(document, word, "nsubj"):
            break
        word = document.words[word.parent]
    return word
