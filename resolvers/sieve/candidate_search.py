"""The search for an antecedent that shares a word, which the matching passes have in common."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from .. import Evidence
from ..english.phrases import Phrase
from .discourse import Discourse, Rejected

# Only this many of each word's latest mentions are tried, so a book takes linear time.
_MAX_CANDIDATES = 12
# Says why a mention cannot have a candidate as its antecedent, or returns "" if it can.
Filter = Callable[[Discourse, Phrase, Phrase], str]
# Gives the words by which a mention is matched.
Keys = Callable[[Phrase], Iterable[str]]


def link_by_shared_word(
    discourse: Discourse,
    anaphor_keys: Keys,
    antecedent_keys: Keys,
    filters: Sequence[Filter],
    reason: str,
) -> None:
    """Link each noun or name to the nearest earlier one that shares a key and passes the filters.

    `reason` is the reason for such a link, with {} in place of the shared key.
    """
    template = reason + "; number {} of the candidates; {}"
    filters = _nesting, *filters, Discourse.contradiction
    earlier: defaultdict[str, deque[Phrase]] = defaultdict(lambda: deque(maxlen=_MAX_CANDIDATES))
    for phrase in discourse.nominals:
        keys = anaphor_keys(phrase) if discourse.is_representative(phrase) else ()
        candidates = [(key, other) for key in keys for other in reversed(earlier.get(key, ()))]
        rejected: Rejected = []
        for key, candidate in candidates:
            objections = (check(discourse, phrase, candidate) for check in filters)
            if objection := next(filter(None, objections), ""):
                rejected.append((candidate.mention, objection))
                continue
            facts = key, len(rejected) + 1, phrase.describe_distance(candidate)
            discourse.link(phrase, candidate, Evidence(template, *facts))
            break
        if rejected:
            discourse.note(phrase, "", rejected)
        for key in antecedent_keys(phrase):
            earlier[key].append(phrase)


def _nesting(discourse: Discourse, phrase: Phrase, candidate: Phrase) -> str:
    return "one contains the other" if phrase.overlaps(candidate) else ""
