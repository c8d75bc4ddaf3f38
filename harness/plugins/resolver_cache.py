"""Keeping resolvers loaded: each process loads a resolver once for a run, and then closes it."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from multiprocessing.util import Finalize
from threading import RLock
from weakref import WeakValueDictionary

from .errors import ResolverError
from .loading import LoadedResolver
from .resolver import Resolver

Loader = Callable[[Resolver], LoadedResolver]
# Keyed by process id and run id, since a forked worker inherits its parent's entries.
_loaded: dict[tuple[int, str], dict[Resolver, LoadedResolver]] = {}
# A key appears once for each block that is using its resolvers.
_users: list[tuple[int, str]] = []
_LOCK = RLock()
# By process id too: a fork must not share its parent's connections and programs.
_kept: WeakValueDictionary[tuple[int, Resolver], LoadedResolver] = WeakValueDictionary()


def keep_loaded(resolver: Resolver) -> LoadedResolver:
    """Load a resolver for every run in this process, for as long as the caller holds the result."""
    with _LOCK:
        loaded = _kept.setdefault((os.getpid(), resolver), LoadedResolver(resolver))
    return loaded.load()


def release(resolver: Resolver) -> None:
    """Drop the module of a resolver's file after a run, unless the resolver is kept loaded."""
    if (os.getpid(), resolver) not in _kept:
        resolver.forget_module()


@contextmanager
def resolver_loader(run_id: str, owns_run: bool = False) -> Iterator[Loader]:
    """Yield a function that loads each resolver once for the run.

    The run's owner closes the resolvers on leaving. A worker is not told when a run ends, so it
    closes them when it exits or starts another run.
    """
    key = os.getpid(), run_id
    with _LOCK:
        if key not in _loaded:
            _close_idle()
            if not owns_run:
                _close_at_exit(os.getpid())
        loaded = _loaded.setdefault(key, {})
        _users.append(key)
    try:
        yield lambda r: (_kept.get((key[0], r)) or loaded.setdefault(r, LoadedResolver(r))).load()
    except BaseException:
        if owns_run:
            # Report the first failure, not one from closing.
            with suppress(ResolverError):
                _close(key)
        raise
    else:
        if owns_run:
            _close(key)
    finally:
        with _LOCK:
            _users.remove(key)


def _close(key: tuple[int, str]) -> None:
    with ExitStack() as stack:
        for loaded in reversed(_loaded.pop(key, {}).values()):
            stack.callback(loaded.close)


def _close_idle() -> None:
    for key in [key for key in list(_loaded) if key[0] == os.getpid() and key not in _users]:
        try:
            _close(key)
        except ResolverError as error:
            print(f"warning: {error}", file=sys.stderr)


@cache
def _close_at_exit(pid: int) -> None:
    # Unlike `atexit`, this also runs in the workers of a process pool.
    Finalize(None, _close_idle, exitpriority=0)
