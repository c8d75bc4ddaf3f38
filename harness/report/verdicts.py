"""One system's mentions held against the key's, for the page."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

from scorer import Mention, error_types
from scorer.error_types import ERROR_TYPES, ErrorAnalysis

from ..analysis.errors import Found
from ..evaluation.aligned_output import AlignedOutput
from ..evaluation.link_checker import LinkChecker
from .passages import Data, Reason, numbered, reasons_of, rows_of

# The page's script knows a verdict by its place here.
RIGHT, WRONG_LINK, MISSED_LINK, EXTRA, WRONG_SPAN = range(5)
# The types whose mention is the response's, and those whose other mention is.
_OWN = (error_types.EXTRA_MENTION, error_types.EXTRA_ENTITY)
_OWN_OTHER = (error_types.WRONG_SPAN, error_types.EXTRA_ENTITY)


def judged(aligned: AlignedOutput, key: Mapping[Mention, int], found: Iterable[Found]) -> Data:
    """`twins` are places among the key's mentions, as `verdicts` one for each mention."""
    judge, numbers = LinkChecker(aligned), numbered(aligned.output.entities)
    reasons = reasons_of(aligned.output, numbers)
    matches = {mention: match for mention in numbers if (match := judge.match_of(mention))}
    near = _near_misses(aligned, judge, numbers)
    twins, sizes = matches | near, Counter(numbers.values())
    key_sizes, counts_singletons = Counter(key.values()), aligned.key.settings.singletons

    def verdict(mention: Mention, reason: Reason | None) -> int:
        twin = twins.get(mention)
        if mention not in matches:
            is_scored = sizes[numbers[mention]] > 1 or (twin and key_sizes[key[twin]] > 1)
            return RIGHT if not (is_scored or counts_singletons) else WRONG_SPAN if twin else EXTRA
        if reason:
            other = twins.get(reason.antecedent)
            return RIGHT if other and key[other] == key[matches[mention]] else WRONG_LINK
        return MISSED_LINK if judge.had_antecedent(mention) else RIGHT

    places = {mention: at for at, mention in enumerate(key)}
    return {
        "mentions": rows_of(_relabelled(numbers, twins, key), reasons),
        "twins": [places[twins[mention]] if mention in twins else None for mention in numbers],
        "verdicts": [verdict(mention, reasons.get(mention)) for mention in numbers],
        "errors": _cases(found, key, numbers),
    }


def _near_misses(
    aligned: AlignedOutput, judge: LinkChecker, own: Iterable[Mention]
) -> dict[Mention, Mention]:
    has_heads = "first-node" not in aligned.key.headed.sources | aligned.headed.sources
    by_nodes = {
        aligned.output.response_mentions.get(mention, mention).nodes: mention for mention in own
    }
    near = ErrorAnalysis(judge.alignment, True, has_heads).errors()
    return {
        by_nodes[e.other.nodes]: e.mention
        for e in near
        if e.other and e.type == error_types.WRONG_SPAN
    }


def _relabelled(
    numbers: Mapping[Mention, int], twins: Mapping[Mention, Mention], key: Mapping[Mention, int]
) -> dict[Mention, int]:
    """An entity takes the number of the key's with which it shares most, if that is free."""
    shared = Counter((numbers[mention], key[twin]) for mention, twin in twins.items())
    labels, taken = dict[int, int](), set[int]()
    for (own, theirs), _ in shared.most_common():
        if own not in labels and theirs not in taken:
            taken.add(labels.setdefault(own, theirs))
    unused = count(max(key.values(), default=0) + 1)
    labels |= {own: next(unused) for own in sorted(set(numbers.values()) - labels.keys())}
    return {mention: labels[own] for mention, own in numbers.items()}


def _cases(found: Iterable[Found], *sides: Iterable[Mention]) -> list[list[int]]:
    """Each error's type, then the side and the place of its mention and of any other."""
    places = [{(m.start, m.end): at for at, m in enumerate(side)} for side in sides]
    cases = []
    for error in sorted(found, key=lambda error: error.mention.start):
        cases.append(case := [ERROR_TYPES.index(error.type)])
        for located, own in (error.mention, _OWN), (error.other, _OWN_OTHER):
            if located:
                case += (side := int(error.type in own)), places[side][located.start, located.end]
    return cases
