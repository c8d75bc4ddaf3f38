"""Passes that link a clause, which becomes a mention headed by its predicate."""

from scorer.words import ROOT

from ..english.phrases import Phrase
from ..english.syntax import dependent, parent, relation
from .discourse import Discourse

# In words. Further into its sentence, a demonstrative seldom means the sentence before.
_NEAR_THE_START = 1


def extraposition(discourse: Discourse) -> None:
    """A clause to the expletive *it* that stands in for it: *It* is hard *to steer*."""
    document = discourse.document
    for word in document.words:
        above = word.deprel == "expl" and word.form.lower() == "it" and parent(document, word)
        if above and (clause := dependent(document, above, "csubj")):
            it, subject = map(
                discourse.add, (discourse.spans.phrase(word), discourse.spans.clause(clause))
            )
            discourse.link(subject, it, "it is the subject that the expletive stands in for")


def deixis(discourse: Discourse) -> None:
    """*This*, *that* or an event *it* to the clause before: *The engine died*. *That* hurt."""
    document = discourse.document
    roots = {word.sentence: word for word in reversed(document.words) if word.parent == ROOT}
    for phrase in discourse.phrases:
        if not _is_deictic(discourse, phrase) or not (own := parent(document, phrase.head)):
            continue
        if relation(own) in ("conj", "parataxis"):
            predicate, where = parent(document, own), "the clause on its left"
        elif phrase.start - document.sentences[phrase.sentence].start <= _NEAR_THE_START:
            predicate, where = roots.get(phrase.sentence - 1), "the last sentence's main clause"
        else:
            continue
        if predicate and predicate.upos == "VERB":
            discourse.link(phrase, discourse.add(discourse.spans.clause(predicate)), where)


def _is_deictic(discourse: Discourse, phrase: Phrase) -> bool:
    if phrase.role != "nsubj" or discourse.entity(phrase).members[1:]:
        return False
    is_event = phrase in discourse.it_classes and not discourse.is_pleonastic(phrase)
    return is_event or phrase.text in ("this", "that")
