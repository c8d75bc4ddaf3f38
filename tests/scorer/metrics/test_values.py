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


def lea(key, response):
    def links(entity):
        return {frozenset(pair) for pair in combinations(entity, 2)} or {frozenset(entity)}

    found = set().union(*map(links, response))
    resolved = sum(len(k) * len(links(k) & found) / len(links(k)) for k in key)
    return ratio(resolved, sum(map(len, key)))


def blanc(key, response):
    def kinds(side):
        together = {frozenset(pair) for one in side for pair in combinations(one, 2)}
        return together, set(map(frozenset, combinations(set().union(*side), 2))) - together

    pairs = [(k, r) for k, r in zip(kinds(key), kinds(response), strict=True) if k or r]
    return ratio(sum(ratio(len(k & r), len(k)) for k, r in pairs), len(pairs))


SLOW = {
    "lea": both_ways(lea),
    "blanc": both_ways(blanc),
    "muc": both_ways(muc),
    "bcub": both_ways(bcub),
    "pairwise": both_ways(pairwise),
    "ceafm": both_ways(ceaf(lambda k, r: len(k & r))),
    "ceafe": both_ways(ceaf(lambda k, r: 2 * len(k & r) / (len(k) + len(r)))),
}


@pytest.mark.parametrize("metric", PRADHAN)
def test_worked_example(metric):
    assert score_clusters(KEY, RESPONSE).metrics[metric][:2] == pytest.approx(PRADHAN[metric])


def test_lea_and_blanc_with_singletons_worked_by_hand():
    metrics = score_clusters(["abc", "d", "e"], ["ab", "ce", "d"], singletons=True).metrics
    # Recall: abc keeps 1 of its 3 links, d its own and e none. Precision: ab and d are right.
    assert metrics["lea"][:2] == pytest.approx(((3 / 3 + 1) / 5, (2 + 1) / 5))
    # Together: 1 pair of 3 and of 2. Apart: 6 pairs of 7 and of 8. F1 is the mean of the two F1s.
    expected = (1 / 3 + 6 / 7) / 2, (1 / 2 + 6 / 8) / 2, (2 / 5 + 12 / 15) / 2
    assert metrics["blanc"][:3] == pytest.approx(expected)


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
        ([[[0, 1], 2]], [[[0, 1], 2]], "could be mentions or clusters"),
        ({"a": []}, {"b": []}, "one side only"),
        ({"a": []}, [], "both sides"),
    ],
)
def test_ambiguous_clusters_are_refused(key, response, cause):
    with pytest.raises(InputError, match=cause):
        score_clusters(key, response)


def test_a_repeated_mention_warns():
    assert "given twice" in score_clusters(["ab"], ["ab", "bc"]).warnings[0]
