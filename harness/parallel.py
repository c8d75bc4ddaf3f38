"""Working through documents in order, in this process or on an executor."""

import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from scorer import InputError

T = TypeVar("T")
R = TypeVar("R")
# Documents in flight: enough to keep many workers busy, and few enough to keep memory flat.
_AHEAD = 64


def in_order(work: Callable[[T], R], items: Iterable[T], executor: Executor | None) -> Iterator[R]:
    """As `map`. `Executor.map` would read all of its input before giving a result."""
    if executor is None:
        yield from map(work, items)
        return
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            while pending and (len(pending) >= _AHEAD or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        cause = "a worker process died, perhaps for lack of memory. Try fewer --jobs."
        raise InputError(cause) from None
    finally:
        for future in pending:
            future.cancel()


def _start_worker() -> None:
    # Ctrl-C reaches every process of the group; the parent alone reports it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    sys.stdout = sys.stderr


@contextmanager
def processes(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    with ProcessPoolExecutor(jobs, initializer=_start_worker) as pool:
        try:
            yield pool
        except BaseException:
            for worker in active_children():
                worker.kill()
            raise
