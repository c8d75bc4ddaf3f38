"""Inter-annotator agreement."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, TypeAlias

from scorer import Document, Result, Score
from scorer.alignment import align
from scorer.document import Node
from scorer.krippendorff import Disagreement, alpha, disagreement
from scorer.metrics import OPTIONAL, count_all
from scorer.metrics.overlap import mention
from scorer.result import DocumentScore, micro_average
from scorer.settings import Settings

from ..evaluation.aligned_output import align_outputs
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import Predictions
from .shared_documents import SharedDocuments

# Two annotators, by the positions of their files.
_Pair: TypeAlias = tuple[int, int]
# How many spans got each pair of types.
_TypeCounts: TypeAlias = Counter[tuple[str, str]]


class Agreement(NamedTuple):
    """Agreement of one pair of annotators or of all, on one document or on the corpus."""

    names: Sequence[str]
    # With more than two annotators, the mean over pairs. None if there is nothing to score.
    mention_f1: float | None
    conll_f1: float | None
    alpha: float | None
    # The F1 of each metric of bridging and non-referring expressions that some annotator marked.
    links: Mapping[str, float | None]
    # Of the spans to which both gave a type: the share with the same one, and Cohen's kappa.
    same_type: float | None
    type_kappa: float | None


class AgreementReport(NamedTuple):
    overall: Agreement
    pairs: Sequence[Agreement]
    # Lowest agreement first.
    documents: Sequence[Agreement]
    signature: str
    warnings: Sequence[str]
    notes: Sequence[str]


class _PairCounts(NamedTuple):
    """Two annotators' counts on one document."""

    # The mention metric always includes singletons.
    score: DocumentScore
    disagreement: Disagreement
    types: _TypeCounts


class _DocumentCounts(NamedTuple):
    name: str
    # Only the pairs in which both annotated it.
    pairs: Mapping[_Pair, _PairCounts]
    # Among all who annotated it.
    disagreement: Disagreement


def _compare(annotators: Sequence[Predictions], prepared: PreparedDocument) -> _DocumentCounts:
    outputs = enumerate(align_outputs(prepared, annotators))
    aligned = {at: side for at, side in outputs if not side.output.failed}
    first, second, *_ = aligned
    key = aligned[second].key
    sides = {at: (side.output.response, side.headed) for at, side in aligned.items()}
    # As the key, the first has been given any empty nodes that its format lacks.
    sides[first] = key.document, key.headed
    spans = {
        at: [[m.nodes for m in e] for e in headed.entities] for at, (_, headed) in sides.items()
    }
    pairs = {}
    for a, b in combinations(sides, 2):
        (document_a, headed_a), (document_b, headed_b) = sides[a], sides[b]
        selected, with_singletons = (
            align(headed_a.entities, headed_b.entities, (document_a, document_b), settings)
            for settings in (key.settings, replace(key.settings, singletons=True))
        )
        counts = count_all(selected) | {"mention": mention(with_singletons.overlaps())}
        types_a, types_b = _types(document_a), _types(document_b)
        pairs[a, b] = _PairCounts(
            key.document_score(selected, counts, headed_b),
            disagreement([spans[a], spans[b]]),
            Counter((types_a[span], types_b[span]) for span in types_a.keys() & types_b.keys()),
        )
    name = key.document.id or f"#{prepared.number}"
    return _DocumentCounts(name, pairs, disagreement(list(spans.values())))


def _types(document: Document) -> dict[tuple[Node, ...], str]:
    """Return each span's type: its mention's, or else its entity's."""
    by_entity = document.entity_types
    typed = (a for a in document.annotations if a.entity in by_entity)
    return {a.nodes: a.type or by_entity[a.entity] for a in typed}


def measure_agreement(run: SharedDocuments) -> AgreementReport:
    """Compare the annotators, each pair on the documents that both have."""
    compared = list(run.each(run.annotators, partial(_compare, run.annotators)))
    names = [annotator.name for annotator in run.annotators]
    scores = [counts.score for document in compared for counts in document.pairs.values()]
    totals = micro_average([score.counts for score in scores])
    summary = partial(_summary, run.scoring, [m for m in OPTIONAL if totals[m].defined])
    documents = [summary([document.name], [document]) for document in compared]
    documents.sort(key=lambda row: 1 if row.conll_f1 is None else row.conll_f1)
    pairs = [
        summary([names[a], names[b]], _only((a, b), compared))
        for a, b in combinations(range(len(names)), 2)
    ]
    overall, signature = summary(names, compared), run.signature(scores)
    return AgreementReport(overall, pairs, documents, signature, run.log.warnings, run.notes)


def _only(pair: _Pair, documents: Sequence[_DocumentCounts]) -> list[_DocumentCounts]:
    """Return the documents that a pair shares, as if no one else had annotated them."""
    shared = ((document.name, document.pairs.get(pair)) for document in documents)
    return [_DocumentCounts(name, {pair: c}, c.disagreement) for name, c in shared if c]


def _summary(
    scoring: Settings,
    link_metrics: Sequence[str],
    names: Sequence[str],
    documents: Sequence[_DocumentCounts],
) -> Agreement:
    by_pair: dict[_Pair, list[_PairCounts]] = {}
    for document in documents:
        for pair, counts in document.pairs.items():
            by_pair.setdefault(pair, []).append(counts)
    results = [Result(scoring, [c.score for c in shared]) for shared in by_pair.values()]
    # `metrics` has the links only if the first of a pair marked them, and agreement has no first.
    sums = [micro_average([score.counts for score in result.documents]) for result in results]
    types = [_type_agreement(c.types for c in shared) for shared in by_pair.values()]
    return Agreement(
        names,
        _mean_f1(result.metrics["mention"] for result in results),
        _mean_f1(result.metrics["conll"] for result in results),
        alpha(document.disagreement for document in documents) if documents else None,
        {metric: _mean_f1(scores[metric] for scores in sums) for metric in link_metrics},
        _mean(observed for observed, _ in types),
        _mean(kappa for _, kappa in types),
    )


def _type_agreement(documents: Iterable[_TypeCounts]) -> tuple[float | None, float | None]:
    """Return the observed agreement and Cohen's kappa, which is undefined with only one type."""
    pairs = [pair for counts in documents for pair in counts.elements()]
    if not pairs:
        return None, None
    firsts, seconds = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    observed = fmean(a == b for a, b in pairs)
    expected = sum(firsts[type] * seconds[type] for type in firsts) / len(pairs) ** 2
    return observed, (observed - expected) / (1 - expected) if expected < 1 else None


def _mean_f1(scores: Iterable[Score]) -> float | None:
    return _mean(score.f1 for score in scores if score.defined)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
