"""A resolver in memory, which is called by one thread at a time and held to the contract."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, TypeAlias, cast

from resolvers import CastMember, Document, Mention, Resolution
from resolvers.metered import Metered
from resolvers.two_stage import TwoStage
from scorer.problems import InputError, Place

from .code_hash import code_hash
from .errors import ResolverError, resolver_error, resolver_errors, resolver_label
from .option_files import option_files
from .resolver import Resolver
from .validity import contract_violation

TREES, MENTIONS = "trees", "mentions"
_locks: dict[str, RLock] = {}


class Request(NamedTuple):
    """A resolver's arguments for one document, and the document's place, for messages only."""

    document: Document
    mentions: Sequence[Mention]
    place: Place
    cast: Sequence[CastMember] = ()


# Resolves requests with a two-stage resolver, whose first stage it may be able to spare.
StageRunner: TypeAlias = Callable[[TwoStage[Any], Sequence[Request]], Sequence[Resolution]]


def needs_of(name: str, *owners: object) -> frozenset[str]:
    """Return the `NEEDS` of the first owner that has them. Detecting mentions needs trees."""
    needs = next((owner.NEEDS for owner in owners if hasattr(owner, "NEEDS")), {TREES, MENTIONS})
    is_set = isinstance(needs, Collection) and not isinstance(needs, str)
    if not is_set or not all(need in (TREES, MENTIONS) for need in needs):
        raise ResolverError(
            f"{resolver_label(name)} has NEEDS = {needs!r}. It must be a subset of "
            '{"trees", "mentions"}, such as set().'
        )
    return frozenset({*needs, TREES} if MENTIONS in needs else needs)


class LoadedResolver:
    """Every call into a resolver's code goes through here. Call `load` first."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self._callable: Any = None
        # Variants of one resolver may share a model, so they share a lock.
        self._lock = _locks.setdefault(resolver.source, RLock())

    @contextmanager
    def _running(self, action: str) -> Iterator[None]:
        with self._lock, resolver_errors(self.resolver.name, action):
            yield

    def load(self) -> "LoadedResolver":
        """Load the resolver, unless that has been done."""
        with self._lock:
            if self._callable is None:
                module, options = self.resolver.module, self.resolver.built_options()
                # A module may import some other `load`, such as json's, beside its `resolve`.
                has_load = hasattr(module, "Options") or not hasattr(module, "resolve")
                with self._running("to load"):
                    has_load = has_load and hasattr(module, "load")
                    if not callable(loaded := module.load(options) if has_load else module.resolve):
                        kind = type(loaded).__name__
                        raise InputError(f"load returned {kind}, which is not callable.")
                self._callable = loaded
        return self

    @cached_property
    def needs(self) -> frozenset[str]:
        return needs_of(self.resolver.name, self._callable, self.resolver.module)

    @property
    def parser_folder(self) -> Path | None:
        """The parser that shares its encoder, if that is not the default one."""
        return getattr(self._callable, "parser_folder", None)

    @property
    def has_batch(self) -> bool:
        return callable(getattr(self._callable, "batch", None))

    @property
    def takes_cast(self) -> bool:
        with self._running("to load"):
            return "cast" in inspect.signature(self._callable).parameters

    @property
    def metered(self) -> Metered | None:
        """The resolver itself, if its answers cost money."""
        return self._callable if isinstance(self._callable, Metered) else None

    def take_usage(self) -> dict[str, Counter[str]]:
        """Return the requests and tokens used since the last call, under the resolver's name."""
        if not self.metered:
            return {}
        with self._lock:
            used = self.metered.usage.copy()
            self.metered.usage.subtract(used)
        return {self.resolver.name: used}

    @cached_property
    def identity(self) -> tuple[object, ...] | None:
        """Its part of a cache key. None for a function without a fingerprint: it may have state."""
        with self._running("to give its fingerprint"):
            fingerprint = getattr(self._callable, "fingerprint", None)
            if not isinstance(fingerprint, str | None):
                raise InputError(f"it must be a string, not {type(fingerprint).__name__}.")
        name, options = self.resolver.source, sorted(self.resolver.options)
        if not (function := self.resolver.function):
            with self._running("to read the files that its options name"):
                files = option_files(self.resolver.built_options())
            return Path(name).name, code_hash(self.resolver.module), options, fingerprint, *files
        code = ""
        with suppress(OSError, TypeError):
            code = inspect.getsource(function if inspect.isroutine(function) else type(function))
        return None if fingerprint is None else (name, code, fingerprint)

    def was_trained_on(self, document: Document) -> bool:
        with self._running("to say what it was trained on"):
            ask = getattr(self._callable, "was_trained_on", None)
            return bool(ask and ask(document))

    def call(self, request: Request, stages: StageRunner | None = None) -> object:
        """Resolve one document. Pass the result to `check`."""
        with self._running(f"on {request.place}"):
            if stages and isinstance(self._callable, TwoStage):
                return stages(self._callable, [request])[0]
            keywords = {"cast": list(request.cast)} if request.cast else {}
            return self._callable(request.document, list(request.mentions), **keywords)

    def batch(
        self, requests: Sequence[Request], stages: StageRunner | None = None
    ) -> Sequence[object]:
        """Resolve several documents, without a cast. Pass each result to `check`."""
        action = f"on a batch of {len(requests)} documents, starting with {requests[0].place}"
        with self._running(action):
            if stages and isinstance(self._callable, TwoStage):
                return stages(self._callable, requests)
            results = list(self._callable.batch([(r.document, list(r.mentions)) for r in requests]))
            if len(results) != len(requests):
                raise InputError(f"it returned {len(results)} resolutions.")
        return results

    def check(self, result: object, request: Request) -> Resolution:
        """Return the result if it meets the contract, and otherwise raise a `ResolverError`."""
        where = f"on {request.place}"
        with self._running(where):
            if self.metered and isinstance(result, InputError):
                raise result
            fault = contract_violation(result, len(request.document.forms), set(request.mentions))
        if fault:
            raise resolver_error(self.resolver.name, "gave invalid output", where, f"{fault}.")
        return cast(Resolution, result)

    def close(self) -> None:
        """Close the resolver, unless it is a function, which belongs to the caller."""
        self.resolver.forget_module()
        close = getattr(self._callable, "close", None)
        if callable(close) and not self.resolver.function:
            with self._running("to close"):
                close()
