"""ARKref's four steps, taken once for each mention from left to right."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from scorer import Word

from .. import Decision, Document, Evidence, Link, Mention, Resolution
from ..english.features import ANIMATE, INANIMATE, SECOND
from ..english.syntax import (
    OBJECTS,
    ancestors,
    dependent,
    dependents,
    dominates,
    is_plural,
    parent,
    relation,
)
from . import mention_types as types
from .distance import Pool, Ranked
from .mention_types import Typed
from .options import Options

_PREFIX = 4


class Resolver:
    def __init__(self, document: Document, mentions: Sequence[Mention], options: Options) -> None:
        self._document = document
        self._options = options
        self._mentions = [types.typed(document, mention, options) for mention in mentions]
        by_size = sorted(self._mentions, key=lambda one: len(one.mention.nodes))
        self._largest = {one.head.position: one for one in by_size}
        self._by_types: dict[tuple[int, bool], Pool] = {}
        self._by_word: dict[Hashable, Pool] = {}
        self._links: list[Link] = []
        self._decisions: list[Decision] = []

    def run(self) -> Resolution:
        for one in self._mentions:
            if link := self._immediate(one) or (self._pronoun if one.pronoun else self._noun)(one):
                self._links.append(link)
            self._pool(self._by_types, (one.types, bool(one.pronoun))).add(one)
            for word in () if one.pronoun else _words(one):
                self._pool(self._by_word, word).add(one)
        return Resolution.from_links(
            [one.mention for one in self._mentions],
            self._links,
            decisions=self._decisions,
            features={one.mention: types.names(one.types) for one in self._mentions},
        )

    def _pool(self, pools: dict[Any, Pool], key: Hashable) -> Pool:
        if key not in pools:
            pools[key] = Pool(self._document, self._options.distance == "path")
        return pools[key]

    def _mention_at(self, word: Word | None) -> Typed | None:
        return self._largest.get(word.position) if word else None

    def _immediate(self, one: Typed) -> Link | None:
        document, head = self._document, one.head
        if self._largest[head.position] is not one:
            return None
        above = self._mention_at(parent(document, head))
        if above and relation(head) == "appos":
            return Link(one.mention, above.mention, "appositive", "it is in apposition to it")
        if above and self._options.role_appositives and _is_role_appositive(one, above):
            return Link(one.mention, above.mention, "role", "it is a person's role before a name")
        subject = self._mention_at(dependent(document, head, "nsubj"))
        if not (subject and dependent(document, head, "cop")):
            return None
        if any(case.upos == "ADP" for case in dependents(document, head, "case")):
            return None
        return Link(one.mention, subject.mention, "predicate", "it is predicated of it")

    def _pronoun(self, one: Typed) -> Link | None:
        options = self._options
        if not options.pronouns or (one.types & SECOND and not options.second_person):
            self._decisions.append(Decision(one.mention, "pronoun", "it is switched off"))
            return None
        subject = None
        if relation(one.head) in OBJECTS and (verb := parent(self._document, one.head)):
            subject = self._mention_at(dependent(self._document, verb, "nsubj"))
        if subject and one.pronoun and one.pronoun.reflexive:
            return Link(one.mention, subject.mention, "reflexive", "that is its verb's subject")
        rejected: list[tuple[Mention, str]] = []
        link = None
        for distance, _, other in _nearest_first(one, self._by_types.values()):
            if reason := self._objection(one, other, subject):
                rejected.append((other.mention, reason))
                continue
            agreed = types.described(one.types & other.types)
            link = self._chosen(one, other, "pronoun", f"no conflict (shared: {agreed})", distance)
            break
        if rejected or not link:
            note = "" if link else "no candidate is left"
            self._decisions.append(Decision(one.mention, "pronoun", note, rejected))
        return link

    def _objection(self, one: Typed, other: Typed, subject: Typed | None) -> str:
        if other.head.sentence == one.head.sentence:
            if dominates(self._document, other.head, one.head):
                return "its head dominates the pronoun"
            if other is subject:
                return "it is the subject of the verb whose object the pronoun is"
            if relation(one.head) == "nsubj" and self._is_in_opening_adjunct(other.head, one.head):
                return "it is in an adjunct that opens the pronoun's clause"
        return types.conflict(one.types, other.types, bool(other.pronoun), self._options)

    def _is_in_opening_adjunct(self, word: Word, subject: Word) -> bool:
        document = self._document
        for adjunct in word, *ancestors(document, word):
            if adjunct.parent == subject.parent and adjunct.position < subject.position:
                is_finite = dependent(document, adjunct, "nsubj", "csubj", "expl") is not None
                return relation(adjunct) in ("advcl", "obl") and not is_finite
        return False

    def _noun(self, one: Typed) -> Link | None:
        pools = [self._by_word[word] for word in _words(one) if word in self._by_word]
        for distance, _, other in _nearest_first(one, pools):
            # A coordination shares its head with its first member in UD, but not in the original.
            if other.head is not one.head:
                is_same = one.word.form.lower() == other.word.form.lower()
                shared = "the same head word" if is_same else "the same first four letters"
                return self._chosen(one, other, "head", shared, distance)
        self._decisions.append(
            Decision(one.mention, "head", "no earlier mention has its head word")
        )
        return None

    def _chosen(self, one: Typed, other: Typed, rule: str, why: str, distance: int) -> Link:
        template = "{}, and the nearest such: {} distance {}"
        evidence = Evidence(template, why, self._options.distance, distance)
        return Link(one.mention, other.mention, rule, evidence)


def _nearest_first(one: Typed, pools: Iterable[Pool]) -> list[Ranked]:
    ranked = []
    for pool in pools:
        ranked += pool.ranked(one)
    return sorted(ranked)


def _words(one: Typed) -> list[Hashable]:
    """What must be equal for two heads to match."""
    form = one.word.form.lower()
    is_name = one.word.upos == "PROPN" and not is_plural(one.word) and len(form) >= _PREFIX
    return [form, ("prefix", form[:_PREFIX])] if is_name else [form]


def _is_role_appositive(one: Typed, name: Typed) -> bool:
    is_person = one.types & ANIMATE and not name.types & INANIMATE
    is_noun = one.head.upos == "NOUN" and name.head.upos == "PROPN"
    return bool(is_person) and is_noun and types.is_role(one.head, name.head)
