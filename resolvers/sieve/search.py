"""Looking back for a mention that shares a word."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from .. import Evidence
from ..english.phrases import Phrase
from .discourse import Discourse, Rejected

# Looking no further back among the mentions of one word keeps a book linear.
_MOST_CANDIDATES = 12
# Why the first mention cannot take the second as antecedent; empty if it can.
Objection = Callable[[Discourse, Phrase, Phrase], str]
Words = Callable[[Phrase], Iterable[str]]


def search(
    discourse: Discourse, seeks: Words, offers: Words, objections: Sequence[Objection], shared: str
) -> None:
    """Link each mention to the nearest that offers a word it seeks and meets no objection."""
    template = shared + "; number {} of the candidates; {}"
    objections = _nested, *objections, Discourse.contradiction
    earlier: defaultdict[str, deque[Phrase]] = defaultdict(lambda: deque(maxlen=_MOST_CANDIDATES))
    for phrase in discourse.nominals:
        sought = seeks(phrase) if discourse.looks_back(phrase) else ()
        rejected: Rejected = []
        for word, other in _offered(sought, earlier) if sought else ():
            if reason := _first_objection(objections, discourse, phrase, other):
                rejected.append((other.mention, reason))
                continue
            facts = word, len(rejected) + 1, phrase.sentences_from(other)
            discourse.link(phrase, other, Evidence(template, *facts))
            break
        if rejected:
            discourse.note(phrase, "", rejected)
        for word in offers(phrase):
            earlier[word].append(phrase)


def _offered(
    sought: Iterable[str], earlier: Mapping[str, deque[Phrase]]
) -> list[tuple[str, Phrase]]:
    return [(word, one) for word in sought if word in earlier for one in reversed(earlier[word])]


def _first_objection(
    objections: Sequence[Objection], discourse: Discourse, phrase: Phrase, other: Phrase
) -> str:
    for objection in objections:
        if reason := objection(discourse, phrase, other):
            return reason
    return ""


def _nested(discourse: Discourse, phrase: Phrase, other: Phrase) -> str:
    return "one contains the other" if phrase.overlaps(other) else ""
