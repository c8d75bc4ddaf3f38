"""What probes share: their result types and bootstrap intervals."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from scorer.formats.reading import Documents
from scorer.problems import Log
from scorer.result import Interval
from scorer.significance import MIN_DOCUMENTS, TRIALS, Array, percentile_interval

from ..evaluation.evaluator import Evaluator
from ..pipeline.pipeline import Run
from ..plugins.systems import System


class Figure(NamedTuple):
    name: str
    value: float | None
    interval: Interval | None
    kind: Literal["score", "ratio", "correlation"] = "score"


class Failure(NamedTuple):
    id: str
    expected: str
    given: str


class ProbeResult(NamedTuple):
    """One system's result on a probe."""

    figures: Sequence[Figure]
    failures: Sequence[Failure]
    # The paper's figures, in the shape that the JSON output has.
    data: Mapping[str, Any]


class ProbeContext(NamedTuple):
    """What a probe needs to run a system."""

    # Takes the number of texts.
    open_run: Callable[[int], AbstractContextManager[Run]]
    open_evaluator: Callable[[Documents], AbstractContextManager[Evaluator]]
    seed: int
    log: Log


class Probe(Protocol):
    def evaluate(self, system: System, context: ProbeContext) -> ProbeResult: ...


def ratio(part: Array, whole: Array) -> Array:
    """Divide, giving NaN where the whole is 0."""
    return np.asarray(np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole > 0))


def bootstrap(
    counts: Array, measure: Callable[[Array], Mapping[str, Array]], seed: int
) -> list[Figure]:
    """Return figures with bootstrap intervals.

    Args:
        counts: A row of counts for each item.
        measure: Computes each figure from the summed counts of each sample.
        seed: Seeds the resampling.
    """
    kinds, times = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(counts), times / len(counts), TRIALS)
    samples = measure(np.tensordot(drawn, kinds, axes=1))
    figures = []
    for name, (value,) in measure(counts.sum(axis=0, keepdims=True)).items():
        is_trusted = len(counts) >= MIN_DOCUMENTS and np.isfinite(samples[name]).all()
        interval = percentile_interval(samples[name]) if is_trusted else None
        figures.append(Figure(name, None if np.isnan(value) else float(value), interval))
    return figures
