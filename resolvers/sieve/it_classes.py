"""Telling an *it* that refers to nothing, or to an event, from one that refers to a thing."""

from typing import NamedTuple

from scorer import Document, Word

from ..english.syntax import dependent, dependents, parent, relation
from ..english.word_lists import words
from .options import Options

_WEATHER = words(
    "rain snow drizzle hail sleet thunder pour rainy sunny cloudy windy foggy snowy stormy "
    "late early noon midnight morning evening night time o'clock winter summer spring autumn"
)
_RAISING = words("seem appear turn happen follow take cost help occur matter")
_EVENT_VERBS = words("happen matter occur depend mean suck")
_JUDGEMENTS = words(
    "wrong right true false fine okay ok possible impossible fair unfair pity shame mistake fault "
    "worth obvious"
)


class ItClass(NamedTuple):
    is_pleonastic: bool
    reason: str


def class_of(document: Document, it: Word, options: Options) -> ItClass | None:
    """None for the anaphoric *it*, which is the rest."""
    predicate = parent(document, it)
    if predicate is None:
        return None
    if relation(it) == "obj":
        small = dependent(document, predicate, "xcomp")
        if options.it_object and small and small.upos == "ADJ" and _has_clause(document, small):
            return ItClass(True, "pleonastic: an object before a small clause")
    if relation(it) != "nsubj":
        return None
    has_copula = bool(dependent(document, predicate, "cop"))
    if options.it_weather and predicate.lemma in _WEATHER:
        return ItClass(True, "pleonastic: weather or time")
    takes_clause = predicate.lemma in _RAISING or it.deprel == "nsubj:pass" or has_copula
    if options.it_clause and takes_clause and _has_clause(document, predicate):
        return ItClass(True, "pleonastic: a clause stands in for it")
    is_because = any(mark.lemma == "because" for mark in dependents(document, predicate, "mark"))
    is_event = predicate.lemma in (_JUDGEMENTS if has_copula else _EVENT_VERBS)
    if options.it_event and (is_event or (is_because and has_copula)):
        return ItClass(False, "it stands for an event, so it takes no noun phrase")
    return None


def _has_clause(document: Document, predicate: Word) -> bool:
    for clause in dependents(document, predicate, "ccomp", "csubj", "xcomp", "advcl"):
        marks = {mark.lemma for mark in dependents(document, clause, "mark")}
        if clause.position > predicate.position and (
            relation(clause) in ("ccomp", "csubj")
            or (predicate.upos == "ADJ" and marks & {"to", "that"})
            or (predicate.lemma in ("take", "cost") and "to" in marks)
        ):
            return True
    return False
