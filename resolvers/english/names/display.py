"""Chooses an entity's names from its mentions. The rules are for English, tagged or not."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from scorer import Document, Mention, Word

from .. import word_lists
from ..features import PRONOUNS, Pronoun
from ..syntax import relation

_INDEFINITE = word_lists.words("a an") | word_lists.QUANTIFIERS
_DETERMINERS = _INDEFINITE | word_lists.DEMONSTRATIVES | {"the"}
_PRO_FORMS = word_lists.DEMONSTRATIVES | word_lists.words("who whom whose which there here")
_GENITIVES = ("'s", "’s", "'", "’")
_BREAKS = frozenset(",;:(—–") | {"--", "who", "whom", "whose", "which", "that"}
_DROPPED_RELATIONS = ("acl", "appos", "parataxis", "advcl")
# In words. A longer phrase is seldom just a name.
_MAX_NAME_WORDS = 6
# How *the good Berg* starts.
_EPITHET = re.compile(r"the [a-z]")


class Name(NamedTuple):
    # As it would stand inside a sentence.
    text: str
    words: range
    is_proper: bool
    # Its head, or without tags its last word.
    noun: str

    @property
    def parts(self) -> frozenset[str]:
        """The words that make the name. In *the good Berg*, that is only *Berg*."""
        words = self.text.split()
        named = [word for word in words if not word.islower()] or words
        return frozenset(map(str.casefold, named)) - {"the"}


def pronoun_of(document: Document, mention: Mention) -> Pronoun | None:
    if mention.end - mention.start != 1:
        return None
    word = document.words[mention.start]
    # *US* and *mine* may be nouns.
    is_noun = word.upos in ("NOUN", "PROPN", "NUM", "PART", "AUX") or word.form == "US"
    return None if is_noun else PRONOUNS.get(word.form.lower())


def name_in(document: Document, mention: Mention) -> Name | None:
    """Return the mention without clauses and appositions, or None for a pronoun or a clause."""
    words = _core_words(document, mention)
    if not words or pronoun_of(document, mention):
        return None
    head = document.head_of(mention)
    if head.upos in ("VERB", "AUX") or (len(words) == 1 and words[0].form.lower() in _PRO_FORMS):
        return None
    capitals = [index for index, word in enumerate(words) if _is_proper(word)]
    # Without tags there is no head to go by.
    ends_in_name = head.upos == "_" and _is_proper(words[-1])
    is_proper = bool(capitals) and (_is_proper(head) or ends_in_name)
    if is_proper and _has_described_member(words, head):
        # *Rita and her brother* is not called Rita.
        is_proper = False
    if is_proper:
        has_article = words[0].form.lower() == "the"
        # The number is part of *Apollo 11*.
        has_number = any(word.upos == "NUM" for word in words[capitals[-1] + 1 :][:1])
        words = words[0 if has_article else capitals[0] : capitals[-1] + 1 + has_number]
    first, last = words[0].position, words[-1].position
    text = _spelling(document, first, last)
    # Undo a capital that is only there because the mention starts a sentence.
    if not _is_proper(words[0]) and words[0].form.istitle() and words[0].form != "I":
        text = text[:1].lower() + text[1:]
    noun = head if head.upos != "_" else words[-1]
    return Name(text, range(first, last + 1), is_proper, noun.form.casefold())


def _has_described_member(words: Sequence[Word], head: Word) -> bool:
    """Return whether the words are a coordination, and not all its members are names."""
    if head.upos == "_":
        rest = [word for word in words if word.form not in ("and", ",", "of")]
        return any(word.form == "and" for word in words) and not all(map(_is_proper, rest))
    members = (word for word in words if word.parent == head.position and word.deprel == "conj")
    return not all(map(_is_proper, members))


def _spelling(document: Document, first: int, last: int) -> str:
    """Return words as they are written, without any markup between them."""
    text, spans = document.text, list(dict.fromkeys(document.offsets[first : last + 1]))
    pieces = [text[slice(*spans[0])]]
    for (_, previous_end), (start, end) in pairwise(spans):
        pieces += [" " * any(map(str.isspace, text[previous_end:start])), text[start:end]]
    return " ".join("".join(pieces).split())


def _is_proper(word: Word) -> bool:
    if word.upos != "_":
        return word.upos == "PROPN" or (word.upos == "ADJ" and word.lemma[:1].isupper())
    return word.form[:1].isupper() and not (
        word.form.lower() in _DETERMINERS or word.form.lower() in PRONOUNS
    )


def _core_words(document: Document, mention: Mention) -> Sequence[Word]:
    words = document.words[mention.start : mention.end]
    if not words:
        return words
    head = document.head_of(mention)
    later = [child for child in document.children[head.position] if head.position < child.position]
    ends = [_leftmost(document, child) for child in later if relation(child) in _DROPPED_RELATIONS]
    if not any(child.deprel == "conj" and child.position < mention.end for child in later):
        ends += [word.position for word in words[1:] if word.form in _BREAKS]
    end = min((end for end in ends if end > head.position), default=mention.end)
    words = [word for word in words if word.position < end]
    while len(words) > 1 and (words[-1].form in _GENITIVES or words[-1].upos == "PUNCT"):
        words.pop()
    while len(words) > 1 and not any(map(str.isalnum, words[0].form)):
        del words[0]
    return words


def _leftmost(document: Document, word: Word) -> int:
    while (children := document.children[word.position]) and children[0].position < word.position:
        word = children[0]
    return word.position


def names_of(document: Document, entity: Sequence[Mention]) -> list[Name]:
    """Return the entity's distinct names, best first.

    Proper names come before descriptions, and the best is the one that contains most others.
    """
    found = [name for mention in entity if (name := name_in(document, mention))]
    counts = Counter(name.text.casefold() for name in found)
    names = list({name.text.casefold(): name for name in reversed(found)}.values())
    parts = {name: name.parts for name in names if name.is_proper}
    first_noun = next((name.noun for name in found if not name.is_proper), None)

    def rank(name: Name) -> tuple[bool, bool, int, bool, int]:
        if name.is_proper:
            initials = "".join(word[0] for word in name.text.split() if word.istitle())
            covered = parts[name] | {initials.casefold()}
            support = sum(counts[n.text.casefold()] for n in parts if parts[n] <= covered)
        else:
            # *The boat* can stand for *it* where *a boat* cannot, and says more than *the thing*.
            is_definite = name.text.partition(" ")[0] not in _INDEFINITE
            support = 2 * (name.noun == first_noun) + is_definite
        is_long = len(name.words) > _MAX_NAME_WORDS
        has_epithet = name.is_proper and bool(_EPITHET.match(name.text))
        return not name.is_proper, is_long, -support, has_epithet, name.words.start

    return sorted(names, key=rank)
