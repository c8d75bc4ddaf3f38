"""Counts per document, and the figures that follow from them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum
from typing import Any, NamedTuple

from .counts import Counts, f1
from .metrics import CONLL, METRICS
from .repair.record import Repair
from .settings import Average, Settings
from .version import __version__

JSON_VERSION = 1
TITLES = {key: metric.title for key, metric in METRICS.items()}  # TEMP-ALIAS
_BLANC_KINDS = ("pairwise", "non_coreference")


class Score(NamedTuple):
    """Fractions from 0 to 1. An undefined recall or precision, 0/0, counts as 0."""

    recall: float
    precision: float
    f1: float
    recall_defined: bool = True
    precision_defined: bool = True

    @property
    def defined(self) -> bool:
        return self.recall_defined or self.precision_defined

    def has(self, part: str) -> bool:
        """Whether "recall", "precision" or "f1" is defined."""
        return self.defined if part == "f1" else bool(getattr(self, f"{part}_defined"))


class DocumentScore(NamedTuple):
    id: str | None
    genre: str | None
    counts: Mapping[str, Counts]
    head_sources: frozenset[str] = frozenset()
    by_component: bool = False
    # The system gave nothing for it, and an empty response was scored.
    failed: bool = False
    zeros_renumbered: bool = False
    words: int = 0
    # The counts of each class of `Settings.by`.
    classes: Mapping[str, Mapping[str, Counts]] = {}
    repairs: Sequence[Repair] = ()


def _divide(counts: Counts) -> Score:
    recall = counts[0] / counts[1] if counts[1] else 0.0
    precision = counts[2] / counts[3] if counts[3] else 0.0
    return Score(recall, precision, f1(recall, precision), counts[1] > 0, counts[3] > 0)


def _mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values) if values else 0.0


def mean_score(scores: Sequence[Score]) -> Score:
    return Score(
        _mean([score.recall for score in scores]),
        _mean([score.precision for score in scores]),
        _mean([score.f1 for score in scores]),
        any(score.recall_defined for score in scores),
        any(score.precision_defined for score in scores),
    )


def _summed(documents: Sequence[Mapping[str, Counts]]) -> dict[str, Score]:
    scores = {
        name: _divide(Counts(*map(fsum, zip(*(counts[name] for counts in documents), strict=True))))
        for name in documents[0]
    }
    if all(kind in scores for kind in _BLANC_KINDS):
        scores["blanc"] = mean_score(
            [scores[kind] for kind in _BLANC_KINDS if scores[kind].defined]
        )
    return scores


def _averaged(documents: Sequence[Mapping[str, Counts]]) -> dict[str, Score]:
    each = [_summed([counts]) for counts in documents]
    scores = {}
    for name in each[0]:
        recalls = [one[name].recall for one in each if one[name].recall_defined]
        precisions = [one[name].precision for one in each if one[name].precision_defined]
        recall, precision = _mean(recalls), _mean(precisions)
        scores[name] = Score(
            recall, precision, f1(recall, precision), bool(recalls), bool(precisions)
        )
    return scores


def compute_scores(
    documents: Sequence[Mapping[str, Counts]], average: Average = "corpus"
) -> dict[str, Score]:
    scores = _summed(documents) if average == "corpus" else _averaged(documents)
    scores["conll"] = mean_score([scores[name] for name in CONLL])
    return {name: scores[name] for name in METRICS if name in scores}


def metrics_to_dict(
    metrics: Mapping[str, Score], only: Iterable[str] | None = None
) -> dict[str, dict[str, float]]:
    return {
        name: {part: getattr(metrics[name], part) for part in _parts(name)}
        for name in only or metrics
    }


def _parts(metric: str) -> tuple[str, ...]:
    return ("f1",) if metric == "conll" else ("recall", "precision", "f1")


def signature(
    settings: Settings, documents: Sequence[DocumentScore], inputs: Mapping[str, str]
) -> str:
    sources = sorted(frozenset().union(*(document.head_sources for document in documents)))
    if settings.match == "exact" and sources == ["first-node"]:
        sources = []
    parts = {
        "match": settings.match or "exact",
        "singletons": "yes" if settings.singletons else "no",
        "zeros": settings.zeros,
        "heads": "+".join(sources) or "none",
    }
    if settings.average != "corpus":
        parts["average"] = settings.average
    if any(document.by_component for document in documents):
        parts["ties"] = "by-component"
    if failed := sum(document.failed for document in documents):
        parts["failed"] = str(failed)
    if repairs := sum(len(document.repairs) for document in documents):
        parts["repairs"] = str(repairs)
    parts |= {**inputs, "version": __version__}
    return "|".join(f"{name}:{value}" for name, value in parts.items())


@dataclass(frozen=True, repr=False)
class Result:
    """A response's figures. `metrics` maps names such as "muc" and "conll" to their `Score`."""

    settings: Settings
    documents: Sequence[DocumentScore]
    # Further parts of the signature, such as the key's hash.
    inputs: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    @cached_property
    def metrics(self) -> Mapping[str, Score]:
        return compute_scores(
            [document.counts for document in self.documents], self.settings.average
        )

    @property
    def signature(self) -> str:
        return signature(self.settings, self.documents, self.inputs)

    @property
    def document_names(self) -> list[str]:
        return [document.id or f"#{at}" for at, document in enumerate(self.documents, 1)]

    @property
    def failed(self) -> list[str]:
        """The documents that were scored as empty, since the system gave nothing for them."""
        named = zip(self.document_names, self.documents, strict=True)
        return [name for name, document in named if document.failed]

    @property
    def repairs(self) -> list[dict[str, Any]]:
        """Each change that was made to the answers before they were scored."""
        named = zip(self.document_names, self.documents, strict=True)
        return [{"document": name, **one._asdict()} for name, own in named for one in own.repairs]

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": JSON_VERSION,
            "signature": self.signature,
            "warnings": list(self.warnings),
            "metrics": metrics_to_dict(self.metrics),
            "failed": self.failed,
        } | ({"repairs": self.repairs} if self.repairs else {})

    def _repr_html_(self) -> str:
        from .notebook import html_table, percent

        parts = _parts("muc")
        rows = [
            [TITLES[name]]
            + [percent(figures.get(part), self.metrics[name].has(part)) for part in parts]
            for name, figures in metrics_to_dict(self.metrics).items()
        ]
        header = "metric", "recall", "precision", "F1"
        return html_table(header, rows, self.signature, self.warnings)

    def __repr__(self) -> str:
        return f"<Result CoNLL {self.metrics['conll'].f1:.2%} {self.signature}>"
