"""The warning about an ambiguous shape shows the user's first item."""

import re

import pytest

from scorer import score_clusters


@pytest.mark.parametrize(
    ("clusters", "first"),
    [
        ({"a": [[0, 1]]}, "[0, 1] is read as a cluster"),
        ({"a": [[0, 1], [2, 3]]}, "[0, 1] is read as a cluster"),
        ([[(1, 5, 9), (2, 7)]], "(1, 5, 9) is read as a mention"),
    ],
)
def test_it_says_how_the_first_item_is_read(clusters, first):
    with pytest.warns(UserWarning, match=re.escape(first)):
        score_clusters(clusters, clusters)
