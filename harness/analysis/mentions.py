"""Measures mention detection apart from linking."""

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
from scorer.traits import mention_type, types_by_nodes

from ..evaluation.aligned_output import align_output
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import System

ALL = "all"


class DetectionCounts(NamedTuple):
    # By side ("key" or "response"), mention type and match mode. The mode "" counts all mentions.
    counts: Counter[tuple[str, str, str]]
    # Mentions without a match, by side and by their head's form, tag and relation.
    unmatched: Counter[tuple[str, str, str, str]]
    # Matched mentions, by their entity's type in the key and in the response, which may be None.
    entity_types: Counter[tuple[str, str | None]]

    def share(self, side: str, kind: str, match: str) -> float | None:
        """Return recall for the side "key", and precision for "response"."""
        total, is_known = self.counts[side, kind, ""], (side, kind, match) in self.counts
        return self.counts[side, kind, match] / total if total and is_known else None


def _examine(system: System, prepared: PreparedDocument) -> tuple[DocumentScore, DetectionCounts]:
    aligned = align_output(prepared, system)
    key, output, headed = aligned.key, aligned.output, aligned.headed
    tagged = prepared.tagged(key.document)
    sides = {"key": key.headed.entities, "response": headed.entities}
    tally = DetectionCounts(Counter(), Counter(), Counter())
    matches: list[Match] = ["exact"]
    if allows_head_match(key.document, key.settings.heads):
        matches.insert(0, "head")
    for match in matches:
        settings = replace(key.settings, match=match, singletons=True)
        pairs = align(sides["key"], sides["response"], (key.document, output.response), settings)
        matched = {"key": set(pairs.matches), "response": set(pairs.matches.values())}
        if match == matches[0]:
            right, found = types_by_nodes(key.document), types_by_nodes(output.response)
            typed = ((right.get(m.nodes), found.get(o.nodes)) for m, o in pairs.matches.items())
            tally.entity_types.update((kind, other) for kind, other in typed if kind)
        for side, entities in sides.items():
            for mention in chain(*entities):
                for kind in mention_type(tagged, mention), ALL:
                    tally.counts[side, kind, match] += mention in matched[side]
                    tally.counts[side, kind, ""] += match == matches[0]
                if match == matches[0] and mention not in matched[side]:
                    tally.unmatched[side, *_describe_head(tagged, mention)] += 1
    return aligned.score(), tally


def _describe_head(document: Document, mention: Mention) -> tuple[str, str, str]:
    if is_empty(mention.head):
        return "∅", "", ""
    head = document.words[int(mention.head)]
    return head.form.lower(), head.upos, head.deprel


def count_mentions(run: Evaluator, system: System) -> tuple[Result, DetectionCounts]:
    scores, total = [], DetectionCounts(Counter(), Counter(), Counter())
    for score, tally in run.each([system], partial(_examine, system)):
        scores.append(score)
        total.counts.update(tally.counts)
        total.unmatched.update(tally.unmatched)
        total.entity_types.update(tally.entity_types)
    return run.result(scores), total
