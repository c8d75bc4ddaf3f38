"""Clustering a document's proper names by their bearers, before any other mention is linked."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import exp
from typing import NamedTuple

from scorer import Document, Mention
from scorer.words import ROOT

from .. import lexicon
from ..features import FEMALE, MALE
from ..syntax import relation
from .parsing import NameMention, ProperName, conflict, name_of, same_given_name
from .word_lists import COURTESY_TITLES, NICKNAMES, TITLES

_ARGUMENTS = frozenset({"nsubj", "obj", "iobj"})
# Parses are sometimes wrong, so frequent names must stand side by side more than once to be apart.
_MENTIONS_PER_STRAY_PAIR = 150
# An ambiguous name goes to the bearer who was named most often and most lately. A mention counts
# for less with its distance in words, but never for less than the floor.
_MEMORY, _FLOOR, _MENTIONS_RECALLED = 1500, 0.02, 50


@dataclass(eq=False)
class Bearer:
    """A person or thing, with the names that are taken to be its own."""

    names: list[ProperName]
    # Its first name as the text spells it, for use in reasons.
    text: str
    is_person: bool = False
    # How often it is named.
    count: int = 0
    # The user's cast table lists it, so it joins no other bearer that is listed.
    is_listed: bool = False
    # How often each other bearer is listed with it, or is an argument of the same verb.
    beside: Counter["Bearer"] = field(default_factory=Counter)

    @property
    def gender(self) -> int:
        """MALE or FEMALE if its titles show it, and otherwise 0."""
        return next((name.title_gender for name in self.names if name.title_gender), 0)

    @property
    def likely_gender(self) -> int:
        """Its `gender`, or else that of a first name."""
        guesses = (name.gender or lexicon.first_name(name.parts[0]) for name in self.names)
        return self.gender or next(filter(None, guesses), 0)

    def conflict(self, other: "Bearer") -> str:
        """Why the two cannot be one; empty if they can."""
        if self.is_listed and other.is_listed:
            return "the cast lists them in different rows"
        if self.beside[other] > min(self.count, other.count) / _MENTIONS_PER_STRAY_PAIR:
            return "they are named side by side"
        reasons = (conflict(name, theirs) for name in self.names for theirs in other.names)
        return next(filter(None, reasons), "")

    def absorb(self, other: "Bearer") -> None:
        self.names += other.names
        self.is_person |= other.is_person
        self.is_listed |= other.is_listed
        self.count += other.count
        for third, count in other.beside.items():
            self.beside[third] += count
            third.beside[self] += count


class Naming(NamedTuple):
    """Whose name a mention is."""

    bearer: Bearer
    # None for a description that the user's cast lists.
    name: ProperName | None
    text: str
    # Below 1 where the name fits several bearers.
    probability: float = 1.0


def cluster_names(document: Document, mentions: Iterable[Mention]) -> dict[Mention, Naming]:
    """Find the bearer of each mention that is a proper name.

    Equal names have one bearer. A person's shorter name, such as *Ada* or *Dr. Berg*, goes to the
    one fuller name that it fits. Where it fits several, each of its mentions is decided by itself.
    """
    found = _whole_names(document, mentions)
    bearers = _bearers_by_name(document, found)
    ambiguous = _join_personal_names(bearers)
    # Where each bearer is called by each word of a name.
    positions: defaultdict[tuple[Bearer, str], list[int]] = defaultdict(list)
    for mention, (name, *_) in found.items():
        for part in () if name in ambiguous else {*name.parts, *name.titles}:
            positions[bearers[name], part].append(mention.start)
    namings = {}
    for mention, (name, text, *_) in found.items():
        if choices := ambiguous.get(name):
            used = (positions[bearer, name.parts[-1]] for bearer in choices)
            weights = [_prominence(uses, mention.start) for uses in used]
            bearer = choices[weights.index(max(weights))]
            bearer.count += 1
            namings[mention] = Naming(bearer, name, text, max(weights) / sum(weights))
        else:
            namings[mention] = Naming(bearers[name], name, text)
    return namings


def _whole_names(document: Document, mentions: Iterable[Mention]) -> dict[Mention, NameMention]:
    """The names, without those that are part of a longer one, as *John* is of *Sir John*."""
    found = {mention: name for mention in mentions if (name := name_of(document, mention))}
    longest: Counter[int] = Counter()
    for name in found.values():
        for position in name.words:
            longest[position] = max(longest[position], len(name.words))
    return {m: name for m, name in found.items() if len(name.words) == longest[name.words.start]}


def _prominence(positions: Sequence[int], position: int) -> float:
    end = bisect_left(positions, position)
    recent = positions[max(0, end - _MENTIONS_RECALLED) : end]
    return _FLOOR * max(len(positions), 1) + sum(exp((at - position) / _MEMORY) for at in recent)


def _bearers_by_name(
    document: Document, found: dict[Mention, NameMention]
) -> dict[ProperName, Bearer]:
    """A bearer for each distinct name."""
    bearers: dict[ProperName, Bearer] = {}
    with_article: Counter[ProperName] = Counter()
    for name, text, has_article, _ in found.values():
        bearers.setdefault(name, Bearer([name], text)).count += 1
        with_article[name] += has_article
    for name, bearer in bearers.items():
        is_bare = 2 * with_article[name] <= bearer.count
        is_title = name.parts[-1] in TITLES and not is_bare
        bearer.is_person = is_title or (name.is_personal and (is_bare or bool(name.titles)))
    by_head = {int(mention.head): bearers[found[mention].name] for mention in found}
    for one, other in _side_by_side(document, by_head):
        one.beside[other] += 1
        other.beside[one] += 1
    return bearers


def _side_by_side(
    document: Document, by_head: dict[int, Bearer]
) -> Iterator[tuple[Bearer, Bearer]]:
    """The pairs that are coordinated, or are arguments of one verb."""
    groups: defaultdict[tuple[str, int], list[Bearer]] = defaultdict(list)
    for position, bearer in by_head.items():
        word = document.words[position]
        if relation(word) in _ARGUMENTS and word.parent != ROOT:
            groups["arguments", word.parent].append(bearer)
        has_and = any(child.lemma == "and" for child in document.children[position])
        if word.deprel == "conj" and has_and and word.parent in by_head:
            groups["conjuncts", position] += [bearer, by_head[word.parent]]
    for group in groups.values():
        yield from combinations(dict.fromkeys(group), 2)


def _join_personal_names(bearers: dict[ProperName, Bearer]) -> dict[ProperName, list[Bearer]]:
    """Point each shorter name in `bearers` to the bearer of a fuller one, the fullest first.

    Returns the names that fit several bearers, each with those bearers.
    """
    ambiguous = {}
    by_part: defaultdict[str, list[ProperName]] = defaultdict(list)
    nicknames: defaultdict[str, list[str]] = defaultdict(list)
    for full, short in sorted(NICKNAMES):
        nicknames[full].append(short)
        nicknames[short].append(full)
    for name in _fullest_first(bearers):
        bearer, last = bearers[name], name.parts[-1]
        fuller = by_part[last] or [other for short in nicknames[last] for other in by_part[short]]
        if name.titles and (by_surname := [other for other in fuller if other.parts[-1] == last]):
            fuller = by_surname
        fitting = [bearers[other] for other in fuller if _fits(name, bearer, other, bearers[other])]
        choices = [other for other in dict.fromkeys(fitting) if not other.conflict(bearer)]
        choices = _by_title(name, choices) if name.titles else _men_first(choices)
        if len(choices) > 1:
            ambiguous[name] = choices
            continue
        if choices:
            choices[0].absorb(bearer)
            bearers[name] = choices[0]
        for part in {*name.parts, *name.titles} if bearers[name].is_person else ():
            by_part[part].append(name)
    return ambiguous


def _fullest_first(bearers: dict[ProperName, Bearer]) -> list[ProperName]:
    """A surname comes last, when most is known of the relatives who share it."""
    surnames = {name.parts[-1] for name in bearers if len(name.parts) > 1}

    def rank(name: ProperName) -> tuple[int, ...]:
        is_given_name = name.parts[0] not in surnames
        is_titled = bool(name.titles or name.qualifier)
        return bool(name.generation), len(name.parts), is_given_name, is_titled, bearers[name].count

    return sorted(bearers, key=rank, reverse=True)


def _fits(name: ProperName, bearer: Bearer, fuller: ProperName, fuller_bearer: Bearer) -> bool:
    """Whether `name` may be a short form of `fuller`, which is a person's."""
    if len(name.parts) > 1:
        has_first = any(same_given_name(name.parts[0], part) for part in fuller.parts[:-1])
        return has_first and name.parts[-1] == fuller.parts[-1]
    (part,) = name.parts
    if part in fuller.titles:
        # *The Colonel*, but not *the Lady*.
        return bearer.is_person and not ProperName((part,), ()).title_gender
    if len(fuller.parts) == 1 and name.titles and fuller.titles:
        # Only a full name can show that *Dr. Berg* is *Mr. Berg*.
        return not set(name.titles).isdisjoint(fuller.titles)
    if len(fuller.parts) > 1 and part != fuller.parts[-1]:
        # In *Mrs. John Berg*, John is her husband.
        is_own = lexicon.first_name(part) in (None, 0, fuller.gender) or not fuller.gender
        return same_given_name(part, fuller.parts[0]) and is_own and "mrs" not in name.titles
    # A surname alone is not that of a wife or a daughter, who are known by their titles.
    is_surname = len(fuller.parts) > 1 or lexicon.first_name(part) in (None, MALE)
    return not (is_surname and not name.titles and {"mrs", "miss"} & _titles(fuller_bearer))


def _titles(bearer: Bearer) -> set[str]:
    return {title for name in bearer.names for title in name.titles}


def _by_title(name: ProperName, choices: list[Bearer]) -> list[Bearer]:
    """A title such as *Major* picks out one of a family, who may have no other name in the text."""
    distinctive = set(name.titles) - COURTESY_TITLES
    if len(choices) < 2 or not distinctive:
        return choices
    return [bearer for bearer in choices if distinctive & _titles(bearer)]


def _men_first(choices: list[Bearer]) -> list[Bearer]:
    """Where titles are used, a surname alone is a man's rather than a woman's."""
    if not any(bearer.gender == MALE for bearer in choices):
        return choices
    return [
        bearer for bearer in choices if all(other.gender != FEMALE for other in bearer.names)
    ] or choices
