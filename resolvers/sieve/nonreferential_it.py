"""Recognise an *it* that is pleonastic or refers to an event, and so has no nominal antecedent."""

from typing import NamedTuple

from scorer import Document, Word

from ..english.syntax import dependent, dependents, parent, relation
from ..english.word_lists import words
from .options import Options

_WEATHER_AND_TIME = words(
    "rain snow drizzle hail sleet thunder pour rainy sunny cloudy windy foggy snowy stormy "
    "late early noon midnight morning evening night time o'clock winter summer spring autumn"
)
# Verbs whose subject *it* can stand in for a later clause: *it seems that*, *it takes time to*.
_CLAUSE_VERBS = words("seem appear turn happen follow take cost help occur matter")
# Predicates that are said of events more often than of things: *it happened*, *it was wrong*.
_EVENT_VERBS = words("happen matter occur depend mean suck")
_JUDGEMENTS = words(
    "wrong right true false fine okay ok possible impossible fair unfair pity shame mistake fault "
    "worth obvious"
)


class ItUse(NamedTuple):
    """A use of *it*. If it is not pleonastic, it refers to an event."""

    is_pleonastic: bool
    reason: str


def classify_it(document: Document, it: Word, options: Options) -> ItUse | None:
    """Return the special use of this *it*, or None if it is an ordinary anaphor."""
    predicate = parent(document, it)
    if predicate is None:
        return None
    if options.it_object and relation(it) == "obj":
        # As in *found it odd that we won*.
        complement = dependent(document, predicate, "xcomp")
        if complement and complement.upos == "ADJ" and _has_clause(document, complement):
            return ItUse(True, "pleonastic: an object before a small clause")
    if relation(it) != "nsubj":
        return None
    has_copula = bool(dependent(document, predicate, "cop"))
    if options.it_weather and predicate.lemma in _WEATHER_AND_TIME:
        return ItUse(True, "pleonastic: weather or time")
    takes_clause = predicate.lemma in _CLAUSE_VERBS or it.deprel == "nsubj:pass" or has_copula
    if options.it_clause and takes_clause and _has_clause(document, predicate):
        return ItUse(True, "pleonastic: a clause stands in for it")
    is_because = any(mark.lemma == "because" for mark in dependents(document, predicate, "mark"))
    is_event = predicate.lemma in (_JUDGEMENTS if has_copula else _EVENT_VERBS)
    if options.it_event and (is_event or (is_because and has_copula)):
        return ItUse(False, "it stands for an event, so it takes no noun phrase")
    return None


def _has_clause(document: Document, predicate: Word) -> bool:
    """Return whether the predicate is followed by a clause that *it* could stand in for."""
    for clause in dependents(document, predicate, "ccomp", "csubj", "xcomp", "advcl"):
        marks = {mark.lemma for mark in dependents(document, clause, "mark")}
        if clause.position > predicate.position and (
            relation(clause) in ("ccomp", "csubj")
            or (predicate.upos == "ADJ" and marks & {"to", "that"})
            or (predicate.lemma in ("take", "cost") and "to" in marks)
        ):
            return True
    return False
