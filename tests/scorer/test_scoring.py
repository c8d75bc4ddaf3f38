import gc

import scorer

from ..support import SAMPLE


def test_scoring_leaves_the_garbage_collector_as_it_is():
    def state():
        return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()

    before, during = state(), []
    scorer.score(SAMPLE, SAMPLE, progress=lambda: during.append(state()))
    assert {*during, state()} == {before}
