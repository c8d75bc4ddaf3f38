"""The parts of the parser that need no network."""

from itertools import product

import numpy as np
import pytest

from resolvers.neural.features import equal_parts, shape_of
from resolvers.neural.parser.atoms import atoms_of
from resolvers.neural.parser.batches import Layout
from resolvers.neural.parser.labels import Labels
from resolvers.neural.parser.spanning_tree import best_heads


def test_atoms_keep_links_and_emoji_whole():
    text = "See www.a.org/b, it's 3.5👍🏽"
    found = [(text[start:end], kind) for start, end, kind in atoms_of(text)]
    assert [form for form, _ in found] == "See www.a.org/b , it ' s 3 . 5 👍🏽".split()  # noqa: SIM905
    assert [kind for _, kind in found if kind] == ["link", "emoji"]


def test_shapes_and_equal_parts():
    assert [shape_of(form) for form in ("Ada", "3.14", "McCoy's")] == ["Xx", "d.d", "XxXx"]
    assert list(equal_parts(10, 10)) == [(0, 10)]
    assert list(equal_parts(11, 10)) == [(0, 5), (5, 11)]


def test_labels_split_tokens_and_offer_lemmas():
    edits = ["lower\ties\ty", "same\t\t", "lower\ting\t"]
    labels = Labels([], [], edits, {"cannot": ["can", "not"]}, ["'", "n't"])
    words = [labels.words_of(token) for token in ("Cannot", "didn't", "boys'", "goin'")]
    assert words == [["Can", "not"], ["did", "n't"], ["boys", "'"], ["goin'"]]
    lemmas = [[labels.lemma(f, at) for at in labels.fitting_edits(f)] for f in ("Ferries", "ing")]
    assert lemmas == [["ferry", "Ferries"], ["ing"]]


@pytest.mark.parametrize(
    ("arcs", "heads"),
    [
        ([[0, -99, 5], [5, 0, -99]], [2, 0]),
        # The best heads form a cycle.
        ([[4, -99, 5], [1, 5, -99]], [0, 1]),
        # Both words would rather be the root.
        ([[5, -99, 4], [5, 1, -99]], [2, 0]),
    ],
)
def test_the_heads_form_a_tree_with_one_root(arcs, heads):
    assert best_heads(np.array(arcs, float)) == heads


def is_tree(heads):
    nodes = list(range(1, len(heads) + 1))
    for _ in heads:
        nodes = [node and heads[node - 1] for node in nodes]
    return heads.count(0) == 1 and not any(nodes)


def test_no_tree_scores_higher_than_the_one_that_is_found():
    words, random = 5, np.random.default_rng(0)
    trees = np.array(list(filter(is_tree, product(range(words + 1), repeat=words))))
    for _ in range(200):
        arcs = random.normal(size=(words, words + 1))
        assert best_heads(arcs) == trees[arcs[range(words), trees].sum(1).argmax()].tolist()


def test_a_batch_is_laid_out_with_a_root_before_each_sentence():
    layout = Layout.of([1, 3])
    assert layout.grid.tolist() == [[0, 1, 0, 0], [0, 2, 3, 4]]
    assert layout.places.tolist() == [1, 5, 6, 7]
    assert layout.places_of([0, 2, 0, 2]).tolist() == [0, 6, 4, 6]
