"""Passes that use the lexicon to link different words for one thing."""

from .. import Evidence
from ..english import lexicon
from ..english.features import NUMBER, disagreement
from ..english.phrases import Determiner, Phrase
from .candidate_search import link_by_shared_word
from .discourse import Discourse

# A definite that refers to a name has at most this many content words, and is this many
# sentences from it at most.
_MAX_CONTENT_WORDS = 2
_HYPERNYM_WINDOW = 5


def demonym(discourse: Discourse) -> None:
    """Link an adjective of place to that place: *Denmark* … the *Danish* coast."""
    places = {phrase.name_text: phrase for phrase in reversed(discourse.nominals) if phrase.name}
    for word in discourse.document.words:
        names = lexicon.places_of(word.form) if word.upos == "ADJ" else ()
        if name := next((name for name in names if name in places), None):
            adjective = discourse.add(discourse.spans.phrase(word))
            discourse.link(adjective, places[name], Evidence("it pertains to {}", name))


def hypernym(discourse: Discourse) -> None:
    """Link a short definite to a recent name of that kind: *Oslo* … *the city*."""
    reason = "the lexicon calls it a {}"
    link_by_shared_word(discourse, _short_definite_head, _hypernyms, [_unlikely], reason)


def _short_definite_head(phrase: Phrase) -> tuple[str, ...]:
    is_definite = phrase.determiner in (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)
    is_short = phrase.head.upos == "NOUN" and len(phrase.content) <= _MAX_CONTENT_WORDS
    return (phrase.head.lemma.lower(),) if is_definite and is_short else ()


def _hypernyms(phrase: Phrase) -> frozenset[str]:
    entry = lexicon.noun(phrase.name_text) if phrase.name else None
    return entry.hypernyms if entry and entry.category == phrase.category else frozenset()


def _unlikely(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    if phrase.sentence - candidate.sentence > _HYPERNYM_WINDOW:
        return "it is too far back"
    return disagreement(phrase.features & NUMBER, candidate.features)
