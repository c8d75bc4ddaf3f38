"""Which pronouns a name can stand in for, whatever they refer to."""

import re

from resolvers.english.syntax import dependent, dependents, parent, relation
from resolvers.english.word_lists import words
from resolvers.sieve.nonreferential_it import classify_it
from resolvers.sieve.options import Options
from scorer import Document, Word

# The third person without reflexives. Other persons stay, since *I am* cannot be *Maria am*.
REPLACEABLE = words("he him his she her hers it its they them their theirs")
_POSSESSIVES = words("his its their hers theirs")
# Without tags, *her* before one of these is taken for an object.
_AFTER_AN_OBJECT = words(
    "a an the this that these those some any no my your his her its our their i you he she it we "
    "they and or but nor so as if when while because than to of in on at by for from with without "
    "into about after before over under up down out off away again too there here now then "
    "how what why where who is was are were has had have will would"
)
_HONORIFICS = words("majesty highness excellency holiness honour honor grace lordship ladyship")
_FLOATING_QUANTIFIERS = words("all both each")
_NAMING_VERBS = words("call name dub christen nickname rename baptise baptize term title entitle")
_NAMING_NOUNS = words("name nickname surname title alias")
_GIVING_VERBS = words("give hand lend offer owe grant award cause wish")
_COPULAS = words("is was are were 's 're")
# As the object of the first, or the subject of the second, *it* is seldom a thing.
_TAKE_EVENTS = words(
    "expect regret believe doubt deny admit know mean do say guess hope suppose realise realize "
    "suspect predict foresee imagine swear bet face help"
)
_SAID_OF_EVENTS = words("happen surprise shock astonish amaze seem follow depend matter")
_CLOCK_AND_WEATHER = words(
    "o'clock half quarter minute late dawn dusk dark cold hot warm freezing chilly rain snow"
)
# A pronoun in an address, a compound or a pair of forms, as in *example.it*, *he-man* and *s/he*.
_JOINED_BEFORE = re.compile(r"(/ ?|[@#=\\]|\w[-._)(]|\w)$")
_JOINED_AFTER = re.compile(r" ?/|[@=\\]|[-._(]\w|\w")
_TAG_QUESTION = re.compile(
    r", (is|was|are|were|has|have|had|do|does|did|ca|can|could|wo|will|would|should|ai)( n't)?$"
)
_QUOTATION_MARKS = frozenset("\"'")
_CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will", "'s": None, "'d": None}
_SIEVE_OPTIONS = Options()


def form_at(document: Document, position: int) -> str:
    """Return a word in lower case with plain apostrophes, or "" outside the document."""
    is_inside = 0 <= position < len(document.forms)
    return document.forms[position].lower().replace("’", "'") if is_inside else ""


def must_stay(document: Document, word: Word) -> bool:
    """Return whether any name in this pronoun's place would spoil the sentence."""
    start, end = document.offsets[word.position]
    # A word inside a multiword token, or with markup in it, has no characters to replace.
    if document.text[start:end] != word.form or word.form.lower() not in REPLACEABLE:
        return True
    tests = _is_quoted_form, _is_fixed_phrase, _is_given_a_name, _is_dummy_or_event
    return any(test(document, word) for test in (*tests, _may_be_recipient))


def _spelling(document: Document, start: int, end: int) -> str:
    """Return a range of words as the parser saw them, and so without markup."""
    span = document.words[max(0, start) : end]
    return "".join(word.form + " " * word.space_after for word in span)


def _is_quoted_form(document: Document, word: Word) -> bool:
    """As in *s/he*, *his or her*, *the word "they"* and *example.it*."""
    at = word.position
    before, after = form_at(document, at - 1), form_at(document, at + 1)
    following = " " * word.space_after + _spelling(document, at + 1, at + 3)
    return bool(
        _JOINED_BEFORE.search(_spelling(document, at - 2, at))
        or _JOINED_AFTER.match(following)
        or (before in _QUOTATION_MARKS and after == before)
        or (before == "or" and form_at(document, at - 2) in REPLACEABLE)
        or (after == "or" and form_at(document, at + 2) in REPLACEABLE)
    )


def _is_fixed_phrase(document: Document, word: Word) -> bool:
    """As in *Her Majesty*, *them all*, *he who*, *on its own*, *isn't she?* and *Bo, he left*."""
    at, head = word.position, parent(document, word)
    before, after = form_at(document, at - 1), form_at(document, at + 1)
    is_in_title = word.form[0].isupper() and follows_a_word(document, word)
    preceding = " ".join(form_at(document, position) for position in range(at - 3, at))
    return bool(
        (is_in_title and not document.forms[at - 1].isupper())
        or (after in _HONORIFICS and document.forms[at + 1].istitle())
        or (after in _FLOATING_QUANTIFIERS and not is_possessive(document, word))
        or dependent(document, word, "acl", "amod", "det", "appos", "nummod")
        or (after == "own" and (head.position == at + 1 if head else before in ("on", "of")))
        or (after in ("?", ".", "not") and _TAG_QUESTION.search(preceding))
        or (head and relation(word) == "nsubj" and dependent(document, head, "dislocated"))
        or relation(word) in ("reparandum", "dislocated", "vocative", "fixed")
        # *Its* was typed for *it's*.
        or (word.form.lower() in ("its", "their") and relation(word) == "nsubj")
    )


