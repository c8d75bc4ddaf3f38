"""The ways round one large matrix give what that matrix would."""

import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from scorer.assignment import best_total, match_by_component

SIZE = 600
SHAPES = {
    "a few pairs": lambda draw: [(draw(9), draw(9)) for _ in range(12)],
    "no contest": lambda draw: [(row, SIZE - 1 - row) for row in range(SIZE)],
    "one column": lambda draw: [(row, 3) for row in range(SIZE)],
    "small components": lambda draw: [(at // 2, at // 8 * 4 + draw(4)) for at in range(2 * SIZE)],
    "one large among small": lambda draw: [(draw(SIZE), draw(SIZE)) for _ in range(2 * SIZE)],
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", SHAPES)
def test_the_total_is_the_best(shape, seed):
    draw = random.Random(seed).randrange
    weights = {pair: 1 + draw(5) for pair in SHAPES[shape](draw)}
    matrix = np.zeros((SIZE, SIZE))
    for pair, weight in weights.items():
        matrix[pair] = weight
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()

    assert best_total(weights) == best
    pairs = match_by_component(weights)
    assert sum(weights[pair] for pair in pairs) == best
    assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == len(pairs)
