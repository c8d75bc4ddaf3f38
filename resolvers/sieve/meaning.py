"""Passes that link different words for one thing, by the lexicon."""

from .. import Evidence
from ..english import lexicon
from ..english.features import NUMBER, clash
from ..english.phrases import Determiner, Phrase
from .discourse import Discourse
from .search import search

# In sentences.
_REACH = 5


def demonym(discourse: Discourse) -> None:
    """An adjective of place to that place: *Denmark* … the *Danish* coast."""
    places = {phrase.name_text: phrase for phrase in reversed(discourse.nominals) if phrase.name}
    for word in discourse.document.words:
        names = lexicon.places_of(word.form) if word.upos == "ADJ" else ()
        if name := next((name for name in names if name in places), None):
            adjective = discourse.add(discourse.spans.phrase(word))
            discourse.link(adjective, places[name], Evidence("it pertains to {}", name))


def hypernym(discourse: Discourse) -> None:
    """A short definite to a recent name of that kind: *Oslo* … *the city*."""
    search(discourse, _kind_sought, _kinds, [_is_unlikely], "the lexicon calls it a {}")


def _kind_sought(phrase: Phrase) -> tuple[str, ...]:
    is_definite = phrase.determiner in (Determiner.DEFINITE, Determiner.DEMONSTRATIVE)
    is_short = phrase.head.upos == "NOUN" and len(phrase.content) <= 2
    return (phrase.head.lemma.lower(),) if is_definite and is_short else ()


def _kinds(phrase: Phrase) -> frozenset[str]:
    known = lexicon.noun(phrase.name_text) if phrase.name else None
    return known.kinds if known and known.category == phrase.category else frozenset()


def _is_unlikely(discourse: Discourse, phrase: Phrase, other: Phrase) -> str:
    if phrase.sentence - other.sentence > _REACH:
        return "it is too far back"
    return clash(phrase.features & NUMBER, other.features)
