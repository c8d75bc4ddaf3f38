"""Where heads come from."""

import json

import pytest

from scorer.heads import allows_head_match

from ..support import conllu_text, parse, tree_text


# Read from JSON, as a stored run's settings are: these are equal to the literals, not identical.
@pytest.mark.parametrize("heads", json.loads('["auto", "declared", "tree"]'))
def test_head_matching_needs_a_tree_or_declared_heads_that_are_allowed(heads):
    assert allows_head_match(parse(tree_text("a/DET/2/det b/NOUN/0/root")), heads)
    assert allows_head_match(parse(conllu_text("a=(e1--2 b=e1)")), heads) == (heads != "tree")
    assert not allows_head_match(parse(conllu_text("a=(e1 b=e1)")), heads)
