"""How far annotators of the same documents agree."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from scorer import Result
from scorer.alignment import align
from scorer.krippendorff import Disagreement, alpha, disagreement
from scorer.metrics import count_all
from scorer.metrics.overlap import mention
from scorer.result import DocumentScore

from ..evaluation.aligned_output import align_outputs
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import Predictions


class Agreement(NamedTuple):
    """Of a pair of annotators on all documents, or of all annotators on one or on all."""

    names: Sequence[str]
    # For more than two annotators, the mean over pairs. None where neither has anything to score.
    mention_f1: float | None
    conll_f1: float | None
    alpha: float | None


class Agreements(NamedTuple):
    overall: Agreement
    pairs: Sequence[Agreement]
    # The worst first.
    documents: Sequence[Agreement]
    signature: str
    warnings: Sequence[str]


class _Compared(NamedTuple):
    # For each pair. The mention counts always take in singletons.
    scores: Sequence[DocumentScore]
    # For each pair, and last for all.
    disagreements: Sequence[Disagreement]


def _compare(others: Sequence[Predictions], prepared: PreparedDocument) -> _Compared:
    aligned = align_outputs(prepared, others)
    key = aligned[0].key
    sides = [(key.document, key.headed), *((one.output.response, one.headed) for one in aligned)]
    scores = []
    for (first, mine), (second, theirs) in combinations(sides, 2):
        chosen, whole = (
            align(mine.entities, theirs.entities, (first, second), settings)
            for settings in (key.settings, replace(key.settings, singletons=True))
        )
        counts = count_all(chosen) | {"mention": mention(whole.overlaps())}
        scores.append(key.document_score(chosen, counts, theirs))
    spans = [[[m.nodes for m in entity] for entity in headed.entities] for _, headed in sides]
    return _Compared(scores, [disagreement(group) for group in (*combinations(spans, 2), spans)])


def agreements(run: Evaluator, others: Sequence[Predictions]) -> Agreements:
    """The run's corpus is the first annotator's."""
    found = list(run.each(others, partial(_compare, others)))
    names = [str(run.corpus), *(other.name for other in others)]
    pairs = list(combinations(names, 2))

    def summary(label: Sequence[str], documents: Sequence[_Compared], pair: int = -1) -> Agreement:
        chosen = range(len(pairs)) if pair < 0 else [pair]
        results = [Result(run.scoring, [one.scores[at] for one in documents]) for at in chosen]
        own = alpha(one.disagreements[pair] for one in documents)
        return Agreement(label, _mean_f1(results, "mention"), _mean_f1(results, "conll"), own)

    ids = run.result([one.scores[0] for one in found]).document_names
    documents = [summary([name], [one]) for name, one in zip(ids, found, strict=True)]
    documents.sort(key=lambda one: 1 if one.conll_f1 is None else one.conll_f1)
    return Agreements(
        summary(names, found),
        [summary(pair, found, at) for at, pair in enumerate(pairs)],
        documents,
        run.signature([score for one in found for score in one.scores]),
        run.log.warnings,
    )


def _mean_f1(results: Sequence[Result], metric: str) -> float | None:
    scores = [result.metrics[metric].f1 for result in results if result.metrics[metric].defined]
    return fmean(scores) if scores else None
