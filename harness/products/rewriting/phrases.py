"""The phrases that can be repeated in place of a pronoun."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from resolvers.english import word_lists
from resolvers.english.features import PRONOUNS
from resolvers.english.names.display import Name, name_in, names_of
from resolvers.english.syntax import clause_of, dependent, dependents, is_plural, relation
from scorer import Document, Mention, Word

from .pronouns import form_at

# An indefinite that introduces something can be repeated with *the*. A quantifier cannot.
_ARTICLES = word_lists.words("a an")
_PLURAL_ARTICLES = word_lists.words("some several")
_QUANTIFIERS = (
    (word_lists.QUANTIFIERS - _PLURAL_ARTICLES)
    | word_lists.PERSONAL_INDEFINITES
    | word_lists.IMPERSONAL_INDEFINITES
    | word_lists.words("not hardly none most more fewer less such")
)
_EMPTY_NOUNS = word_lists.QUANTITY_NOUNS | word_lists.words(
    "one ones other others thing things number majority half percent % rest"
)
_IRREGULAR_PLURALS = word_lists.PEOPLE | word_lists.words("children men women")
_BRACKETS_AND_STOPS = frozenset('"“”()[]{}:;?!—–') | {"--", "..."}
_MARKUP = re.compile(r"[<>*_`\[\]]")
# In words. Repeating a longer phrase makes a sentence hard to follow.
_LONGEST = 9


class Phrase(NamedTuple):
    """A name or a description, with the mention that it is taken from."""

    mention: Mention
    words: Sequence[Word]
    # Put before the words, in place of an indefinite article or of none.
    article: str
    is_proper: bool
    is_plural: bool
    is_group: bool
    # Whether *'s* can follow it. In *the key to the door's*, it would attach to the wrong noun.
    takes_possessive: bool


def phrases_of(
    document: Document, entity: Sequence[Mention], preferred: str | None
) -> list[Phrase]:
    """Return the phrases that could stand for the entity: `preferred`, and then the best."""
    ranks = {name.text.casefold(): rank for rank, name in enumerate(names_of(document, entity))}
    named = [(name, mention) for mention in entity if (name := name_in(document, mention))]
    heads = (document.head_of(mention).form.lower() for mention in entity)
    is_person = not {"he", "him", "his", "she", "her"}.isdisjoint(heads)
    first_parts = next((name.parts for name, _ in named if name.is_proper), frozenset())

    def rank(name: Name) -> tuple[bool, bool, bool, int]:
        # *Bo* is a better name than *Bo from Oslo*. In *Bank of Oslo*, the place is part of it.
        is_placed = is_person and any(document.words[at].upos == "ADP" for at in name.words)
        # A thing is introduced by its full name, so *York Castle* after *York* may be another one.
        is_extended = not is_person and name.is_proper and name.parts > first_parts
        usual_rank = ranks[name.text.casefold()]
        return name.text != preferred, not name.is_proper, is_placed or is_extended, usual_rank

    named.sort(key=lambda pair: rank(pair[0]))
    phrases = [phrase for pair in named if (phrase := _phrase(document, *pair))]
    # In *no driver likes his car*, there is no driver to describe.
    is_bound = _is_quantified(document, entity[0])
    return [phrase for phrase in phrases if phrase.is_proper or not is_bound]


def needs_definite_article(document: Document, word: Word) -> bool:
    """Return whether this is the article of a group's later member, as in *a cat and a dog*."""
    is_article = word.form in _ARTICLES | _PLURAL_ARTICLES and word.deprel in ("det", "amod")
    return is_article and document.words[word.parent].deprel == "conj"


def _is_quantified(document: Document, mention: Mention) -> bool:
    head = document.head_of(mention)
    modifiers = dependents(document, head, "det", "amod")
    forms = {form_at(document, mention.start), *(word.form.lower() for word in modifiers)}
    return not forms.isdisjoint(_QUANTIFIERS)


def _phrase(document: Document, name: Name, mention: Mention) -> Phrase | None:
    words = document.words[name.words.start : name.words.stop]
    head = document.head_of(mention)
    head = words[-1] if head.upos == "_" else head
    conjunctions = {word.form.lower() for word in words} & {"and", "&", "or", "nor"}
    is_group = bool(conjunctions) and (head.upos == "_" or bool(dependent(document, head, "conj")))
    # *eBay* is a name, however it is tagged.
    is_proper = name.is_proper or (len(words) == 1 and not head.form[1:].islower())
    if (
        head.upos not in ("NOUN", "PROPN", "_")
        or head.form.lower() in _EMPTY_NOUNS
        or len(words) > _LONGEST
        or conjunctions & {"or", "nor"}
        or _is_quantified(document, mention)
        or not all(_can_be_copied(document, word) for word in words)
        or (not is_group and any(word.form == "," for word in words))
    ):
        return None
    plural = is_group or _is_plural(head)
    first, article = words[0].form.lower(), ""
    if is_proper:
        # *A Toyota* is *the Toyota*.
        article = "the" * (form_at(document, mention.start) in _ARTICLES and first != "the")
    elif dependent(document, head, "cop") and not dependent(document, head, "case"):
        # In *she is a doctor*, it says what she is and not who.
        return None
    elif is_group:
        if first in _ARTICLES | _PLURAL_ARTICLES:
            words, article = words[1:], "the"
    elif first in _ARTICLES or (first in _PLURAL_ARTICLES and plural):
        words, article = words[1:], "the"
    elif first in _PLURAL_ARTICLES:
        return None
    elif head.upos != "_" and not _has_determiner(document, head, first):
        if (bare := _article_for_bare_noun(document, head)) is None:
            return None
        article = bare
    if not words:
        return None
    takes_possessive = is_proper or (head.position == words[-1].position and not is_group)
    return Phrase(mention, words, article, is_proper, plural, is_group, takes_possessive)


def _can_be_copied(document: Document, word: Word) -> bool:
    start, end = document.offsets[word.position]
    written = document.text[start:end]
    has_markup = written != word.form and bool(_MARKUP.search(written))
    return not has_markup and word.form not in _BRACKETS_AND_STOPS


def _is_plural(head: Word) -> bool:
    form = head.form.lower()
    if form in _IRREGULAR_PLURALS:
        return True
    if head.xpos == "_" and not head.feats:
        return form.endswith("s") and not form.endswith(("ss", "us", "is"))
    return is_plural(head)


def _has_determiner(document: Document, head: Word, first: str) -> bool:
    children = document.children[head.position]
    has_own = any(relation(child) == "det" or child.deprel == "nmod:poss" for child in children)
    return has_own or first == "the" or first in PRONOUNS


def _article_for_bare_noun(document: Document, head: Word) -> str | None:
    """Return "the" for *bought apples*, "" for the kind in *dogs bark*, and None if unclear."""
    if dependent(document, head, "nummod"):
        return "the"
    predicate = clause_of(document, head)
    verbs = predicate, *dependents(document, predicate, "aux", "cop")
    finite = (verb for verb in verbs if verb.feats.get("VerbForm") == "Fin")
    is_past = any(verb.feats.get("Tense") == "Past" for verb in finite)
    role = relation(head)
    if role in ("nsubj", "obj") and (is_past or (role == "obj" and predicate.lemma == "have")):
        return "the"
    # Without its clause, *people who smoke* would be all people.
    return "" if role == "nsubj" and not dependent(document, head, "acl") else None
