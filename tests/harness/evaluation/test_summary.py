"""Comparisons of systems whose counts are given, so that each figure can be checked by hand."""

import pytest

from harness.evaluation.summary import RunResult, SignificanceConfig, SystemRuns, summarise
from scorer import Result
from scorer.counts import Counts
from scorer.metrics import CONLL
from scorer.result import DocumentScore
from scorer.settings import Settings


def run_result(*scores, other=0.0, seconds=None):
    """A run with these CoNLL scores on its documents."""
    counts = [dict.fromkeys(CONLL, Counts(score, 1, score, 1)) for score in scores]
    documents = [DocumentScore(None, None, document) for document in counts]
    return RunResult(Result(Settings("exact"), documents, {"key": "k"}), other, seconds)


SYSTEMS = [
    SystemRuns("a", [[run_result(0.5, 0.5, 0.5, 0.5, 0.5, 0.5)]]),
    SystemRuns("b", [[run_result(0.7, 0.7, 0.7, 0.5, 0.5, 0.2)]]),
    SystemRuns("c", [[run_result(1, 1, 1, 1, 1, 1)]]),
]


def test_each_system_is_tested_against_the_first():
    comparison = summarise(SYSTEMS, SignificanceConfig(), ())
    a, b, c = comparison.systems
    assert comparison.pairs[0][:6] == ("b", "a", pytest.approx(0.05), 3, 2, 1)
    assert (a.difference, c.difference) == (None, 0.5)
    assert (c.p_uncorrected, c.p_value) == (2 / 64, 4 / 64)
    assert (a.differs, b.differs, c.differs) == (False, False, False)
    assert summarise(SYSTEMS[::2], SignificanceConfig(), ()).systems[1].differs
    assert "|seed:0|" in comparison.signature
    assert not comparison.corpora


@pytest.mark.parametrize("baseline", ["b", 1])
def test_another_reference_and_all_pairs(baseline):
    comparison = summarise(SYSTEMS, SignificanceConfig(None, baseline, all_pairs=True), ())
    assert [pair[:2] for pair in comparison.pairs] == [("a", "b"), ("c", "b"), ("c", "a")]
    differences = [system.difference for system in comparison.systems]
    assert differences == pytest.approx([-0.05, None, 0.45])
    assert "seed" not in comparison.signature
    assert {pair.p_value for pair in comparison.pairs} == {None}


def test_corpora_weigh_alike_and_runs_are_averaged():
    runs = [
        [run_result(0.2, other=0.1, seconds=1), run_result(0.6, 0.6, other=0.3, seconds=2)],
        [run_result(0.4, other=0.5, seconds=3), run_result(1, 1, other=0.7)],
    ]
    comparison = summarise([SystemRuns("a", runs, "xy")], SignificanceConfig(None), (), "pq")
    (system,) = comparison.systems
    assert [run["conll"].f1 for run in system.run_metrics] == pytest.approx([0.4, 0.7])
    assert system.metrics["conll"].f1 == pytest.approx(0.55)
    assert system.sd["conll"]["f1"] == pytest.approx(0.3 / 2**0.5)
    assert (system.conll_other_singletons, system.seconds) == pytest.approx((0.4, 6))
    by_corpus = [corpus.systems[0].metrics["conll"].f1 for corpus in comparison.corpora.values()]
    assert by_corpus == pytest.approx([0.3, 0.8])
    assert "|corpora:2|" in comparison.signature
    with pytest.raises(ValueError, match="several"):
        _ = system.result


def test_one_run_against_several_gets_a_warning():
    def warned(*systems, **options):
        warnings = summarise(systems, SignificanceConfig(**options), ()).warnings
        return [warning.partition(" has one run")[0] for warning in warnings]

    seeds = SystemRuns("seeds", [[run_result(*[score] * 6)] for score in (0.4, 0.5, 0.6)])
    a, b, _ = SYSTEMS
    assert warned(seeds, a, b) == ["'a'", "'b'"]
    assert warned(a, seeds, b) == ["'a'"]
    assert warned(a, b) == warned(seeds, seeds._replace(name="more")) == []
    assert warned(seeds, a, seed=None) == []
