from itertools import product
from random import Random

import pytest
from numpy.random import default_rng

from scorer import Result, score_clusters
from scorer.counts import Counts
from scorer.metrics import CONLL
from scorer.result import DocumentScore
from scorer.settings import Settings
from scorer.significance import holm, significance

KEY = [range(6), range(6, 9), range(9, 12)]


def system(seed, documents, noise=0.3, average="corpus"):
    random = Random(seed)

    def guess():
        owners = {
            mention: random.randrange(4) if random.random() < noise else number
            for number, entity in enumerate(KEY)
            for mention in entity
        }
        return [[m for m in owners if owners[m] == number] for number in range(4)]

    keys = dict.fromkeys(range(documents), KEY)
    return score_clusters(keys, {name: guess() for name in keys}, average=average)


def against_the_first(results, seed, trials=10_000):
    """The intervals and tests of systems with one run on one corpus."""
    pairs = [(0, at) for at in range(1, len(results))]
    return significance([[[result]] for result in results], pairs, seed, trials)


@pytest.mark.parametrize("documents", [3, 20])
def test_a_system_does_not_differ_from_itself(documents):
    _, (second,) = against_the_first([system(1, documents)] * 2, seed=0)
    assert second.p_value == 1
    assert second.difference_interval == ((0, 0) if documents >= 10 else None)


@pytest.mark.parametrize("average", ["corpus", "documents"])
def test_few_documents_are_enumerated(average):
    one, other = system(1, 6, 0.2, average), system(2, 6, 0.4, average)

    def gap(swaps):
        pairs = zip(one.documents, other.documents, swaps, strict=True)
        sides = zip(*((b, a) if swap else (a, b) for a, b, swap in pairs), strict=True)
        first, second = (Result(one.settings, side).metrics["conll"].f1 for side in sides)
        return abs(first - second)

    gaps = [gap(swaps) for swaps in product([False, True], repeat=6)]
    expected = sum(value >= gaps[0] - 1e-12 for value in gaps) / len(gaps)
    assert 0 < expected < 1
    assert against_the_first([one, other], seed=0)[1][0].p_value == pytest.approx(expected)


def test_equal_systems_are_called_different_one_time_in_twenty():
    pairs = ([system(2 * run, 16), system(2 * run + 1, 16)] for run in range(400))
    rejected = sum(against_the_first(pair, 0, trials=500)[1][0].p_value < 0.05 for pair in pairs)
    # 20 are expected, with a standard deviation of 4.4.
    assert 11 <= rejected <= 29


def test_a_real_difference_is_found_and_the_seed_repeats_it():
    results = [system(1, 30, 0.1), system(2, 30, 0.5)]
    found = (first, _), (second,) = against_the_first(results, seed=7)
    assert first[0] < results[0].metrics["conll"].f1 < first[1]
    assert second.difference_interval[1] < 0
    assert second.p_value == 1 / 10_001
    assert against_the_first(results, seed=7) == found != against_the_first(results, seed=8)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def all_or_nothing(right, documents):
    """A system that is perfect on its first documents and wholly wrong on the rest."""
    keys = {at: [{0, 1}] for at in range(documents)}
    return score_clusters(keys, {at: [{0, 1} if at < right else {2, 3}] for at in keys})


def test_the_interval_is_the_binomials():
    # A sample's CoNLL is its share of perfect documents. Of Binomial(100, 1/2), 1.8% is 39 or less
    # and 2.8% is 40 or less. An 80% interval would start at 44, and samples of 50 at 36.
    results = [all_or_nothing(100, 100), all_or_nothing(50, 100)]
    (first, second), (test,) = against_the_first(results, 0, 40_000)
    assert first == (1, 1)
    assert second == pytest.approx((0.40, 0.60))
    assert test.difference_interval == pytest.approx((-0.60, -0.40))


def test_p_values_are_corrected_for_the_number_of_systems():
    # Where n documents differ, all one way, 2 of the 2**n swaps give as large a gap.
    _, tests = against_the_first([all_or_nothing(right, 8) for right in (8, 2, 4, 5)], seed=0)
    assert [test.p_uncorrected for test in tests] == [2 / 64, 2 / 16, 2 / 8]
    assert [test.p_value for test in tests] == [3 * 2 / 64, 2 * 2 / 16, 2 / 8]


def simulated(random, sizes, runs, spread, lead=0.0):
    """Runs whose skill varies by `spread`, on documents that each suit the system by chance."""
    suits = [random.normal(0, 0.05, size) for size in sizes]

    def result(suit, skill):
        right = random.binomial(50, (0.6 + suit + skill).clip(0, 1)).tolist()
        counts = (dict.fromkeys(CONLL, Counts(own, 50, own, 50)) for own in right)
        return Result(Settings(), [DocumentScore(None, None, own) for own in counts])

    return [[result(suit, skill) for suit in suits] for skill in random.normal(lead, spread, runs)]


@pytest.mark.parametrize(
    ("sizes", "runs", "spread"),
    [((4, 8, 20), 1, 0), ((20,), 2, 0.03), ((20,), 5, 0.03), ((4, 6, 10), 3, 0.01)],
)
def test_with_corpora_and_runs_equal_systems_are_rarely_called_different(sizes, runs, spread):
    random, rejected, missed = default_rng(0), 0, 0
    for trial in range(1000):
        systems = [simulated(random, sizes, runs, spread) for _ in range(2)]
        _, (test,) = significance(systems, [(0, 1)], trial, trials=200)
        rejected += test.p_value < 0.05
        missed += not test.difference_interval[0] <= 0 <= test.difference_interval[1]
    print(f"rejected {rejected}, intervals without 0: {missed}")
    assert 0 < rejected <= 70


def test_a_difference_beyond_the_spread_of_runs_is_found():
    random = default_rng(0)
    systems = [simulated(random, (10, 20), 5, 0.01, lead) for lead in (0, 0.1)]
    _, (test,) = significance(systems, [(0, 1)], seed=0)
    assert test.p_value < 0.01 and test.difference_interval[0] > 0


def steady_runs(*scores):
    """Runs that each have one score on all 12 documents, so that only the runs vary."""
    counts = (dict.fromkeys(CONLL, Counts(score, 1, score, 1)) for score in scores)
    return [[Result(Settings(), [DocumentScore(None, None, run)] * 12)] for run in counts]


@pytest.mark.parametrize("pair", [(0, 1), (1, 0)], ids=["reference varies", "system varies"])
def test_the_variance_between_runs_counts_on_either_side(pair):
    other = steady_runs(0.55)
    _, (steady,) = significance([steady_runs(0.5, 0.5, 0.5), other], [pair], seed=0)
    _, (varying,) = significance([steady_runs(0.3, 0.5, 0.7), other], [pair], seed=0)
    assert steady.p_value < 0.01
    assert varying.p_value > 0.5
    assert varying.difference_interval[0] < 0 < varying.difference_interval[1]
