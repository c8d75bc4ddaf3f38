"""Passes that read a link straight off the tree."""

from scorer import Document, Word

from ..english.detection import is_citation, is_relative_pronoun
from ..english.features import ANIMACY, ANIMATE, INANIMATE, NUMBER, clash
from ..english.phrases import Determiner, Phrase
from ..english.syntax import (
    ancestors,
    dependent,
    dependents,
    is_negated,
    parent,
    relation,
    subject_of,
)
from ..english.word_lists import words
from .discourse import Discourse

# In words, between an apposition and its host.
_WIDEST_GAP = 2
_LINKING_VERBS = words("become remain call name dub term consider elect appoint title entitle")
_ROLE_VERBS = words("serve work act know refer describe regard identify")


def appos(discourse: Discourse) -> None:
    """An apposition to its host: *Ada*, *the new pilot*, waved."""
    for phrase in discourse.phrases:
        if phrase.role != "appos" or discourse.whole(phrase.head) is not phrase:
            continue
        above = parent(discourse.document, phrase.head)
        host = discourse.whole(above)
        if above and host and host.end > phrase.start:
            host = discourse.headed_by.get(above.position)
        if host and (reason := _is_false_apposition(discourse.document, phrase, host)):
            discourse.note(phrase, "", [(host.mention, reason)])
        elif host:
            discourse.link(phrase, host, "it is in apposition to it")


def _is_false_apposition(document: Document, phrase: Phrase, host: Phrase) -> str:
    """Parsers attach as appositions much that merely stands beside a noun. One doubt is allowed."""
    if is_citation(document, phrase.head):
        return "a citation is no name for it"
    if phrase.is_name and host.is_name and phrase.category == "location":
        return "a place after a name says where it is"
    gap = phrase.start - host.end
    are_bare = phrase.determiner is host.determiner is Determiner.BARE
    is_known_pair = phrase.head.form.isupper() if host.is_name else host.features & ANIMATE
    doubts = {
        "their numbers differ": clash(phrase.features & NUMBER, host.features),
        "their animacy differs": clash(phrase.features & ANIMACY, host.features),
        "they are far apart": gap > _WIDEST_GAP,
        "nothing sets it off": gap == 0 and not phrase.is_name,
        "neither has a determiner": are_bare
        and (not is_known_pair if phrase.is_name else not host.is_name),
    }
    found = [doubt for doubt, holds in doubts.items() if holds]
    return " and ".join(found) if found[1:] else ""


def pred(discourse: Discourse) -> None:
    """A predicate noun to its subject, unless negated: *Ada* is *the new pilot*."""
    document = discourse.document
    for phrase in discourse.phrases:
        verb = discourse.whole(phrase.head) is phrase and _linking_verb(document, phrase.head)
        if not verb:
            continue
        word = subject_of(document, verb if phrase.role == "obl" else phrase.head)
        if phrase.role == "obl" and (thing := dependent(document, verb, "obj")):
            word = thing
        subject = discourse.whole(word)
        if word and not subject and is_relative_pronoun(word):
            subject = discourse.add_hidden(word)
        if not subject or (subject.overlaps(phrase) and verb is phrase.head):
            continue
        if is_negated(document, verb):
            discourse.note(phrase, "", [(subject.mention, "the clause is negated")])
        elif subject.features & ANIMATE and phrase.features & INANIMATE:
            discourse.note(phrase, "", [(subject.mention, "it is a person, and this is a thing")])
        elif not discourse.is_pleonastic(subject):
            discourse.link(phrase, subject, "it is predicated of it")


def _linking_verb(document: Document, noun: Word) -> Word | None:
    """The word that heads the clause in which the noun is a predicate."""
    prepositions = [
        case.lemma for case in dependents(document, noun, "case") if case.upos != "PART"
    ]
    if dependent(document, noun, "cop"):
        return None if prepositions else noun
    verb = parent(document, noun)
    if verb and relation(noun) == "xcomp" and verb.lemma in _LINKING_VERBS:
        return verb
    return verb if verb and prepositions == ["as"] and verb.lemma in _ROLE_VERBS else None


def relpron(discourse: Discourse) -> None:
    """A relative pronoun to its noun, for its predicate's sake: *Ada*, *who* is a pilot."""
    document = discourse.document
    for word in filter(is_relative_pronoun, document.words):
        clause = next((one for one in ancestors(document, word) if relation(one) == "acl"), None)
        noun = clause and discourse.headed_by.get(clause.parent)
        if noun:
            discourse.link(discourse.add_hidden(word), noun, "its clause modifies it")


def reflexive(discourse: Discourse) -> None:
    """A reflexive to its predicate's subject: *Ada* taught *herself*."""
    document = discourse.document
    for phrase in discourse.phrases:
        if not (phrase.pronoun and phrase.pronoun.reflexive) or phrase in discourse.linked:
            continue
        if phrase.role == "nmod" and not dependent(document, phrase.head, "case"):
            discourse.hidden.add(phrase)
            discourse.note(phrase, "it only stresses its noun")
            continue
        subjects = (subject_of(document, above) for above in ancestors(document, phrase.head))
        subject = discourse.whole(next(filter(None, subjects), None))
        if subject and (reason := clash(phrase.features, subject.features)):
            discourse.note(phrase, "", [(subject.mention, reason)])
        elif subject:
            discourse.link(phrase, subject, "it is reflexive, and that is its clause's subject")
