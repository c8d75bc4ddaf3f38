"""Confidence intervals and p-values for a score, usually CoNLL, by resampling documents' counts.

Intervals come from a paired bootstrap, and p-values from a paired randomisation test. Both also
allow for the variance between a system's runs.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .macro_average import macro_average
from .metrics import CONLL
from .result import Interval, Result, micro_average

TRIALS = 10_000
# With fewer documents, bootstrap intervals are too narrow, so none are given.
MIN_DOCUMENTS = 10
# With up to this many documents, the randomisation test tries every possible swap.
_MAX_ENUMERATED = 13
# Trials are drawn in batches of at most this many numbers, to bound memory.
_BATCH_SIZE = 4_000_000
# Rounding errors: scores this close are a tie, and a denominator this small is 0.
TIE_TOLERANCE, _ZERO_TOLERANCE = 1e-12, 1e-9

Array: TypeAlias = NDArray[np.float64]
# One system's results, by run and then by corpus.
Runs: TypeAlias = Sequence[Sequence[Result]]


class PairTest(NamedTuple):
    """A test of the second system's score minus the first system's."""

    difference_interval: Interval | None
    p_value: float
    p_uncorrected: float


class _System(NamedTuple):
    # For each corpus, the documents' counts, averaged over the runs.
    counts: Sequence[Array]
    # For each run, the macro-averaged score.
    scores: Array


def significance(
    systems: Sequence[Runs],
    pairs: Sequence[tuple[int, int]],
    seed: int,
    trials: int = TRIALS,
    metric: str = "conll",
) -> tuple[list[Interval | None], list[PairTest]]:
    """Return each system's 95% interval, and a test for each pair of indices into `systems`.

    All systems must have been scored on the same documents. `metric` is CoNLL, or one that has
    counts of its own. The corpora that lack it are left out.
    """
    data = [_system(runs, metric) for runs in systems]
    noise = [_run_variance(system.scores, [seed, n], trials) for n, system in enumerate(data, 1)]
    p_values = [_p_value(data[a], data[b], noise[b] - noise[a], seed) for a, b in pairs]
    intervals: list[Interval | None] = [None] * len(data)
    differences: list[Interval | None] = [None] * len(pairs)
    sizes = [len(counts) for counts in data[0].counts]
    if sum(sizes) >= MIN_DOCUMENTS and min(sizes) > 1:
        samples = _bootstrap(data, seed, trials) + noise
        intervals = [percentile_interval(scores) for scores in samples]
        differences = [percentile_interval(samples[b] - samples[a]) for a, b in pairs]
    return intervals, list(map(PairTest, differences, holm(p_values), p_values))


def _system(runs: Runs, metric: str) -> _System:
    keys = CONLL if metric == "conll" else [metric]
    counts = ([_counts(result, keys) for result in run if metric in result.metrics] for run in runs)
    by_corpus = zip(*counts, strict=True)
    scores = [macro_average([result.metrics for result in run])[metric].f1 for run in runs]
    return _System([np.mean(counts, axis=0) for counts in by_corpus], np.array(scores))


def _run_variance(scores: Array, seed: Sequence[int], trials: int) -> Array:
    """Draw, for each trial, how far the mean of a new set of runs might lie from this set's mean.

    A few runs understate their own spread, so each resampled mean is widened as in Student's t.
    """
    runs = len(scores)
    if runs < 2:
        return np.zeros(trials)
    random = np.random.default_rng(seed)
    means = random.choice(scores - scores.mean(), (trials, runs)).mean(axis=1)
    return np.asarray(means * np.sqrt(runs / random.chisquare(runs - 1, trials)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values as in Holm 1979: multiply the k-th smallest of m by m - k + 1."""
    corrected = list(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        corrected[index] = highest
    return corrected


def _counts(result: Result, keys: Sequence[str]) -> Array:
    """Return a row per document, with the four `Counts` of each of these metrics."""
    if result.settings.average == "corpus":
        rows = [[document.counts[key][:] for key in keys] for document in result.documents]
    else:
        # A mean over the documents where a ratio is defined is itself a ratio of two sums.
        documents = (micro_average([document.counts]) for document in result.documents)
        scores = ([document[key] for key in keys] for document in documents)
        rows = [
            [(s.recall, s.recall_defined, s.precision, s.precision_defined) for s in row]
            for row in scores
        ]
    return np.array(rows, dtype=float).reshape(len(rows), -1)


def _divide(numerators: Array, denominators: Array) -> Array:
    zeros = np.zeros_like(numerators)
    return np.divide(numerators, denominators, out=zeros, where=denominators > _ZERO_TOLERANCE)


def _mean_f1(sums: Array) -> Array:
    """Return the mean F1 of each row of summed counts, or NaN where it is undefined."""
    in_key, in_response = sums[:, 1::4], sums[:, 3::4]
    recall, precision = _divide(sums[:, ::4], in_key), _divide(sums[:, 2::4], in_response)
    scores = _divide(2 * recall * precision, recall + precision)
    defined = (in_key + in_response > _ZERO_TOLERANCE).any(axis=1)
    return np.where(defined, scores.mean(axis=1), np.nan)


def _macro_average(corpora: Sequence[Array]) -> Array:
    """Average over the corpora where a value is defined, for every trial at once."""
    return _divide(np.nansum(corpora, axis=0), np.sum(~np.isnan(corpora), axis=0))


def _batch_sizes(trials: int, documents: int) -> list[int]:
    size = max(1, _BATCH_SIZE // documents)
    return [min(size, trials - done) for done in range(0, trials, size)]


def _bootstrap(systems: Sequence[_System], seed: int, trials: int) -> Array:
    """Return a row of scores per system, all from the same samples of each corpus's documents."""
    random, deviations = np.random.default_rng(seed), []
    corpora = list(zip(*(system.counts for system in systems), strict=True))
    for corpus in corpora:
        documents, batches = len(corpus[0]), []
        observed = np.array([_mean_f1(counts.sum(axis=0, keepdims=True)) for counts in corpus])
        for size in _batch_sizes(trials, documents):
            times_drawn = random.multinomial(documents, np.full(documents, 1 / documents), size)
            batches.append([_mean_f1(times_drawn @ counts) for counts in corpus])
        # Resampling understates a variance by (n - 1) / n, which adds up over many small corpora.
        widening = (documents / (documents - 1)) ** 0.5 if len(corpora) > 1 else 1
        deviations.append(widening * (np.nan_to_num(np.concatenate(batches, axis=1)) - observed))
    means = np.array([[system.scores.mean()] for system in systems])
    return np.asarray(means + _macro_average(deviations))


def percentile_interval(scores: Array) -> Interval:
    """Return the range that holds the middle 95% of the scores."""
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)


def _swaps(documents: int, seed: int, trials: int, may_enumerate: bool) -> Iterator[Array]:
    """Yield batches of trials, with a 1 for each document on which the two systems are swapped."""
    if documents <= _MAX_ENUMERATED and may_enumerate:
        # The trial that swaps nothing is left out, as the p-value's formula adds 1 for it.
        yield (np.arange(1, 2**documents)[:, None] >> np.arange(documents) & 1).astype(float)
        return
    random = np.random.default_rng(seed)
    for size in _batch_sizes(trials, documents):
        yield random.integers(2, size=(size, documents)).astype(float)


def _p_value(first: _System, second: _System, run_noise: Array, seed: int) -> float:
    """Return the share of trials whose difference is at least as large as the observed one."""
    ends = np.cumsum([len(counts) for counts in first.counts])

    def differences(swaps: Array) -> Array:
        firsts, seconds = [], []
        by_corpus = np.split(swaps, ends[:-1], axis=1)
        for swapped, a, b in zip(by_corpus, first.counts, second.counts, strict=True):
            moved = swapped @ (b - a)
            firsts.append(_mean_f1(a.sum(axis=0) + moved))
            seconds.append(_mean_f1(b.sum(axis=0) - moved))
        return _macro_average(seconds) - _macro_average(firsts)

    runs_vary = bool(run_noise.any())
    observed = abs(differences(np.zeros((1, ends[-1])))[0])
    batches = _swaps(ends[-1], seed, len(run_noise), may_enumerate=not runs_vary)
    null = np.concatenate(list(map(differences, batches))) + (run_noise if runs_vary else 0)
    return (1 + int((np.abs(null) >= observed - TIE_TOLERANCE).sum())) / (1 + len(null))
