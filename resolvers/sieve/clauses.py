"""Passes that link a pronoun and a clause. The clause becomes a mention headed by its predicate."""

from scorer.words import ROOT

from ..english.phrases import Phrase
from ..english.syntax import dependent, parent, relation
from .discourse import Discourse

# With more words before it in its sentence, a demonstrative seldom means the previous sentence.
_MAX_PRECEDING_WORDS = 1


def extraposition(discourse: Discourse) -> None:
    """Link an extraposed clause to its expletive *it*: *It* is hard *to steer*."""
    document = discourse.document
    for word in document.words:
        predicate = word.deprel == "expl" and word.form.lower() == "it" and parent(document, word)
        if predicate and (subject := dependent(document, predicate, "csubj")):
            it = discourse.add(discourse.spans.phrase(word))
            clause = discourse.add(discourse.spans.clause(subject))
            discourse.link(clause, it, "it is the subject that the expletive stands in for")


def deixis(discourse: Discourse) -> None:
    """Link *this*, *that* or an event *it* to the clause before: *The engine died*. *That* hurt."""
    document = discourse.document
    roots = {word.sentence: word for word in reversed(document.words) if word.parent == ROOT}
    for phrase in discourse.phrases:
        if not _is_deictic(discourse, phrase) or not (verb := parent(document, phrase.head)):
            continue
        if relation(verb) in ("conj", "parataxis"):
            predicate, reason = parent(document, verb), "the clause on its left"
        elif phrase.start - document.sentences[phrase.sentence].start <= _MAX_PRECEDING_WORDS:
            predicate, reason = roots.get(phrase.sentence - 1), "the last sentence's main clause"
        else:
            continue
        if predicate and predicate.upos == "VERB":
            discourse.link(phrase, discourse.add(discourse.spans.clause(predicate)), reason)


def _is_deictic(discourse: Discourse, phrase: Phrase) -> bool:
    if phrase.role != "nsubj" or not discourse.is_singleton(phrase):
        return False
    is_event_it = phrase in discourse.nonreferential and not discourse.is_pleonastic(phrase)
    return is_event_it or phrase.text in ("this", "that")
