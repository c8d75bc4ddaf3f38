"""A resolver in memory: checked against the contract, and called by one thread at a time."""

import inspect
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any, TypeAlias

from resolvers import Document, Mention, Resolution
from resolvers.metered import Metered
from scorer import InputError
from scorer.problems import quoted

from .blame import ResolverError, blame, blamed_on
from .resolver import Resolver, forget
from .validity import fault_in

TREES, MENTIONS = "trees", "mentions"
Given: TypeAlias = tuple[Document, Sequence[Mention]]
_locks: dict[str, RLock] = {}


def needs_of(name: str, *owners: object) -> frozenset[str]:
    """From the first owner that has `NEEDS`. Mentions are detected in trees, so they imply them."""
    needs = next((one.NEEDS for one in owners if hasattr(one, "NEEDS")), {TREES, MENTIONS})
    is_set = isinstance(needs, Collection) and not isinstance(needs, str)
    if not is_set or not all(need in (TREES, MENTIONS) for need in needs):
        raise ResolverError(
            f"resolver {quoted(name, 200)} has NEEDS = {needs!r}. It must be a subset of "
            '{"trees", "mentions"}, such as set().'
        )
    return frozenset({*needs, TREES} if MENTIONS in needs else needs)


class Loaded:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        # Variants of one resolver may share a model, so they share a lock.
        self._lock = _locks.setdefault(resolver.source, RLock())

    @contextmanager
    def _running(self, doing: str) -> Iterator[None]:
        with self._lock, blamed_on(self.resolver.name, doing):
            yield

    @cached_property
    def _callable(self) -> Any:
        module, options = self.resolver.module, self.resolver.built_options()
        # A module may import some other `load`, such as json's, beside its own `resolve`.
        has_load = hasattr(module, "Options") or not hasattr(module, "resolve")
        with self._running("to load"):
            loaded = (
                module.load(options) if has_load and hasattr(module, "load") else module.resolve
            )
            if not callable(loaded):
                raise InputError(f"load returned {type(loaded).__name__}, which is not callable.")
        return loaded

    def load(self) -> "Loaded":
        with self._lock:
            self._callable  # noqa: B018
        return self

    @cached_property
    def needs(self) -> frozenset[str]:
        return needs_of(self.resolver.name, self._callable, self.resolver.module)

    @property
    def has_batch(self) -> bool:
        return callable(getattr(self._callable, "batch", None))

    @property
    def metered(self) -> Metered | None:
        return self._callable if isinstance(self._callable, Metered) else None

    def take_usage(self) -> Counter[str]:
        """What it has used since this was last asked."""
        if not self.metered:
            return Counter()
        with self._lock:
            used = self.metered.usage.copy()
            self.metered.usage.subtract(used)
        return used

    @cached_property
    def identity(self) -> tuple[object, ...] | None:
        """All that decides its answers, or None for a function whose state cannot be known."""
        from .code_hash import code_hash

        resolver = self.resolver
        with self._running("to give its fingerprint"):
            fingerprint = getattr(self._callable, "fingerprint", None)
            if not isinstance(fingerprint, str | None):
                raise InputError(f"it must be a string, not {type(fingerprint).__name__}.")
        if not (function := resolver.function):
            return (
                Path(resolver.source).name,
                code_hash(resolver.module),
                sorted(resolver.options),
                fingerprint,
            )
        source = ""
        with suppress(OSError, TypeError):
            source = inspect.getsource(function if inspect.isroutine(function) else type(function))
        return None if fingerprint is None else (resolver.source, source, fingerprint)

    def was_trained_on(self, document: Document) -> bool:
        if not hasattr(self._callable, "was_trained_on"):
            return False
        with self._running("to say what it was trained on"):
            return bool(self._callable.was_trained_on(document))

    def resolve(self, given: Given, where: str) -> Resolution:
        """`where` names the document in messages, since the resolver's copy has no id."""
        with self._running(f"on {where}"):
            result = self._callable(given[0], list(given[1]))
        return self.checked(result, given, where)

    def batch(self, given: Sequence[Given], where: str) -> Sequence[Any]:
        """Its results are still to be checked."""
        with self._running(f"on a batch of {len(given)} documents, starting with {where}"):
            results = list(self._callable.batch([(one, list(own)) for one, own in given]))
            if len(results) != len(given):
                raise InputError(f"it returned {len(results)} resolutions.")
        return results

    def checked(self, result: Any, given: Given, where: str) -> Resolution:
        with self._running(f"on {where}"):
            if self.metered and isinstance(result, InputError):
                raise result
            fault = fault_in(result, len(given[0].forms), set(given[1]))
        if fault:
            raise blame(self.resolver.name, "gave invalid output", f"on {where}", f"{fault}.")
        resolution: Resolution = result
        return resolution

    def close(self) -> None:
        """A function that the caller gave is the caller's to close."""
        forget(self.resolver.token)
        close = getattr(vars(self).get("_callable"), "close", None)
        if callable(close) and not self.resolver.function:
            with self._running("to close"):
                close()
