"""Where heads come from."""

import json

import pytest

from scorer.heads import allows_head_match, with_heads
from scorer.problems import Log

from ..support import conllu_text, parse, tree_text


# Read from JSON, as a stored run's settings are: these are equal to the literals, not identical.
@pytest.mark.parametrize("heads", json.loads('["auto", "declared", "tree"]'))
def test_head_matching_needs_a_tree_or_declared_heads_that_are_allowed(heads):
    assert allows_head_match(parse(tree_text("a/DET/2/det b/NOUN/0/root")), heads)
    assert allows_head_match(parse(conllu_text("a=(e1--2 b=e1)")), heads) == (heads != "tree")
    assert not allows_head_match(parse(conllu_text("a=(e1 b=e1)")), heads)


@pytest.mark.parametrize("is_key", [True, False])
@pytest.mark.parametrize("match", ["head", "partial", "exact"])
def test_a_missing_head_is_reported_only_where_matching_uses_it(match, is_key):
    key, response = (parse(conllu_text("a=(e1 b=e1)")) for _ in range(2))
    with_heads(key if is_key else response, key, "declared", match, log := Log())
    assert len(log.warnings) == (match == "head" or (match == "partial" and is_key))


def test_a_cycle_is_reported_if_heads_come_from_the_tree():
    key = parse(tree_text("a/NOUN/2/dep b/NOUN/1/dep"))
    with_heads(parse(conllu_text("a=(e1 b=e1)")), key, "tree", "head", log := Log())
    assert ["cycle" in warning for warning in log.warnings] == [True]
