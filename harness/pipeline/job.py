"""The work on a batch of documents, wherever it is done."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from scorer import InputError
from scorer.problems import Relay

from ..corpora.sources import size_of
from ..plugins.loading import TREES, Loaded
from ..plugins.resolver import Resolver
from ..plugins.shelves import shelf
from .garbage import collecting_in_proportion
from .preparation import Case, Prepared, Preparer
from .settings import RunSettings
from .trial import Trial

R = TypeVar("R")
# By resolver, the requests and tokens since they were last given.
Usage: TypeAlias = Mapping[str, Counter[str]]


class Done(NamedTuple, Generic[R]):
    finding: R
    log: Relay
    has_mentions: bool
    # The fingerprint of the parser, if one was used.
    parser: str | None
    usage: Usage


class Stopped(Exception):
    """A fault that ends the run, with what its batch had used by then."""

    def __init__(self, error: InputError, usage: Usage) -> None:
        super().__init__(error, usage)
        self.error, self.usage = error, usage


class Batching(NamedTuple):
    """A batch ends at either limit."""

    documents: int = 16
    words: float = 4_000


@dataclass(frozen=True)
class Job(Generic[R]):
    """All that a worker needs besides the documents."""

    run: str
    settings: RunSettings
    resolvers: Sequence[Resolver]
    # As from `shared_voters`.
    shared: Mapping[Resolver, Resolver]
    examine: Callable[[Trial], R]
    # Where no resolver is run, but `examine` still wants words: whether it wants trees too.
    wants_trees: bool | None = None

    def batching(self) -> Batching:
        with shelf(self.run) as load:
            loaded = [load(resolver) for resolver in self.resolvers]
        if sizes := [one.metered.batch_size for one in loaded if one.metered]:
            return Batching(max(sizes), inf)
        is_wanted = any(one.has_batch for one in loaded) or self.settings.parser is not None
        return Batching() if is_wanted else Batching(1)

    def all_of(self, cases: Sequence[Case]) -> list[Done[R] | InputError]:
        return list(self.each_of(cases))

    def each_of(self, cases: Sequence[Case]) -> Iterator[Done[R] | InputError]:
        """A fault is given rather than raised only if the run is to go on after it."""
        words = sum(size_of(case.source) for case in cases)
        with shelf(self.run) as load, collecting_in_proportion(words):
            loaded = [load(resolver) for resolver in self.resolvers]
            try:
                yield from self._each_with(loaded, load, cases)
            except InputError as error:
                raise Stopped(error, _usage(loaded)) from None

    def _each_with(
        self, loaded: Sequence[Loaded], load: Callable[[Resolver], Loaded], cases: Sequence[Case]
    ) -> Iterator[Done[R] | InputError]:
        settings = self.settings
        skips = settings.keep_going and cases[0].scoring is None
        needs_words = bool(loaded) or self.wants_trees is not None
        needs_trees = self.wants_trees or any(TREES in one.needs for one in loaded)
        preparer = Preparer(settings, needs_words, needs_trees)
        trials = [
            Trial(one, settings, load, self.shared) if isinstance(one, Prepared) else one
            for one in preparer.prepare(cases)
        ]
        sound = [trial for trial in trials if isinstance(trial, Trial)]
        for one in loaded:
            if one.has_batch and sound:
                # The document at fault then raises it again, by itself.
                with suppress(*[InputError] * skips):
                    Trial.resolve_together(sound, one.resolver)
        for trial in trials:
            try:
                if isinstance(trial, InputError):
                    raise trial
                has_mentions = bool(trial.document.annotations)
                finding = self.examine(trial)
                yield Done(finding, trial.log, has_mentions, preparer.fingerprint, _usage(loaded))
            except InputError as error:
                if not skips or not _is_about(error, cases):
                    raise
                yield error


def summed(parts: Iterable[Usage]) -> dict[str, Counter[str]]:
    usage: dict[str, Counter[str]] = {}
    for name, used in (item for part in parts for item in part.items()):
        usage.setdefault(name, Counter()).update(used)
    return usage


def _usage(loaded: Sequence[Loaded]) -> Usage:
    """Two resolvers may have one name."""
    return summed({one.resolver.name: one.take_usage()} for one in loaded if one.metered)


def _is_about(error: InputError, cases: Sequence[Case]) -> bool:
    """Rather than about the cache or a model, which would fail for every document."""
    paths = {one.place.path for case in cases for one in (case.source, case.trees) if one}
    return error.place is not None and error.place.path in paths
