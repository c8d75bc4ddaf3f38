"""The shapes in which training code holds its clusters."""

import warnings

import numpy as np
import pytest

from scorer import Mention, score_clusters

KEYS = [[[(0, 1), (5, 5), (9, 9)], [(2, 2), (7, 8)]], [[(0, 0), (3, 4)]]]
RESPONSES = [[[(0, 1), (5, 5)], [(2, 2), (7, 8), (9, 9)]], [[(0, 0), (3, 4)]]]


def muc(key, response):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return score_clusters(key, response).metrics["muc"][:2]


def by_entity(clusters):
    return {f"e{number}": cluster for number, cluster in enumerate(clusters)}


@pytest.mark.parametrize(
    "shaped",
    [
        lambda documents: documents,
        lambda documents: [list(map(tuple, clusters)) for clusters in documents],
        lambda documents: [set(map(frozenset, clusters)) for clusters in documents],
        lambda documents: [by_entity(clusters) for clusters in documents],
        lambda documents: {at: by_entity(clusters) for at, clusters in enumerate(documents)},
        lambda documents: {at: list(map(tuple, own)) for at, own in enumerate(documents)},
    ],
)
def test_many_documents(shaped):
    assert muc(shaped(KEYS), shaped(RESPONSES)) == (3 / 4, 3 / 4)


def test_one_document_by_entity():
    assert muc(by_entity(KEYS[0]), by_entity(RESPONSES[0])) == (2 / 3, 2 / 3)
    assert muc({"a": [(0, 1), (2, 3)]}, {"b": [(0, 1), (2, 3)]}) == (1, 1)
    assert muc({"a": [1, 2, 3]}, {"b": [1, 2]}) == (1 / 2, 1)


@pytest.mark.parametrize(
    "clusters",
    [
        {"a": [(0, 1), (2, 3)]},
        {"a": [[0, 1], [2, 3]]},
        [[((0, 1), (2, 3)), ((4, 5), (6, 7))]],
        [[((0, 1),), ((2, 3), (4, 5), (6, 7))]],
        [[(1, 5, 9), (2, 7)]],
        [[[0, 1, 2], [3, 4, 5]]],
        [[[5, 1], [2, 7]]],
    ],
)
def test_an_ambiguous_shape_warns_and_says_how_to_be_explicit(clusters):
    with pytest.warns(UserWarning, match="ambiguous.*If it is a"):
        result = score_clusters(clusters, clusters, strict=True)
    assert "ambiguous" in result.warnings[0]


@pytest.mark.parametrize(
    "clusters",
    [
        {"a": [{0, 1}, {2, 3}]},
        {0: [[((0, 1), (2, 3)), ((4, 5), (6, 7))]]},
        [[Mention.span(0, 2, 1), Mention.span(3, 4, 3)]],
        [[(0, 1, 2), (5,)]],
        [[("story", 0, 1), ("story", 4, 4)]],
    ],
)
def test_an_explicit_shape_does_not_warn(clusters):
    assert muc(clusters, clusters) == (1, 1)


class Tensor:
    """What matters of torch's tensors: they are iterable, and are hashed by identity."""

    def __init__(self, values):
        self._values = np.array(values)

    def __iter__(self):
        return map(Tensor, self._values)

    def tolist(self):
        return self._values.tolist()


@pytest.mark.parametrize(
    "cluster_of",
    [
        lambda spans: list(map(list, spans)),
        lambda spans: list(map(np.array, spans)),
        lambda spans: list(map(Tensor, spans)),
        lambda spans: set(map(Tensor, spans)),
        lambda spans: [tuple(Tensor(span)) for span in spans],
        lambda spans: np.array(spans, dtype=float),
        Tensor,
    ],
)
def test_lists_arrays_and_tensors_count_as_their_values(cluster_of):
    keys, responses = ([list(map(cluster_of, d)) for d in side] for side in (KEYS, RESPONSES))
    assert muc(keys[0], responses[0]) == muc(KEYS[0], responses[0]) == (2 / 3, 2 / 3)
    assert muc(by_entity(keys[0]), by_entity(responses[0])) == (2 / 3, 2 / 3)
    assert muc(keys, responses) == (3 / 4, 3 / 4)
    assert muc(dict(enumerate(KEYS)), dict(enumerate(responses))) == (3 / 4, 3 / 4)


def test_a_tensor_of_word_positions_is_a_cluster():
    assert muc([Tensor([1, 4, 9])], [list(Tensor([1, 4]))]) == (1 / 2, 1)


def test_mentions_that_cannot_be_equal_get_a_warning():
    shared = [[object(), object()]]
    assert muc(shared, shared) == (1, 1)
    with pytest.warns(UserWarning, match="equal only to itself"):
        score_clusters(shared, [[object(), object()]])
