"""Passes that link different forms of a name."""

from ..english.features import ANIMATE, FEMALE, MALE, NUMBER, disagreement
from ..english.phrases import Phrase
from .candidate_search import link_by_shared_word
from .discourse import Discourse
from .head_match import head_lemma


def proper_head(discourse: Discourse) -> None:
    """Link a name to a longer or shorter form of it: *Ada Berg* … *Dr. Berg*."""
    filters = _different_name, _different_modifiers
    link_by_shared_word(discourse, _name_ends, _name_ends, filters, "both names have '{}'")


def relaxed_head(discourse: Discourse) -> None:
    """Link a name to any mention that contains its head word: *the Oslo council* … *Oslo*."""
    link_by_shared_word(
        discourse,
        anaphor_keys=lambda phrase: head_lemma(phrase) if phrase.is_name else (),
        antecedent_keys=lambda phrase: phrase.content,
        filters=[Discourse.disagreement],
        reason="it holds the word '{}'",
    )


def _name_ends(phrase: Phrase) -> list[str]:
    """Return a name's last and first word, but no qualifier such as *North* in *North Wales*."""
    ends = (phrase.name[-1], phrase.name[0]) if phrase.name else ()
    return list(dict.fromkeys(w.form.lower() for w in ends if w.position >= phrase.head.position))


def _different_name(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    name, other = ({word.form.lower() for word in p.name} for p in (phrase, candidate))
    if not (name <= other or other <= name):
        return "the names differ"
    if name != other:
        if phrase.is_qualified_name or candidate.is_qualified_name:
            return "a further name before the head makes it another thing"
        is_person = (phrase.features | candidate.features) & ANIMATE
        if "compound" in (phrase.role, candidate.role) and not is_person:
            return "one is only a part of a longer name"
    compared = NUMBER | MALE | FEMALE
    return disagreement(phrase.features & compared, candidate.features & compared)


def _different_modifiers(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    modifiers, others = _proper_modifiers(phrase), _proper_modifiers(candidate)
    are_people = phrase.features & candidate.features & ANIMATE
    if modifiers and others and modifiers != others and not are_people:
        return "they have different names or numbers as modifiers"
    return ""


def _proper_modifiers(phrase: Phrase) -> set[str]:
    """Return the numbers and capitalised words that modify a name without being part of it."""
    outside = (word for word in phrase.modifiers if word not in phrase.name)
    return {word.lemma.lower() for word in outside if word.upos == "NUM" or word.form[:1].isupper()}
