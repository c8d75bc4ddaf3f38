"""Intervals and p-values for CoNLL scores, by resampling each document's stored counts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .metrics import CONLL
from .result import Result

TRIALS = 10_000
MIN_DOCUMENTS = 10
MOST_ENUMERATED = 13
_CELLS_PER_BATCH = 4_000_000
# Sums taken in another order differ in their last bits, and a tie must count as a tie.
_TIE = 1e-12

Array: TypeAlias = NDArray[np.float64]
Interval: TypeAlias = tuple[float, float]


# One system's results: for each of its runs, one for each corpus.
Runs: TypeAlias = Sequence[Sequence[Result]]


class Test(NamedTuple):
    """Of the second system's CoNLL minus the first one's."""

    difference_interval: Interval | None = None
    p_value: float | None = None
    p_uncorrected: float | None = None


class _System(NamedTuple):
    # For each corpus, as from `_counts`, averaged over the runs.
    counts: Sequence[Array]
    # For each run, the mean CoNLL over corpora.
    scores: Array


def significance(
    systems: Sequence[Runs], pairs: Sequence[tuple[int, int]], seed: int, trials: int = TRIALS
) -> tuple[list[Interval | None], list[Test]]:
    """Each system's 95% interval, and each pair's test. All must have the same documents."""
    each = [_system(runs) for runs in systems]
    luck = [_luck_of_runs(one.scores, [seed, at + 1], trials) for at, one in enumerate(each)]
    raw = [_randomised(each[a], each[b], luck[b] - luck[a], seed, trials) for a, b in pairs]
    tests = list(zip(holm(raw), raw, strict=True))
    sizes = [len(counts) for counts in each[0].counts]
    if sum(sizes) < MIN_DOCUMENTS or min(sizes) < 2:
        return [None] * len(each), [Test(None, *test) for test in tests]
    scores = _bootstrapped(each, seed, trials) + luck
    gaps = (percentile_interval(scores[b] - scores[a]) for a, b in pairs)
    return list(map(percentile_interval, scores)), [
        Test(g, *t) for g, t in zip(gaps, tests, strict=True)
    ]


def _system(runs: Runs) -> _System:
    counts = [np.mean(list(map(_counts, own)), axis=0) for own in zip(*runs, strict=True)]
    scores = [[result.metrics["conll"].f1 for result in run] for run in runs]
    return _System(counts, np.mean(scores, axis=1))


def _luck_of_runs(scores: Array, seed: Sequence[int], trials: int) -> Array:
    """How far the mean of as many other runs might lie from this one, once for each trial.

    A few runs understate their own spread, so each resampled mean is widened as Student's t is.
    """
    runs = len(scores)
    if runs < 2:
        return np.zeros(trials)
    random = np.random.default_rng(seed)
    means = random.choice(scores - scores.mean(), (trials, runs)).mean(axis=1)
    return np.asarray(means * np.sqrt(runs / random.chisquare(runs - 1, trials)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm 1979: the k-th smallest of m is multiplied by m - k + 1, and the order is kept."""
    corrected = list(p_values)
    highest = 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[at]))
        corrected[at] = highest
    return corrected


def _counts(result: Result) -> Array:
    """A row per document: numerator and denominator of each metric's recall and precision."""
    rows = [[document.counts[name] for name in CONLL] for document in result.documents]
    counts = np.array(rows, dtype=float).reshape(len(rows), -1)
    if result.settings.average == "documents":
        # A mean over the documents where a ratio is defined is itself a ratio of two sums.
        counts[:, ::2] = _divide(counts[:, ::2], counts[:, 1::2])
        counts[:, 1::2] = counts[:, 1::2] > 0
    return counts


def _divide(numerators: Array, denominators: Array) -> Array:
    # A sum that should be 0 may be left a hair from it.
    zeros = np.zeros_like(numerators)
    return np.divide(numerators, denominators, out=zeros, where=denominators > _TIE * 1000)


def _conll(sums: Array) -> Array:
    ratios = _divide(sums[:, ::2], sums[:, 1::2])
    recall, precision = ratios[:, ::2], ratios[:, 1::2]
    return np.asarray(_divide(2 * recall * precision, recall + precision).mean(axis=1))


def _batches(trials: int, documents: int) -> list[int]:
    size = max(1, _CELLS_PER_BATCH // documents)
    return [min(size, trials - done) for done in range(0, trials, size)]


def _bootstrapped(systems: Sequence[_System], seed: int, trials: int) -> Array:
    """A row of scores per system, all from the same samples of each corpus's documents."""
    random, deviations = np.random.default_rng(seed), []
    corpora = list(zip(*(system.counts for system in systems), strict=True))
    for counts in corpora:
        documents, parts = len(counts[0]), []
        whole = np.array([_conll(own.sum(axis=0, keepdims=True)) for own in counts])
        for size in _batches(trials, documents):
            drawn = random.multinomial(documents, np.full(documents, 1 / documents), size)
            parts.append([_conll(drawn @ own) for own in counts])
        # Resampling understates a variance by (n - 1) / n, which adds up over many small corpora.
        widened = (documents / (documents - 1)) ** 0.5 if corpora[1:] else 1
        deviations.append(widened * (np.concatenate(parts, axis=1) - whole))
    means = np.array([[system.scores.mean()] for system in systems])
    return np.asarray(means + np.mean(deviations, axis=0))


def percentile_interval(scores: Array) -> Interval:
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)


def _swaps(documents: int, seed: int, trials: int, may_enumerate: bool) -> Iterator[Array]:
    if documents <= MOST_ENUMERATED and may_enumerate:
        # All but the one that swaps nothing, which is the 1 in the p-value's formula.
        yield (np.arange(1, 2**documents)[:, None] >> np.arange(documents) & 1).astype(float)
        return
    random = np.random.default_rng(seed)
    for size in _batches(trials, documents):
        yield random.integers(2, size=(size, documents)).astype(float)


def _randomised(first: _System, second: _System, luck: Array, seed: int, trials: int) -> float:
    ends = np.cumsum([len(counts) for counts in first.counts])

    def gaps(swapped: Array) -> Array:
        each = []
        corpora = np.split(swapped, ends[:-1], axis=1)
        for own, mine, theirs in zip(corpora, first.counts, second.counts, strict=True):
            moved = own @ (theirs - mine)
            each.append(_conll(theirs.sum(axis=0) - moved) - _conll(mine.sum(axis=0) + moved))
        return np.asarray(np.mean(each, axis=0))

    has_luck = bool(luck.any())
    observed = abs(gaps(np.zeros((1, ends[-1])))[0])
    tried = np.concatenate([gaps(own) for own in _swaps(ends[-1], seed, trials, not has_luck)])
    tried = np.abs(tried + luck if has_luck else tried)
    return (1 + int((tried >= observed - _TIE).sum())) / (1 + len(tried))


LEAST_DOCUMENTS = MIN_DOCUMENTS  # TEMP-ALIAS
