"""Passes for constructions whose syntax shows the link: appositions, predicates and the like."""

from scorer import Document, Word

from ..english import syntax
from ..english.detection import is_citation, is_relative_pronoun
from ..english.features import ANIMACY, ANIMATE, INANIMATE, NUMBER, disagreement
from ..english.phrases import Determiner, Phrase
from ..english.syntax import ancestors, dependent, dependents, parent, relation, subject_of
from ..english.word_lists import words
from .discourse import Discourse

# The most words that are expected between an apposition and the noun phrase before it.
_MAX_APPOSITION_GAP = 2
# Verbs that take a predicate noun: *became a pilot*.
_LINKING_VERBS = words("become remain call name dub term consider elect appoint title entitle")
# Verbs that take one after *as*: *served as pilot*.
_ROLE_VERBS = words("serve work act know refer describe regard identify")


def appos(discourse: Discourse) -> None:
    """Link an apposition to its host: *Ada*, *the new pilot*, waved."""
    for phrase in discourse.phrases:
        if phrase.role != "appos" or discourse.largest_phrase(phrase.head) is not phrase:
            continue
        host = discourse.largest_phrase(parent(discourse.document, phrase.head))
        if host and host.end > phrase.start:
            # The apposition is inside a coordination, so its host is only the first conjunct.
            host = discourse.headed_by.get(phrase.head.parent)
        if host and (reason := _why_not_apposition(discourse.document, phrase, host)):
            discourse.reject(phrase, host, reason)
        elif host:
            discourse.link(phrase, host, "it is in apposition to it")


def _why_not_apposition(document: Document, phrase: Phrase, host: Phrase) -> str:
    """Say why an `appos` relation looks like a parser's mistake, or return "".

    Parsers give that relation to much that only stands next to a noun.
    """
    if is_citation(document, phrase.head):
        return "a citation is no name for it"
    if phrase.is_name and host.is_name and phrase.category == "location":
        return "a place after a name says where it is"
    gap = phrase.start - host.end
    are_bare = phrase.determiner is host.determiner is Determiner.BARE
    # Determiners are not expected in *Harbour Service (HS)*, *pilot Ada* or *Ada, pilot*.
    is_acronym_or_role = phrase.head.form.isupper() if host.is_name else host.features & ANIMATE
    may_be_bare = is_acronym_or_role if phrase.is_name else host.is_name
    tests = {
        "their numbers differ": disagreement(phrase.features & NUMBER, host.features),
        "their animacy differs": disagreement(phrase.features & ANIMACY, host.features),
        "they are far apart": gap > _MAX_APPOSITION_GAP,
        "nothing sets it off": gap == 0 and not phrase.is_name,
        "neither has a determiner": are_bare and not may_be_bare,
    }
    doubts = [doubt for doubt, holds in tests.items() if holds]
    # A single doubt is not enough to overrule the parser.
    return " and ".join(doubts) if len(doubts) > 1 else ""


def pred(discourse: Discourse) -> None:
    """Link a predicate noun to its subject, unless it is negated: *Ada* is *the new pilot*."""
    document = discourse.document
    for phrase in discourse.phrases:
        is_largest = discourse.largest_phrase(phrase.head) is phrase
        if not is_largest or not (verb := _linking_verb(document, phrase.head)):
            continue
        if phrase.role == "obl":
            # In *described Ada as a pilot*, the noun is predicated of the object.
            word = dependent(document, verb, "obj") or subject_of(document, verb)
        else:
            word = subject_of(document, phrase.head)
        subject = discourse.largest_phrase(word)
        if word and not subject and is_relative_pronoun(word):
            subject = discourse.add_relative_pronoun(word)
        if not subject or (subject.overlaps(phrase) and verb is phrase.head):
            continue
        if syntax.is_negated(document, verb):
            discourse.reject(phrase, subject, "the clause is negated")
        elif subject.features & ANIMATE and phrase.features & INANIMATE:
            discourse.reject(phrase, subject, "it is a person, and this is a thing")
        elif not discourse.is_pleonastic(subject):
            discourse.link(phrase, subject, "it is predicated of it")


def _linking_verb(document: Document, noun: Word) -> Word | None:
    """If the noun is a predicate, return its clause's head. With a copula, that is the noun."""
    prepositions = [w.lemma for w in dependents(document, noun, "case") if w.upos != "PART"]
    if dependent(document, noun, "cop"):
        return None if prepositions else noun
    verb = parent(document, noun)
    if verb and relation(noun) == "xcomp" and verb.lemma in _LINKING_VERBS:
        return verb
    return verb if verb and prepositions == ["as"] and verb.lemma in _ROLE_VERBS else None


def relpron(discourse: Discourse) -> None:
    """Link a relative pronoun to its noun: *Ada*, *who* is a pilot.

    The pronoun is not output. Its link joins the noun with any predicate noun of the clause.
    """
    document = discourse.document
    for word in filter(is_relative_pronoun, document.words):
        clause = next((w for w in ancestors(document, word) if relation(w) == "acl"), None)
        if clause and (noun := discourse.headed_by.get(clause.parent)):
            discourse.link(discourse.add_relative_pronoun(word), noun, "its clause modifies it")


def reflexive(discourse: Discourse) -> None:
    """Link a reflexive to its predicate's subject: *Ada* taught *herself*."""
    document = discourse.document
    for phrase in discourse.phrases:
        if not (phrase.pronoun and phrase.pronoun.reflexive) or phrase in discourse.linked:
            continue
        if phrase.role == "nmod" and not dependent(document, phrase.head, "case"):
            # It is emphatic, as in *Ada herself*.
            discourse.hidden.add(phrase)
            discourse.note(phrase, "it only stresses its noun")
            continue
        subjects = (subject_of(document, word) for word in ancestors(document, phrase.head))
        subject = discourse.largest_phrase(next(filter(None, subjects), None))
        if subject and (reason := disagreement(phrase.features, subject.features)):
            discourse.reject(phrase, subject, reason)
        elif subject:
            discourse.link(phrase, subject, "it is reflexive, and that is its clause's subject")
