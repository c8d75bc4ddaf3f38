"""Inter-annotator agreement."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from scorer import Result, Score
from scorer.alignment import align
from scorer.krippendorff import Disagreement, alpha, disagreement
from scorer.metrics import OPTIONAL, count_all
from scorer.metrics.overlap import mention
from scorer.result import DocumentScore, micro_average

from ..evaluation.aligned_output import align_outputs
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import Predictions


class Agreement(NamedTuple):
    """Agreement of one pair of annotators or of all, on one document or on the corpus."""

    names: Sequence[str]
    # With more than two annotators, the mean over pairs. None if there is nothing to score.
    mention_f1: float | None
    conll_f1: float | None
    alpha: float | None
    # The F1 of each metric of bridging and non-referring expressions that some annotator marked.
    links: Mapping[str, float | None]


class AgreementReport(NamedTuple):
    overall: Agreement
    pairs: Sequence[Agreement]
    # Lowest agreement first.
    documents: Sequence[Agreement]
    signature: str
    warnings: Sequence[str]
    notes: Sequence[str]


class _DocumentAgreement(NamedTuple):
    # One for each pair of annotators. The mention metric always includes singletons.
    scores: Sequence[DocumentScore]
    # One for each pair, then one for all annotators together.
    disagreements: Sequence[Disagreement]


def _compare(others: Sequence[Predictions], prepared: PreparedDocument) -> _DocumentAgreement:
    aligned = align_outputs(prepared, others)
    key = aligned[0].key
    sides = [(key.document, key.headed), *((side.output.response, side.headed) for side in aligned)]
    scores = []
    for (first, headed_a), (second, headed_b) in combinations(sides, 2):
        selected, with_singletons = (
            align(headed_a.entities, headed_b.entities, (first, second), settings)
            for settings in (key.settings, replace(key.settings, singletons=True))
        )
        counts = count_all(selected) | {"mention": mention(with_singletons.overlaps())}
        scores.append(key.document_score(selected, counts, headed_b))
    spans = [[[m.nodes for m in entity] for entity in headed.entities] for _, headed in sides]
    return _DocumentAgreement(
        scores, [disagreement(group) for group in (*combinations(spans, 2), spans)]
    )


def measure_agreement(run: Evaluator, others: Sequence[Predictions]) -> AgreementReport:
    """Compare the first annotator, whose file is `run`'s corpus, with the `others`."""
    compared = list(run.each(others, partial(_compare, others)))
    names = [str(run.corpus), *(other.name for other in others)]
    pairs = list(combinations(names, 2))
    totals = micro_average([score.counts for doc in compared for score in doc.scores])
    marked = [metric for metric in OPTIONAL if totals[metric].defined]

    def summary(
        label: Sequence[str], documents: Sequence[_DocumentAgreement], pair: int = -1
    ) -> Agreement:
        selected = range(len(pairs)) if pair < 0 else [pair]
        results = [Result(run.scoring, [doc.scores[i] for doc in documents]) for i in selected]
        value = alpha(doc.disagreements[pair] for doc in documents)
        mentions, conll = (
            _mean_f1(r.metrics[key] for r in results) for key in ("mention", "conll")
        )
        # `metrics` has these only if the first of a pair marked them, and agreement has no first.
        sums = [micro_average([score.counts for score in result.documents]) for result in results]
        links = {metric: _mean_f1(scores[metric] for scores in sums) for metric in marked}
        return Agreement(label, mentions, conll, value, links)

    ids = run.result([doc.scores[0] for doc in compared]).document_names
    documents = [summary([name], [doc]) for name, doc in zip(ids, compared, strict=True)]
    documents.sort(key=lambda row: 1 if row.conll_f1 is None else row.conll_f1)
    return AgreementReport(
        summary(names, compared),
        [summary(pair, compared, index) for index, pair in enumerate(pairs)],
        documents,
        run.signature([score for doc in compared for score in doc.scores]),
        run.log.warnings,
        run.notes,
    )


def _mean_f1(scores: Iterable[Score]) -> float | None:
    defined = [score.f1 for score in scores if score.defined]
    return fmean(defined) if defined else None
