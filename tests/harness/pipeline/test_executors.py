"""Mapping lazily and in order."""

from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor

import pytest

from harness.pipeline.executors import ordered_map, processes
from scorer import InputError


class Stalled(Executor):
    """Finishes nothing, except that the item `fails` fails with `error`."""

    def __init__(self, fails, error):
        self.futures, self.fails, self.error = [], fails, error

    def submit(self, work, item):
        self.futures.append(future := Future())
        if item == self.fails:
            future.set_exception(self.error)
        return future


def test_results_come_in_order():
    with ThreadPoolExecutor(3) as pool:
        assert list(ordered_map(str, range(100), pool)) == list(map(str, range(100)))


def test_reading_ahead_is_bounded_and_a_failure_does_not_wait_for_earlier_work():
    executor = Stalled(5, KeyError("five"))
    with pytest.raises(KeyError, match="five"):
        list(ordered_map(str, range(1000), executor))
    assert len(executor.futures) == 64
    assert sum(future.cancelled() for future in executor.futures) == 63


def test_a_dead_worker_gets_a_remedy():
    with pytest.raises(InputError, match="try fewer --jobs"):
        list(ordered_map(str, [0], Stalled(0, BrokenExecutor())))


def test_one_job_needs_no_pool():
    with processes(1) as executor:
        assert executor is None
