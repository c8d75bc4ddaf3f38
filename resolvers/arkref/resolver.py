"""ARKref's rules, which choose an antecedent for each mention from left to right."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from scorer import Word

from .. import Decision, Document, Evidence, Link, Mention, Resolution
from ..english import syntax
from ..english.features import ANIMATE, INANIMATE, SECOND
from ..english.syntax import dependent, dependents, parent, relation
from .distance import CandidatePool, Ranked
from .mention_types import TypedMention, conflict, describe, is_role, type_names, with_types
from .options import Options

# Two singular names match if their heads share a prefix of this length.
_PREFIX_LETTERS = 4


class DocumentResolver:
    """Resolves one document."""

    def __init__(self, document: Document, mentions: Sequence[Mention], options: Options) -> None:
        self._document, self._options = document, options
        self._mentions = [with_types(document, mention, options) for mention in mentions]
        by_size = sorted(self._mentions, key=lambda typed: len(typed.mention.nodes))
        self._largest_by_head = {typed.head.position: typed for typed in by_size}
        pool = partial(CandidatePool, document, options.distance == "path")
        # The mentions so far: by their types for pronouns, and by their head words for nouns.
        self._by_types: defaultdict[Hashable, CandidatePool] = defaultdict(pool)
        self._by_head: defaultdict[Hashable, CandidatePool] = defaultdict(pool)
        self._decisions: list[Decision] = []

    def run(self) -> Resolution:
        links = []
        for anaphor in self._mentions:
            search = self._resolve_pronoun if anaphor.pronoun else self._resolve_noun
            if link := self._immediate_match(anaphor) or search(anaphor):
                links.append(link)
            self._by_types[anaphor.types, bool(anaphor.pronoun)].add(anaphor)
            for key in () if anaphor.pronoun else _head_keys(anaphor):
                self._by_head[key].add(anaphor)
        mentions = [typed.mention for typed in self._mentions]
        features = {typed.mention: type_names(typed.types) for typed in self._mentions}
        return Resolution.from_links(mentions, links, decisions=self._decisions, features=features)

    def _headed_by(self, word: Word | None) -> TypedMention | None:
        return self._largest_by_head.get(word.position) if word else None

    def _immediate_match(self, anaphor: TypedMention) -> Link | None:
        """Link an appositive, a role before a name, or a predicate noun."""
        document, mention, head = self._document, anaphor.mention, anaphor.head
        if self._headed_by(head) is not anaphor:
            return None
        host = self._headed_by(parent(document, head))
        if host and relation(head) == "appos":
            return Link(mention, host.mention, "appositive", "it is in apposition to it")
        if host and self._options.role_appositives and _is_role_appositive(anaphor, host):
            return Link(mention, host.mention, "role", "it is a person's role before a name")
        subject = self._headed_by(dependent(document, head, "nsubj"))
        if not (subject and dependent(document, head, "cop")):
            return None
        if any(case.upos == "ADP" for case in dependents(document, head, "case")):
            return None
        return Link(mention, subject.mention, "predicate", "it is predicated of it")

    def _resolve_pronoun(self, anaphor: TypedMention) -> Link | None:
        """Link a reflexive to its subject, and any other pronoun to the nearest that agrees."""
        options, mention, head = self._options, anaphor.mention, anaphor.head
        if not options.pronouns or (anaphor.types & SECOND and not options.second_person):
            self._decisions.append(Decision(mention, "pronoun", "it is switched off"))
            return None
        subject = None
        if relation(head) in syntax.OBJECTS and (verb := parent(self._document, head)):
            subject = self._headed_by(dependent(self._document, verb, "nsubj"))
        if subject and anaphor.pronoun and anaphor.pronoun.reflexive:
            return Link(mention, subject.mention, "reflexive", "that is its verb's subject")
        rejected: list[tuple[Mention, str]] = []
        for distance, _, candidate in _nearest_first(anaphor, self._by_types.values()):
            if reason := self._objection(anaphor, candidate, subject):
                rejected.append((candidate.mention, reason))
                continue
            if rejected:
                self._decisions.append(Decision(mention, "pronoun", "", rejected))
            reason = f"no conflict (shared: {describe(anaphor.types & candidate.types)})"
            return Link(mention, candidate.mention, "pronoun", self._evidence(reason, distance))
        self._decisions.append(Decision(mention, "pronoun", "no candidate is left", rejected))
        return None

    def _objection(
        self, anaphor: TypedMention, candidate: TypedMention, subject: TypedMention | None
    ) -> str:
        """Say why a pronoun cannot take a candidate, or return "" if it can."""
        if candidate.head.sentence == anaphor.head.sentence:
            if syntax.dominates(self._document, candidate.head, anaphor.head):
                return "its head dominates the pronoun"
            if candidate is subject:
                return "it is the subject of the verb whose object the pronoun is"
            if _is_in_opening_adjunct(self._document, candidate.head, anaphor.head):
                return "it is in an adjunct that opens the pronoun's clause"
        return conflict(anaphor.types, candidate.types, bool(candidate.pronoun), self._options)

    def _resolve_noun(self, anaphor: TypedMention) -> Link | None:
        """Link a noun or name to the nearest mention whose head matches."""
        mention, pools = anaphor.mention, [self._by_head[key] for key in _head_keys(anaphor)]
        for distance, _, candidate in _nearest_first(anaphor, pools):
            # A coordination shares its head with its first conjunct in UD, but not in the original.
            if candidate.head is not anaphor.head:
                is_same = anaphor.phrase_head.form.lower() == candidate.phrase_head.form.lower()
                reason = "the same head word" if is_same else "the same first four letters"
                return Link(mention, candidate.mention, "head", self._evidence(reason, distance))
        self._decisions.append(Decision(mention, "head", "no earlier mention has its head word"))
        return None

    def _evidence(self, reason: str, distance: int) -> Evidence:
        template = "{}, and the nearest such: {} distance {}"
        return Evidence(template, reason, self._options.distance, distance)


def _nearest_first(anaphor: TypedMention, pools: Iterable[CandidatePool]) -> list[Ranked]:
    return sorted(ranked for pool in pools for ranked in pool.candidates(anaphor.head))


def _head_keys(mention: TypedMention) -> list[Hashable]:
    """Return the keys for head matching. Two heads match if they share one."""
    head = mention.phrase_head
    form = head.form.lower()
    is_name = head.upos == "PROPN" and not syntax.is_plural(head) and len(form) >= _PREFIX_LETTERS
    return [form, ("prefix", form[:_PREFIX_LETTERS])] if is_name else [form]


def _is_in_opening_adjunct(document: Document, word: Word, pronoun: Word) -> bool:
    """Recognise a word in a non-finite adjunct before a subject: To thank *Omar*, *he* wrote."""
    for adjunct in word, *syntax.ancestors(document, word):
        if adjunct.parent == pronoun.parent and adjunct.position < pronoun.position:
            is_finite = dependent(document, adjunct, "nsubj", "csubj", "expl") is not None
            is_adjunct = relation(adjunct) in ("advcl", "obl")
            return relation(pronoun) == "nsubj" and is_adjunct and not is_finite
    return False


def _is_role_appositive(role: TypedMention, name: TypedMention) -> bool:
    is_person = role.types & ANIMATE and not name.types & INANIMATE
    is_noun_before_name = role.head.upos == "NOUN" and name.head.upos == "PROPN"
    return bool(is_person) and is_noun_before_name and is_role(role.head, name.head)
