import csv

import pytest

from harness.evaluation.summary import SignificanceConfig, SystemRuns, summarise
from harness.tables.comparisons import comparison_tables
from harness.tables.export import as_csv

from ..evaluation.test_summary import run_result


@pytest.mark.parametrize(
    ("corpora", "runs", "columns"),
    [
        (["f1", "f2"], 1, ["conll_f1_corpus", "conll_f2"]),
        (["f1", "f1_corpus"], 1, ["conll_f1_corpus", "conll_f1_corpus_corpus"]),
        (["with_singletons", "a"], 1, ["conll_with_singletons_corpus", "conll_a"]),
        (["a", "a_sd"], 1, ["conll_a", "conll_a_sd"]),
        (["a", "a_sd"], 2, ["conll_a", "conll_a_sd_corpus"]),
        (["f1_sd", "a"], 2, ["conll_f1_sd_corpus", "conll_a"]),
    ],
)
def test_no_corpus_shares_a_column(corpora, runs, columns):
    system = SystemRuns("x", [[run_result(0.25), run_result(0.75)]] * runs)
    comparison = summarise([system], SignificanceConfig(seed=None), (), corpora)
    (row,) = csv.DictReader(as_csv(comparison_tables(comparison)).splitlines())
    assert [float(row[name]) for name in (*columns, "conll_f1")] == [0.25, 0.75, 0.5]
