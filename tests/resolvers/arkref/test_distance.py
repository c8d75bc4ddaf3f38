import pytest

from resolvers.arkref.distance import path_distance
from tests.support import parse, tree_text

DOCUMENT = parse(
    tree_text(
        "The/DET/2/det firm/NOUN/3/nsubj sued/VERB/0/root Ada/PROPN/3/obj",
        "Oh/INTJ/0/root no/INTJ/0/root",
        "She/PRON/2/nsubj won/VERB/0/root",
    )
)


@pytest.mark.parametrize(
    ("first", "second", "edges"), [(1, 1, 0), (0, 1, 1), (0, 3, 3), (4, 5, 1), (2, 4, 1), (0, 6, 5)]
)
def test_path_distance(first, second, edges):
    word, other = DOCUMENT.words[first], DOCUMENT.words[second]
    assert path_distance(DOCUMENT, word, other) == path_distance(DOCUMENT, other, word) == edges
