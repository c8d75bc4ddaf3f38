"""Checks each of a system's mentions against the key, for the report."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import count

from scorer import Mention, error_types
from scorer.error_types import ERROR_TYPES, ErrorAnalysis

from ..analysis.errors import LocatedError
from ..evaluation.aligned_output import AlignedOutput
from ..evaluation.link_checker import LinkChecker
from .passages import Data, Reason, number_entities, reasons_of, rows_of

# The page's script knows the verdicts by these numbers.
RIGHT, WRONG_LINK, MISSED_LINK, EXTRA, WRONG_SPAN = range(5)
# The error types whose `mention` is in the response, and those whose `other` is.
_MENTION_IN_RESPONSE = (error_types.EXTRA_MENTION, error_types.EXTRA_ENTITY)
_OTHER_IN_RESPONSE = (error_types.WRONG_SPAN, error_types.EXTRA_ENTITY)


def verdict_data(
    aligned: AlignedOutput, key: Mapping[Mention, int], errors: Iterable[LocatedError]
) -> Data:
    """Return the system's mentions, each one's verdict and counterpart in the key, and errors."""
    checker, numbers = LinkChecker(aligned), number_entities(aligned.output.entities)
    reasons = reasons_of(aligned.output, numbers)
    matches = {mention: match for mention in numbers if (match := checker.match_of(mention))}
    wrong_spans = _wrong_spans(aligned, checker, numbers)
    counterparts, sizes = matches | wrong_spans, Counter(numbers.values())
    key_sizes, counts_singletons = Counter(key.values()), aligned.key.settings.singletons

    def verdict(mention: Mention, reason: Reason | None) -> int:
        counterpart = counterparts.get(mention)
        if mention not in matches:
            is_scored = sizes[numbers[mention]] > 1 or (
                counterpart and key_sizes[key[counterpart]] > 1
            )
            return (
                RIGHT
                if not (is_scored or counts_singletons)
                else WRONG_SPAN
                if counterpart
                else EXTRA
            )
        if reason:
            other = counterparts.get(reason.antecedent)
            return RIGHT if other and key[other] == key[matches[mention]] else WRONG_LINK
        return MISSED_LINK if checker.had_antecedent(mention) else RIGHT

    places = {mention: i for i, mention in enumerate(key)}
    return {
        "mentions": rows_of(_relabelled(numbers, counterparts, key), reasons),
        "counterparts": [
            places[counterparts[mention]] if mention in counterparts else None
            for mention in numbers
        ],
        "verdicts": [verdict(mention, reasons.get(mention)) for mention in numbers],
        "errors": _cases(errors, key, numbers),
    }


def _wrong_spans(
    aligned: AlignedOutput, checker: LinkChecker, mentions: Iterable[Mention]
) -> dict[Mention, Mention]:
    has_heads = "first-node" not in aligned.key.headed.sources | aligned.headed.sources
    by_nodes = {aligned.output.response_mentions.get(m, m).nodes: m for m in mentions}
    errors = ErrorAnalysis(checker.alignment, True, has_heads).errors()
    wrong_spans = (error for error in errors if error.type == error_types.WRONG_SPAN)
    return {by_nodes[error.other.nodes]: error.mention for error in wrong_spans if error.other}


def _relabelled(
    numbers: Mapping[Mention, int],
    counterparts: Mapping[Mention, Mention],
    key: Mapping[Mention, int],
) -> dict[Mention, int]:
    """Give each entity the number of the key entity that it overlaps most, if that is unused."""
    shared = Counter(
        (numbers[mention], key[counterpart]) for mention, counterpart in counterparts.items()
    )
    labels, taken = dict[int, int](), set[int]()
    for (number, key_number), _ in shared.most_common():
        if number not in labels and key_number not in taken:
            taken.add(labels.setdefault(number, key_number))
    unused = count(max(key.values(), default=0) + 1)
    labels |= {number: next(unused) for number in sorted(set(numbers.values()) - labels.keys())}
    return {mention: labels[number] for mention, number in numbers.items()}


def _cases(errors: Iterable[LocatedError], *sides: Iterable[Mention]) -> list[list[int]]:
    """Return each error as its type, then the side and index of each of its mentions."""
    places = [{(m.start, m.end): i for i, m in enumerate(side)} for side in sides]
    cases = []
    for error in sorted(errors, key=lambda error: error.mention.start):
        cases.append(case := [ERROR_TYPES.index(error.type)])
        mentions = (error.mention, _MENTION_IN_RESPONSE), (error.other, _OTHER_IN_RESPONSE)
        for located, in_response in mentions:
            if located:
                side = int(error.type in in_response)
                case += side, places[side][located.start, located.end]
    return cases
