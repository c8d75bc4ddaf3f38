"""Checks each of a system's mentions against the key, for the report."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from scorer import Mention, error_types
from scorer.error_types import ERROR_TYPES, ErrorAnalysis

from ..analysis.errors import LocatedError
from ..evaluation.aligned_output import AlignedOutput
from ..evaluation.link_checker import LinkChecker
from .passages import Data, number_entities
from .reasons import Reasons, Rival, rows_of

# The page's script knows the verdicts by these numbers.
RIGHT, WRONG_LINK, MISSED_LINK, EXTRA, WRONG_SPAN = range(5)
# The error types whose `mention` is in the response, and those whose `other` is.
_MENTION_IN_RESPONSE = (error_types.EXTRA_MENTION, error_types.EXTRA_ENTITY)
_OTHER_IN_RESPONSE = (error_types.WRONG_SPAN, error_types.EXTRA_ENTITY)


def verdict_data(
    aligned: AlignedOutput, key: Mapping[Mention, int], errors: Iterable[LocatedError]
) -> Data:
    """Return the system's mentions, each one's verdict and counterpart in the key, and errors."""
    judge = _Judge(aligned, key)
    numbers, counterparts, reasons = judge.numbers, judge.counterparts, judge.reasons
    verdicts = list(judge.verdicts())
    places = {mention: i for i, mention in enumerate(key)}
    return {
        "mentions": rows_of(
            _relabelled(numbers, counterparts, key), {m: reasons.of(m) for m in numbers}
        ),
        "linked": judge.has_links,
        "counterparts": [
            places[counterparts[mention]] if mention in counterparts else None
            for mention in numbers
        ],
        "verdicts": verdicts,
        "lost": {
            i: rival
            for i, mention in enumerate(numbers)
            if verdicts[i] in (WRONG_LINK, MISSED_LINK) and (rival := judge.right_rival(mention))
        },
        "errors": _cases(errors, key, numbers),
    }


class _Judge:
    """One output against the key. `key` and `numbers` map mentions to their entities."""

    def __init__(self, aligned: AlignedOutput, key: Mapping[Mention, int]) -> None:
        self._key, self._checker = key, LinkChecker(aligned)
        self.numbers = number_entities(aligned.output.entities)
        self.reasons = Reasons(aligned.output, self.numbers)
        self.has_links = bool(aligned.output.links)
        self._matches = {m: match for m in self.numbers if (match := self._checker.match_of(m))}
        self.counterparts = self._matches | _wrong_spans(aligned, self._checker, self.numbers)
        self._key_by_nodes = {mention.nodes: mention for mention in key}
        self._sizes, self._key_sizes = Counter(self.numbers.values()), Counter(key.values())
        self._counts_singletons = aligned.key.settings.singletons

    def verdicts(self) -> Iterator[int]:
        latest: dict[int, Mention] = {}
        # The pairs of a system's entity and a key's entity that have shared a mention so far.
        shared: set[tuple[int, int | None]] = set()
        for mention, number in self.numbers.items():
            link, key_entity = self.reasons.links.get(mention), self._key_entity(mention)
            antecedent = link.antecedent if link else None if self.has_links else latest.get(number)
            if mention not in self._matches:
                yield self._verdict_on_unmatched(mention)
            elif antecedent:
                yield RIGHT if self._key_entity(antecedent) == key_entity else WRONG_LINK
            else:
                # Without a link of its own, it may still have been joined by another mention's.
                is_joined = (number, key_entity) in shared
                yield (
                    RIGHT if is_joined or not self._checker.had_antecedent(mention) else MISSED_LINK
                )
            latest[number] = mention
            shared.add((number, key_entity))

    def _verdict_on_unmatched(self, mention: Mention) -> int:
        counterpart = self.counterparts.get(mention)
        is_scored = self._counts_singletons or self._sizes[self.numbers[mention]] > 1
        if counterpart:
            return WRONG_SPAN if is_scored or self._key_sizes[self._key[counterpart]] > 1 else RIGHT
        return EXTRA if is_scored else RIGHT

    def _key_entity(self, mention: Mention) -> int | None:
        """A candidate that the output leaves out is matched by its words."""
        counterpart = self.counterparts.get(mention) or self._key_by_nodes.get(mention.nodes)
        return self._key[counterpart] if counterpart else None

    def right_rival(self, mention: Mention) -> Rival | None:
        """Return the nearest of the rejected candidates that the key puts with the mention."""
        key_entity, rejected = self._key_entity(mention), self.reasons.rejected(mention)
        right = [candidate for candidate in rejected if self._key_entity(candidate) == key_entity]
        if not right:
            return None
        return self.reasons.rival(mention, min(right, key=lambda m: abs(mention.start - m.start)))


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
