"""How long a loaded resolver lives: for one run, in each process that takes part."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from threading import RLock
from weakref import WeakValueDictionary

from .blame import ResolverError
from .loading import Loaded
from .resolver import Resolver, forget


class _Shelf:
    """What one process has loaded for one run."""

    def __init__(self) -> None:
        self.loaded: dict[Resolver, Loaded] = {}
        self.users = 0

    def get(self, resolver: Resolver) -> Loaded:
        return (_kept.get(resolver) or self.loaded.setdefault(resolver, Loaded(resolver))).load()

    def close(self) -> None:
        with ExitStack() as stack:
            while self.loaded:
                stack.callback(self.loaded.popitem()[1].close)


# By process and run, since a forked worker inherits its parent's.
_shelves: dict[tuple[int, str], _Shelf] = {}
_SHELVING = RLock()
_kept: "WeakValueDictionary[Resolver, Loaded]" = WeakValueDictionary()


def kept(resolver: Resolver) -> Loaded:
    """Every run in this process uses it, for as long as the caller holds it."""
    return _kept.setdefault(resolver, Loaded(resolver)).load()


def let_go(resolver: Resolver) -> None:
    if resolver not in _kept:
        forget(resolver.token)


@contextmanager
def shelf(run: str, ends_run: bool = False) -> Iterator[Callable[[Resolver], Loaded]]:
    """Yield the way to load a resolver for the run.

    A worker is not told when a run ends. It closes its resolvers when it exits or starts another.
    """
    key = os.getpid(), run
    with _SHELVING:
        if key not in _shelves:
            _close_idle()
            _shelves[key] = _Shelf()
            if not ends_run:
                _close_at_exit(key[0])
        own = _shelves[key]
        own.users += 1
    try:
        yield own.get
    except BaseException:
        if ends_run:
            # The first failure is the one to report.
            with suppress(ResolverError):
                own.close()
        raise
    finally:
        with _SHELVING:
            own.users -= 1
        if ends_run:
            _shelves.pop(key).close()


def _close_idle() -> None:
    for key in [key for key, one in _shelves.items() if key[0] == os.getpid() and not one.users]:
        try:
            _shelves.pop(key).close()
        except ResolverError as error:
            print(f"warning: {error}", file=sys.stderr)


@cache
def _close_at_exit(pid: int) -> None:
    from multiprocessing.util import Finalize

    # Unlike `atexit`, this runs in the workers of a process pool too.
    Finalize(None, _close_idle, exitpriority=0)
