"""How well a system finds mentions, whatever it then does with them."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from scorer import Document, Mention, Result
from scorer.alignment import align
from scorer.document import is_empty
from scorer.heads import allows_head_match
from scorer.result import DocumentScore
from scorer.settings import Match
from scorer.traits import mention_type

from ..evaluation.aligned_output import align_output
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import System

ALL = "all"


class Tally(NamedTuple):
    # By side ("key" or "response"), type, and the match that found it, or "" for the total.
    counts: Counter[tuple[str, str, str]]
    # By side, head word, tag and relation.
    unmatched: Counter[tuple[str, str, str, str]]

    def share(self, side: str, kind: str, match: str) -> float | None:
        """Recall on the key's side, and precision on the response's."""
        total, is_known = self.counts[side, kind, ""], (side, kind, match) in self.counts
        return self.counts[side, kind, match] / total if total and is_known else None


def _examine(system: System, prepared: PreparedDocument) -> tuple[DocumentScore, Tally]:
    aligned = align_output(prepared, system)
    key, output, headed = aligned.key, aligned.output, aligned.headed
    tagged = prepared.tagged(key.document)
    sides = {"key": key.headed.entities, "response": headed.entities}
    finding = Tally(Counter(), Counter())
    matches: list[Match] = ["exact"]
    if allows_head_match(key.document, key.settings.heads):
        matches.insert(0, "head")
    for match in matches:
        settings = replace(key.settings, match=match, singletons=True)
        pairs = align(sides["key"], sides["response"], (key.document, output.response), settings)
        found = {"key": set(pairs.matches), "response": set(pairs.matches.values())}
        for side, entities in sides.items():
            for mention in chain(*entities):
                for kind in mention_type(tagged, mention), ALL:
                    finding.counts[side, kind, match] += mention in found[side]
                    finding.counts[side, kind, ""] += match == matches[0]
                if match == matches[0] and mention not in found[side]:
                    finding.unmatched[side, *_described(tagged, mention)] += 1
    return aligned.score(), finding


def _described(document: Document, mention: Mention) -> tuple[str, str, str]:
    if is_empty(mention.head):
        return "∅", "", ""
    at = int(mention.head)
    cells = document.rows[at].split("\t") if document.rows else "_" * 10
    return document.forms[at].lower(), cells[3], cells[7]


def count_mentions(run: Evaluator, system: System) -> tuple[Result, Tally]:
    scores, total = [], Tally(Counter(), Counter())
    for score, tally in run.each([system], partial(_examine, system)):
        scores.append(score)
        total.counts.update(tally.counts)
        total.unmatched.update(tally.unmatched)
    return run.result(scores), total
