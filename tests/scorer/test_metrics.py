"""Worked examples, and slow obvious versions of the metrics."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer import InputError, score_clusters

KEY, RESPONSE = ["abc", "defg"], ["ab", "cd", "fghi"]
PRADHAN = {
    "muc": (2 / 5, 2 / 5),
    "bcub": (35 / 84, 1 / 2),
    "ceafe": (0.65, 1.3 / 3),
    "ceafm": (4 / 7, 4 / 8),
    "lea": (5 / 21, 1 / 3),
    "blanc": ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
    "pairwise": (2 / 9, 2 / 8),
    "mention": (6 / 7, 6 / 8),
}
clusterings = st.dictionaries(st.integers(0, 11), st.integers(0, 4)).map(
    lambda owners: [{m for m in owners if owners[m] == one} for one in set(owners.values())]
)


def ratio(numerator, denominator):
    return numerator / denominator if denominator else 0


def both_ways(recall):
    return lambda key, response: (recall(key, response), recall(response, key))


def muc(key, response):
    found = sum(len(k & r) - 1 for k in key for r in response if k & r)
    return ratio(found, sum(len(k) - 1 for k in key))


def bcub(key, response):
    shares = [len(k & r) / len(k) for k in key for m in k for r in response if m in r]
    return ratio(sum(shares), sum(map(len, key)))


def pairwise(key, response):
    links = [
        {frozenset(p) for one in side for p in combinations(one, 2)} for side in (key, response)
    ]
    return ratio(len(links[0] & links[1]), len(links[0]))


def ceaf(similarity):
    def recall(key, response):
        padded = [*response, *[set()] * (len(key) - len(response))]
        totals = (sum(map(similarity, key, order)) for order in permutations(padded, len(key)))
        return ratio(max(totals), sum(map(similarity, key, key)))

    return recall


SLOW = {
    "muc": both_ways(muc),
    "bcub": both_ways(bcub),
    "pairwise": both_ways(pairwise),
    "ceafm": both_ways(ceaf(lambda k, r: len(k & r))),
    "ceafe": both_ways(ceaf(lambda k, r: 2 * len(k & r) / (len(k) + len(r)))),
}


@pytest.mark.parametrize("metric", PRADHAN)
def test_worked_example(metric):
    assert score_clusters(KEY, RESPONSE).metrics[metric][:2] == pytest.approx(PRADHAN[metric])


@given(clusterings, clusterings)
def test_fast_metrics_equal_slow_ones(key, response):
    metrics = score_clusters(key, response, singletons=True).metrics
    for name, slow in SLOW.items():
        assert metrics[name][:2] == pytest.approx(slow(key, response)), name


@given(clusterings, clusterings)
def test_swapping_sides_swaps_recall_and_precision(key, response):
    one, other = (score_clusters(*pair).metrics for pair in ((key, response), (response, key)))
    for name in one:
        assert one[name].recall == pytest.approx(other[name].precision), name


def test_many_documents_sum_counts_or_average():
    keys = {"one": [[1, 2]], "two": [[1, 2, 3, 4]], "none": []}
    responses = {"none": [], "two": [[1, 2]], "one": [[1, 2]]}
    assert score_clusters(keys, responses).metrics["muc"].recall == 2 / 4
    averaged = score_clusters(keys, responses, average="documents")
    assert averaged.metrics["muc"][:3] == pytest.approx((2 / 3, 1, 0.8))
    assert "average:documents" in averaged.signature


def test_a_list_of_documents_keeps_their_mentions_apart():
    key = [[[(0, 1), (2, 3)]], [[(0, 1), (5, 6)]]]
    response = [[[(0, 1), (2, 3)]], []]
    assert score_clusters(key, response).metrics["muc"][:2] == (0.5, 1)


@pytest.mark.parametrize(
    ("key", "response", "cause"),
    [
        ([[[0, 1], [2, 3]]], [[[0, 1], [2, 3]]], "could be mentions or clusters"),
        ({"a": []}, {"b": []}, "one side only"),
        ({"a": []}, [], "both sides"),
    ],
)
def test_ambiguous_clusters_are_refused(key, response, cause):
    with pytest.raises(InputError, match=cause):
        score_clusters(key, response)


def test_a_repeated_mention_warns():
    assert "given twice" in score_clusters(["ab"], ["ab", "bc"]).warnings[0]
