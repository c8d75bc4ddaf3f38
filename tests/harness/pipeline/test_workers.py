"""The state in which a worker process starts."""

import os
import signal
import sys

import pytest

from harness.pipeline.executors import processes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
SET_BY_PARENT = False


def state():
    signal.raise_signal(signal.SIGINT)
    return {
        "inherits": SET_BY_PARENT,
        "ends on SIGTERM": signal.getsignal(signal.SIGTERM) == signal.SIG_DFL,
        "prints to stderr": sys.stdout is sys.stderr,
        "threads": os.environ["OMP_NUM_THREADS"],
    }


def test_a_worker_outlives_ctrl_c_and_takes_its_share_of_the_cores(monkeypatch):
    monkeypatch.setitem(globals(), "SET_BY_PARENT", True)
    monkeypatch.setattr(os, "cpu_count", lambda: 7)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    handler = signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        with processes(2) as pool:
            found = pool.submit(state).result()
    finally:
        signal.signal(signal.SIGTERM, handler)
    assert found == {
        "inherits": True,
        "ends on SIGTERM": True,
        "prints to stderr": True,
        "threads": "3",
    }
