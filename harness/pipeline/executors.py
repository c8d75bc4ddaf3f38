"""Working through documents in order, in this process or on an executor."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import TypeVar

from scorer import InputError

from .. import supervisor

T = TypeVar("T")
R = TypeVar("R")
# Documents in flight: enough to keep many workers busy, and few enough to keep memory flat.
_AHEAD = 64
# After a failure, earlier documents get this long, so that the first fault is the one reported.
_GRACE_SECONDS = 0.5


def ordered_map(work: Callable[[T], R], items: Iterable[T], executor: Executor) -> Iterator[R]:
    """As `map`. `Executor.map` would read all of its input before giving a result."""
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            while pending and (len(pending) >= _AHEAD or pending[0].done()):
                yield _next_result(pending)
        while pending:
            yield _next_result(pending)
    except BrokenExecutor:
        # The pool is failing these itself, and would trip over one that was cancelled.
        pending.clear()
        raise InputError(
            f"a worker process died.{supervisor.last_words()} If memory ran out, try fewer --jobs."
        ) from None
    finally:
        for future in pending:
            future.cancel()


def _next_result(pending: deque[Future[R]]) -> R:
    """A later failure does not wait for a slow document before it."""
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
    for name in "SIGTERM", "SIGHUP":
        if hasattr(signal, name) and callable(signal.getsignal(signal.Signals[name])):
            signal.signal(signal.Signals[name], signal.SIG_DFL)
    supervisor.end_with(parent)
    # Each would otherwise start a thread for every core.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // jobs)))
    sys.stdout = sys.stderr


@contextmanager
def processes(jobs: int) -> Iterator[Executor | None]:
    """After a failure the workers are not waited for. The supervisor ends them."""
    if jobs == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # torch cannot be forked once it has computed, but only workers load models.
    context = get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (jobs, os.getpid()))
    yield pool
    pool.shutdown()
