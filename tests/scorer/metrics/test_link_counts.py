"""Numerators and denominators, which runs store, against the definitions counted pair by pair."""

from itertools import combinations

import pytest

from scorer.counts import Overlaps
from scorer.metrics.overlap import non_coreference, pairwise


def links(entities, coreferent):
    entity_of = {mention: entity for entity in entities for mention in entity}
    pairs = combinations(sorted(entity_of), 2)
    return {(a, b) for a, b in pairs if (entity_of[a] == entity_of[b]) == coreferent}


@pytest.mark.parametrize("response", [["ab", "cd", "fghi"], ["abcdefg"], list("abx"), []])
@pytest.mark.parametrize(("metric", "coreferent"), [(pairwise, True), (non_coreference, False)])
def test_each_pair_counts_once(metric, coreferent, response):
    key = ["abc", "defg"]
    gold, found = links(key, coreferent), links(response, coreferent)
    overlaps = Overlaps.between(key, response, {m: m for entity in response for m in entity})
    assert metric(overlaps) == (len(gold & found), len(gold), len(gold & found), len(found))
