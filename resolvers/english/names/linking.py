"""The links that names make, and the links that they forbid."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product

from scorer import Document, Mention, Word

from ..syntax import ancestors, dependent, parent, relation
from ..ties import CAST, CATAPHORA, NAME, Tie
from ..words import family_of, gender_of
from .clustering import Bearer, Naming
from .parsing import is_short_form

# A bearer that is named no more often than this may be joined to another by an ordinary link. If
# that link is wrong, it spoils few mentions.
_RARE = 3
# Rough estimates of how often these rules are right.
_SAME_NAME, _SHORT_NAME, _CATAPHORA = 0.95, 0.85, 0.8


def name_ties(namings: Mapping[Mention, Naming]) -> Iterator[Tie]:
    """Tie each name to the latest earlier one of its bearer, with the same spelling if possible."""
    latest: dict[Bearer, Mention] = {}
    latest_spelled: dict[tuple[Bearer, str], Mention] = {}
    for mention, (bearer, _, text, probability) in namings.items():
        same = latest_spelled.get((bearer, text))
        if anchor := same or latest.get(bearer):
            if bearer.is_listed:
                yield Tie(mention, anchor, CAST, f"the cast lists it as {bearer.text}", 1.0)
            elif same:
                reason = f"both are named {text}"
                yield Tie(mention, anchor, NAME, reason, probability * _SAME_NAME)
            else:
                reason = f"{text} and {namings[anchor].text} are forms of one name"
                yield Tie(mention, anchor, NAME, reason, probability * _SHORT_NAME)
        latest[bearer] = latest_spelled[bearer, text] = mention


def cataphora_ties(
    document: Document,
    mention_at: Mapping[int, Mention],
    namings: Mapping[Mention, Naming],
    first_names: Collection[Mention],
) -> Iterator[Tie]:
    """Tie the pronoun in *When he left, Berg wept* to the name, if that is new to the text."""
    for position, mention in mention_at.items():
        word = document.words[position]
        subject = _main_subject(document, word) if family_of(word) in ("he", "she") else None
        name = mention_at.get(subject.position) if subject else None
        if not name or name not in first_names or not (naming := namings.get(name)):
            continue
        if naming.bearer.likely_gender in (0, gender_of(word)):
            reason = f"it opens a sentence whose subject is a new name, {naming.text}"
            yield Tie(mention, name, CATAPHORA, reason, _CATAPHORA)


def _main_subject(document: Document, pronoun: Word) -> Word | None:
    """The subject that follows the opening clause of which the pronoun is the subject."""
    clause = parent(document, pronoun)
    if relation(pronoun) != "nsubj" or not clause or relation(clause) != "advcl":
        return None
    subject = dependent(document, next(ancestors(document, clause), clause), "nsubj")
    return subject if subject and subject.position > clause.position else None


def refusal(bearers: Collection[Bearer], others: Collection[Bearer], is_stated: bool) -> str:
    """Say why two entities with these bearers cannot be joined, or return "" if they can.

    `is_stated` means that the text introduces one as the other, as an apposition does.
    """
    pairs = list(product(bearers, others))
    if any(bearer is other for bearer, other in pairs):
        return ""
    for bearer, other in pairs:
        if conflict := bearer.conflict(other):
            return f"{other.text} is not {bearer.text}: {conflict}"
    if not pairs or is_stated:
        return ""
    is_rare = min(sum(bearer.count for bearer in side) for side in (bearers, others)) <= _RARE
    are_people = all(any(bearer.is_person for bearer in side) for side in (bearers, others))
    names = (pair for bearer, other in pairs for pair in product(bearer.names, other.names))
    are_alike = any(is_short_form(*pair) or is_short_form(*pair[::-1]) for pair in names)
    # People's names are already clustered by their parts, so a link needs more support.
    if (is_rare and are_alike) if are_people else (is_rare or are_alike):
        return ""
    bearer, other = pairs[0]
    return f"{other.text} and {bearer.text} are different names, and the text does not equate them"


def is_own_name(document: Document, name: Word) -> bool:
    """Return whether the speaker gives this name as hers: *my name is Ada*, *I am Ada*."""
    subject = dependent(document, name, "nsubj")
    if subject and dependent(document, name, "cop") and not dependent(document, name, "case"):
        owner = dependent(document, subject, "nmod") if subject.lemma == "name" else subject
        is_plain = not dependent(document, name, "det", "advmod", "mark", "aux")
        return is_plain and owner is not None and family_of(owner) == "I"
    verb = parent(document, name)
    called = dependent(document, verb, "obj", "iobj") if verb and verb.lemma == "call" else None
    return called is not None and family_of(called) == "I" and relation(name) in ("xcomp", "obj")
