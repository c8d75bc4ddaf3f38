"""How many of a rewritten text's replacements are right, and how many pronouns are replaced."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from resolvers.english.names.display import name_in, names_of, pronoun_of
from scorer import Document, Mention

from ..analysis.places import in_context, place_of
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import System
from ..products.rewriting.pronouns import REPLACEABLE
from ..products.rewriting.rewriter import DEFAULT_THRESHOLD, Resolved, Rewriter

NAME = "rewriting"
THRESHOLDS = sorted({0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, DEFAULT_THRESHOLD})


class Tally(NamedTuple):
    """The counts at one threshold, which is None for a system that gives no probabilities."""

    threshold: float | None
    replacements: int
    right: int
    # The third-person pronouns whose entity in the key has a name or a description.
    pronouns: int
    replaced: int

    @property
    def precision(self) -> float | None:
        return self.right / self.replacements if self.replacements else None

    @property
    def coverage(self) -> float | None:
        return self.replaced / self.pronouns if self.pronouns else None


class WrongReplacement(NamedTuple):
    place: str
    context: str
    replacement: str


class RewritingScore(NamedTuple):
    tallies: Sequence[Tally]
    # At the default threshold.
    wrong: Sequence[WrongReplacement]


class _Key:
    """Says whether a mention's words name the entity that a pronoun has in the key."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._mentions: defaultdict[float, list[tuple[Mention, int]]] = defaultdict(list)
        self._entity_at: dict[int, int] = {}
        self._names: list[set[str]] = []
        self.pronouns: set[int] = set()
        for number, entity in enumerate(document.entities):
            self._names.append({name.text.casefold() for name in names_of(document, entity)})
            for mention in entity:
                for node in [mention.head] if document.has_tree else mention.nodes:
                    self._mentions[node].append((mention, number))
                if pronoun_of(document, mention):
                    self._entity_at[mention.start] = number
                    if self._names[-1] and document.forms[mention.start].lower() in REPLACEABLE:
                        self.pronouns.add(mention.start)

    def agrees(self, pronoun: Mention, source: Mention, document: Document) -> bool:
        """`source` is a mention of the system's, in `document`, which has the system's trees."""
        if (number := self._entity_at.get(pronoun.start)) is None:
            return False
        name = name_in(document, source)
        if name and name.is_proper and name.text.casefold() in self._names[number]:
            return True
        # *Rita* and *Rita and Bo* have the same head, so the nearer span decides.
        nodes = set(source.nodes)
        matches = self._mentions[source.head]
        closest = min(matches, key=lambda match: len(nodes ^ set(match[0].nodes)), default=None)
        return closest is not None and closest[1] == number


def score_document(resolved: Resolved, gold: Document) -> RewritingScore:
    """Score the rewriting of a document against the same words with the key's entities."""
    key, document, tallies, wrong = _Key(gold), resolved.document, [], []
    for threshold in THRESHOLDS:
        wordings = Rewriter(resolved, threshold if resolved.sureness else None).wordings
        mistaken = [
            wording
            for wording in wordings.values()
            if not all(key.agrees(*claim, document) for claim in wording.claims)
        ]
        right, replaced = len(wordings) - len(mistaken), len(key.pronouns & wordings.keys())
        tallies.append(Tally(threshold, len(wordings), right, len(key.pronouns), replaced))
        for text, ((pronoun, _), *_) in mistaken if threshold == DEFAULT_THRESHOLD else ():
            where = place_of(gold, pronoun), in_context(gold, pronoun)
            wrong.append(WrongReplacement(*where, text))
    return RewritingScore(tallies, wrong)


def _examine(system: System, prepared: PreparedDocument) -> tuple[RewritingScore, bool]:
    output = prepared.output(system)
    if output.resolution:
        resolved = Resolved.of(prepared, output)
    else:
        # A file's mentions may lack heads, which the trees then give.
        tagged = prepared.tagged(output.document)
        entities = replace(tagged, annotations=output.response.annotations).entities
        resolved = Resolved(tagged, entities, (), {}, {}, output.system)
    return score_document(resolved, output.document), bool(resolved.sureness)


def score_rewriting(run: Evaluator, system: System) -> RewritingScore:
    """Return the system's counts over the corpus, at each threshold."""
    totals = {threshold: Counter[str]() for threshold in THRESHOLDS}
    wrong: list[WrongReplacement] = []
    has_probabilities = False
    for score, is_scored in run.each([system], partial(_examine, system)):
        has_probabilities = has_probabilities or is_scored
        wrong += score.wrong
        for threshold, tally in zip(THRESHOLDS, score.tallies, strict=True):
            totals[threshold].update(dict(zip(Tally._fields[1:], tally[1:], strict=True)))
    tallies = [Tally(threshold, **counts) for threshold, counts in totals.items()]
    return RewritingScore(
        tallies if has_probabilities else [tallies[0]._replace(threshold=None)], wrong
    )
