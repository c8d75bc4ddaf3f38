import pytest

from scorer.krippendorff import alpha, disagreement, masi_similarity


@pytest.mark.parametrize(
    ("sizes", "similarity"),
    [((2, 2, 2), 1), ((2, 2, 3), 4 / 9), ((2, 3, 2), 4 / 9), ((1, 2, 2), 1 / 9)],
)
def test_masi(sizes, similarity):
    assert masi_similarity(*sizes) == pytest.approx(similarity)


def test_alpha_worked_by_hand():
    # Units a, b and c each pair the value abc with one at distance 5/9, 5/9 and 7/9.
    observed = 2 * (5 + 5 + 7) / 9
    # Among all six values: 3 × 2 pairs at 5/9, 3 × 1 at 7/9 and 2 × 1 at 1, in both orders.
    expected = 2 * (6 * 5 / 9 + 3 * 7 / 9 + 2)
    document = disagreement([["abc"], ["ab", "c", "d"]])
    assert alpha([document]) == pytest.approx(1 - 5 * observed / expected)


def test_alpha_without_variation_or_without_shared_spans():
    assert alpha([disagreement([["ab"], ["ab"]])]) == 1
    assert alpha([disagreement([["ab"], ["cd"]])]) is None
