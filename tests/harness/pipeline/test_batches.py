"""A resolver that takes its documents in batches."""

import pytest

import harness
from scorer import InputError

from .helpers import Spy, documents


class FailsInBatches(Spy):
    def batch(self, pairs):
        raise RuntimeError("no room")


@pytest.mark.parametrize("count", [1, 2])
def test_a_failed_batch_of_any_size_stops_the_run_unless_it_is_to_go_on(count):
    resolver = FailsInBatches([(0, 1), (2, 3)])
    with pytest.raises(InputError, match="no room"):
        list(harness.resolve(documents(count), resolver))
    records = harness.resolve(documents(count), resolver, keep_going=True)
    assert [len(record["entities"]) for record in records] == [1] * count
