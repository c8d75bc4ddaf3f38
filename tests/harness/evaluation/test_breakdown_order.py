"""The order of a breakdown's rows."""

from dataclasses import replace

import pytest

import harness
import scorer

# Each has an id, a genre, and one entity with that many mentions.
DOCUMENTS = [
    replace(
        scorer.Document.from_words([["a"] * size], [[(at, at + 1) for at in range(size)]], id=id),
        genre=genre,
    )
    for id, genre, size in [("z", "news", 30), ("a", "9", 2), ("m", "10", 4)]
]


def labels(by):
    result = scorer.score(DOCUMENTS, DOCUMENTS, match="exact", by="entity-size")
    return harness.breakdown(result, by)[by].to_list()


@pytest.mark.parametrize(
    ("by", "expected"), [("document", ["z", "a", "m"]), ("genre", ["10", "9", "news"])]
)
def test_documents_keep_their_order_and_genres_are_sorted_by_name(by, expected):
    assert labels(by) == expected


def test_ranges_are_sorted_by_number():
    starts = [int(label.partition("–")[0].strip("+")) for label in labels("entity-size")]
    assert len(starts) == 3 and starts == sorted(starts)
