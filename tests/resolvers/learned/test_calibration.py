import numpy as np
import pytest

from resolvers import Mention
from resolvers.learned.calibration import best_temperature
from resolvers.learned.scored import ScoredMention


def document(is_linked):
    """Two mentions, of which the second is linked to the first with probability 0.9."""
    mentions = [
        ScoredMention(Mention.span(at, at + 1, at), True, False, 0, [0], np.array([row]), None)
        for at, row in enumerate([[1.0, 0.0], [0.1, 0.9]])
    ]
    return mentions, np.array([[0, 0, 0, 1, 1], [1, 0, 1, 2, 1 if is_linked else 2]])


# Odds of 9 to 1 become 3 to 1 at a temperature of 2.
@pytest.mark.parametrize(("right", "temperature"), [(9, 1), (3, 2)])
def test_the_temperature_makes_probabilities_the_share_of_right_links(right, temperature):
    assert best_temperature([document(True)] * right + [document(False)]) == temperature