def follows_a_word(document: Document, word: Word) -> bool:
    """Return whether a word comes straight after another, so that it needs no capital."""
    previous = document.words[word.position - 1]
    return word.position > 0 and previous.sentence == word.sentence and previous.form.isalnum()


def _is_given_a_name(document: Document, word: Word) -> bool:
    """As in *she is Carla*, *her name is Carla* and *they call her Carla*."""
    at, head = word.position, parent(document, word)
    if form_at(document, at + 1) in _NAMING_NOUNS and is_possessive(document, word):
        return True
    if head is None:
        is_capital = "".join(document.forms[at + 2 : at + 3]).istitle()
        return word.upos == "_" and form_at(document, at + 1) in _COPULAS and is_capital
    if relation(word) == "nsubj" and dependent(document, head, "cop"):
        return head.upos == "PROPN" and not dependent(document, head, "case")
    if relation(word) not in ("obj", "iobj") and word.deprel != "nsubj:pass":
        return False
    others = [w for w in dependents(document, head, "xcomp", "obj", "obl") if w.position > at]
    if head.lemma in _NAMING_VERBS:
        return any(relation(other) != "obl" for other in others)
    marks = (mark.lemma for other in others for mark in dependents(document, other, "case"))
    return head.lemma in ("know", "introduce", "identify") and "as" in marks


def _is_dummy_or_event(document: Document, word: Word) -> bool:
    if word.form.lower() != "it" or (head := parent(document, word)) is None:
        return False
    if relation(word) == "expl" or classify_it(document, word, _SIEVE_OPTIONS):
        return True
    if relation(word) == "obj":
        is_idiom = head.lemma in ("make", "get") and not dependent(document, head, "xcomp")
        return head.lemma in _TAKE_EVENTS or is_idiom
    if relation(word) != "nsubj":
        return False
    clauses = dependents(document, head, "acl", "advcl", "csubj")
    is_cleft = any(clause.deprel in ("advcl:relcl", "csubj") for clause in clauses) or (
        bool(dependent(document, head, "cop"))
        and (head.upos == "PRON" or any(clause.deprel == "acl:relcl" for clause in clauses))
    )
    predicate = dependent(document, head, "xcomp") or head
    is_time = predicate.upos == "NUM" or predicate.lemma in _CLOCK_AND_WEATHER
    return is_cleft or is_time or head.lemma in _SAID_OF_EVENTS


def _may_be_recipient(document: Document, word: Word) -> bool:
    """In *gave her flowers*, a parser cannot tell *Ann* from *Ann's*."""
    noun = parent(document, word)
    if word.form.lower() != "her" or word.deprel != "nmod:poss" or not noun:
        return False
    verb = parent(document, noun)
    if not verb or verb.lemma not in _GIVING_VERBS or verb.position != word.position - 1:
        return False
    others = dependents(document, verb, "obl")
    return not any(mark.lemma == "to" for w in others for mark in dependents(document, w, "case"))


def is_possessive(document: Document, word: Word) -> bool:
    """Return whether a pronoun is a possessive. *Her* may be one, or an object."""
    if word.form.lower() != "her":
        return word.form.lower() in _POSSESSIVES
    if word.upos != "_":
        return word.deprel == "nmod:poss" or word.xpos == "PRP$"
    following = form_at(document, word.position + 1)
    return following[:1].isalnum() and following not in _AFTER_AN_OBJECT


def has_contraction(document: Document, word: Word) -> bool:
    return form_at(document, word.position + 1) in _CONTRACTIONS


def full_verb(document: Document, pronoun: Word) -> str | None:
    """Return the verb that is contracted after a pronoun, or None if that cannot be told."""
    clitic, form = document.words[pronoun.position + 1], form_at(document, pronoun.position + 1)
    if _CONTRACTIONS[form] or clitic.upos == "_":
        return _CONTRACTIONS[form]
    later = (document.words[at] for at in range(clitic.position + 1, len(document.words)))
    verb = next((w for w in later if w.upos not in ("ADV", "PART") or w.form == "better"), clitic)
    is_participle = verb.xpos in ("VBN", "VBD") or verb.feats.get("Tense") == "Past"
    if form == "'d":
        return "had" if is_participle or verb.form == "better" else "would"
    if verb.form in ("been", "got", "had") or (is_participle and clitic.deprel == "aux"):
        return "has"
    # *She's left* and *she's loved* look alike, so a passive needs its agent.
    if is_participle and verb.upos == "VERB":
        return (
            "is" if any(w.deprel == "obl:agent" for w in document.children[verb.position]) else None
        )
    return "is"
