"""Running batches on an executor in order, and the process pool behind `--jobs`."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from multiprocessing import get_context
from typing import TypeVar

from scorer import InputError

from .. import supervisor

T = TypeVar("T")
R = TypeVar("R")
# Enough batches to keep many workers busy, and few enough to keep memory flat.
_MAX_PENDING = 64
# After a failure, earlier batches get this long to finish, so that the earliest error is reported.
_GRACE_SECONDS = 0.5


def ordered_map(work: Callable[[T], R], items: Iterable[T], executor: Executor) -> Iterator[R]:
    """Yield each item's result in order. Unlike `Executor.map`, it reads the items lazily."""
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            while pending and (len(pending) >= _MAX_PENDING or pending[0].done()):
                yield _next_result(pending)
        while pending:
            yield _next_result(pending)
    except BrokenExecutor:
        # The pool marks these as failed itself, and crashes on one that is cancelled.
        pending.clear()
        activity = supervisor.describe_activity()
        raise InputError(
            f"a worker process died.{activity} If memory ran out, try fewer --jobs."
        ) from None
    finally:
        for future in pending:
            future.cancel()


def _next_result(pending: deque[Future[R]]) -> R:
    """Wait for the first result, but raise a later failure without waiting for a slow batch."""
    while not pending[0].done():
        running = [future for future in pending if not future.done()]
        if _failures(pending):
            wait(running, _GRACE_SECONDS)
            _failures(pending)[0].result()
        wait(running, return_when=FIRST_COMPLETED)
    return pending.popleft().result()


def _failures(futures: Iterable[Future[R]]) -> list[Future[R]]:
    return [future for future in futures if future.done() and future.exception()]


def _start_worker(jobs: int, parent: int) -> None:
    # Ctrl-C reaches every process of the group; the parent alone acts on it.
    signal.signal(signal.SIGINT, lambda *_: None)
    for number in set(supervisor.stop_signals()) - {signal.SIGINT}:
        signal.signal(number, signal.SIG_DFL)
    supervisor.exit_with_parent(parent)
    # Each worker would otherwise start a thread for every core.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // jobs)))
    sys.stdout = sys.stderr


@contextmanager
def processes(jobs: int) -> Iterator[Executor | None]:
    """Yield a pool, or None for one job. After a failure the supervisor ends the workers."""
    if jobs == 1:
        yield None
        return
    # torch cannot be forked once it has computed, but only workers load models.
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (jobs, os.getpid()))
    yield pool
    pool.shutdown()
