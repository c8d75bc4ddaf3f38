"""What to call an entity, from its mentions. The rules are for English, with or without tags."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from resolvers.english import word_lists
from resolvers.english.features import PRONOUNS, Pronoun
from resolvers.english.syntax import relation
from scorer import Document, Mention, Word

_INDEFINITE = word_lists.words("a an") | word_lists.QUANTIFIERS
_DETERMINERS = _INDEFINITE | word_lists.DEMONSTRATIVES | {"the"}
_STAND_INS = word_lists.DEMONSTRATIVES | word_lists.words("who whom whose which there here")
_GENITIVES = ("'s", "’s", "'", "’")
_BREAKS = frozenset(",;:(—–") | {"--", "who", "whom", "whose", "which", "that"}
_ASIDES = ("acl", "appos", "parataxis", "advcl")
# A longer one is seldom a name alone.
_LONGEST_NAME = 6


class Name(NamedTuple):
    # As it would stand inside a sentence.
    text: str
    words: range
    is_proper: bool
    # Its head, or without tags its last word.
    noun: str


def pronoun_of(document: Document, mention: Mention) -> Pronoun | None:
    if mention.end - mention.start != 1:
        return None
    word = document.words[mention.start]
    # Not the *US*, or a coal *mine*.
    is_noun = word.upos in ("NOUN", "PROPN", "NUM", "PART", "AUX") or word.form == "US"
    return None if is_noun else PRONOUNS.get(word.form.lower())


def name_in(document: Document, mention: Mention) -> Name | None:
    """The mention without its clauses and asides. None for a pronoun or a clause."""
    words = _core(document, mention)
    if not words or pronoun_of(document, mention):
        return None
    head = document.head_of(mention)
    if head.upos in ("VERB", "AUX") or (not words[1:] and words[0].form.lower() in _STAND_INS):
        return None
    capitals = [at for at, word in enumerate(words) if _is_proper(word)]
    # Without tags there is no head to go by.
    ends_in_name = head.upos == "_" and _is_proper(words[-1])
    is_proper = bool(capitals) and (_is_proper(head) or ends_in_name)
    if is_proper:
        has_article = words[0].form.lower() == "the"
        words = words[0 if has_article else capitals[0] : capitals[-1] + 1]
    first, last = words[0].position, words[-1].position
    text = " ".join(document.text[document.offsets[first][0] : document.offsets[last][1]].split())
    # A capital that only the start of a sentence explains.
    if not _is_proper(words[0]) and words[0].form.istitle():
        text = text[:1].lower() + text[1:]
    noun = head if head.upos != "_" else words[-1]
    return Name(text, range(first, last + 1), is_proper, noun.form.casefold())


def _is_proper(word: Word) -> bool:
    if word.upos != "_":
        return word.upos == "PROPN" or (word.upos == "ADJ" and word.lemma[:1].isupper())
    return word.form[:1].isupper() and not (
        word.form.lower() in _DETERMINERS or word.form.lower() in PRONOUNS
    )


def _core(document: Document, mention: Mention) -> Sequence[Word]:
    words = document.words[mention.start : mention.end]
    if not words:
        return words
    head = document.head_of(mention)
    later = [child for child in document.children[head.position] if head.position < child.position]
    ends = [_leftmost(document, child) for child in later if relation(child) in _ASIDES]
    if not any(child.deprel == "conj" and child.position < mention.end for child in later):
        ends += [one.position for one in words[1:] if one.form in _BREAKS]
    end = min((end for end in ends if end > head.position), default=mention.end)
    words = [word for word in words if word.position < end]
    while words[1:] and (words[-1].form in _GENITIVES or words[-1].upos == "PUNCT"):
        words.pop()
    while words[1:] and not any(map(str.isalnum, words[0].form)):
        del words[0]
    return words


def _leftmost(document: Document, word: Word) -> int:
    while (children := document.children[word.position]) and children[0].position < word.position:
        word = children[0]
    return word.position


def names_of(document: Document, entity: Sequence[Mention]) -> list[Name]:
    """Each once, the best first: the proper name that takes in most others, or a description."""
    found = [name for mention in entity if (name := name_in(document, mention))]
    counts = Counter(name.text.casefold() for name in found)
    names = list({name.text.casefold(): name for name in reversed(found)}.values())
    parts = {name: _parts(name) for name in names if name.is_proper}
    first_noun = next((name.noun for name in found if not name.is_proper), None)

    def rank(name: Name) -> tuple[bool, bool, int, int]:
        if name.is_proper:
            own = parts[name] | {"".join(w[0] for w in name.text.split() if w.istitle()).casefold()}
            support = sum(counts[other.text.casefold()] for other in parts if parts[other] <= own)
        else:
            # *The boat* can stand for *it* where *a boat* cannot, and says more than *the thing*.
            is_definite = name.text.partition(" ")[0] not in _INDEFINITE
            support = 2 * (name.noun == first_noun) + is_definite
        return not name.is_proper, len(name.words) > _LONGEST_NAME, -support, name.words.start

    return sorted(names, key=rank)


def _parts(name: Name) -> frozenset[str]:
    return frozenset(name.text.casefold().split()) - {"the"}
