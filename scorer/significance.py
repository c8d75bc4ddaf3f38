"""Intervals and p-values for CoNLL scores, by resampling each document's stored counts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .metrics import CONLL
from .result import Result

TRIALS = 10_000
LEAST_DOCUMENTS = 10
MOST_ENUMERATED = 13
_CELLS_PER_BATCH = 4_000_000
# Sums taken in another order differ in their last bits, and a tie must count as a tie.
_TIE = 1e-12

Array: TypeAlias = NDArray[np.float64]
Interval: TypeAlias = tuple[float, float]


class Significance(NamedTuple):
    """One system's 95% intervals, and its test against the first system."""

    interval: Interval | None
    difference_interval: Interval | None = None
    p_value: float | None = None
    p_uncorrected: float | None = None


def significance(results: Sequence[Result], seed: int, trials: int = TRIALS) -> list[Significance]:
    """The results must hold the same documents in the same order."""
    counts = [_counts(result) for result in results]
    raw = [_randomised(counts[0], other, seed, trials) for other in counts[1:]]
    tests = [(None, None), *zip(holm(raw), raw, strict=True)]
    if len(counts[0]) < LEAST_DOCUMENTS:
        return [Significance(None, None, *test) for test in tests]
    scores = _bootstrapped(counts, seed, trials)
    return [
        Significance(_interval(own), _interval(own - scores[0]) if at else None, *tests[at])
        for at, own in enumerate(scores)
    ]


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
    zeros = np.zeros_like(numerators)
    return np.divide(numerators, denominators, out=zeros, where=denominators > 0)


def _conll(sums: Array) -> Array:
    ratios = _divide(sums[:, ::2], sums[:, 1::2])
    recall, precision = ratios[:, ::2], ratios[:, 1::2]
    return np.asarray(_divide(2 * recall * precision, recall + precision).mean(axis=1))


def _batches(trials: int, documents: int) -> list[int]:
    size = max(1, _CELLS_PER_BATCH // documents)
    return [min(size, trials - done) for done in range(0, trials, size)]


def _bootstrapped(counts: Sequence[Array], seed: int, trials: int) -> Array:
    """A row of scores per system, all from the same samples of documents."""
    random, documents = np.random.default_rng(seed), len(counts[0])
    scores = []
    for size in _batches(trials, documents):
        drawn = random.multinomial(documents, np.full(documents, 1 / documents), size)
        scores.append([_conll(drawn @ own) for own in counts])
    return np.concatenate(scores, axis=1)


def _interval(scores: Array) -> Interval:
    low, high = np.percentile(scores, [2.5, 97.5])
    return float(low), float(high)


def _swaps(documents: int, seed: int, trials: int) -> Iterator[Array]:
    if documents <= MOST_ENUMERATED:
        # All but the one that swaps nothing, which is the 1 in the p-value's formula.
        yield (np.arange(1, 2**documents)[:, None] >> np.arange(documents) & 1).astype(float)
        return
    random = np.random.default_rng(seed)
    for size in _batches(trials, documents):
        yield random.integers(2, size=(size, documents)).astype(float)


def _randomised(first: Array, second: Array, seed: int, trials: int) -> float:
    def gaps(swapped: Array) -> Array:
        kept = 1 - swapped
        one, other = kept @ first + swapped @ second, kept @ second + swapped @ first
        return np.abs(_conll(one) - _conll(other))

    observed = gaps(np.zeros((1, len(first))))[0]
    tried = np.concatenate([gaps(swapped) for swapped in _swaps(len(first), seed, trials)])
    return (1 + int((tried >= observed - _TIE).sum())) / (1 + len(tried))
