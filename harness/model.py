"""`load`, which keeps a resolver in memory for resolving one string after another."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import starmap
from pathlib import Path
from typing import Any

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.problems import Place

from .corpora.extensions import Markup
from .corpora.sources import Text
from .pipeline.pipeline import Run
from .pipeline.settings import RunSettings
from .plugins.loading import LoadedResolver
from .plugins.resolver import Resolver
from .plugins.resolver_cache import keep_loaded
from .plugins.systems import Spec, resolver_named, without_votes
from .resolved_text import ResolvedText, parts_of
from .text.choice import pinned
from .writers import render_output

# A process with another id was forked from this one.
_FIRST_PROCESS = os.getpid()
# How many unpickled models a worker keeps loaded between its tasks.
_KEPT_IN_WORKER = 4


def load(
    resolver: Spec = "sieve", *, parser: FilePath | None = None, cache: FilePath | None = None
) -> "Model":
    """Load a resolver once, to use it on many strings.

    Args:
        resolver: A resolver's name, with any options, or a function.
        parser: The parser that gives the text its trees. By default, the built-in one.
        cache: A folder that keeps the resolver's output for later calls.

    Returns:
        A model, which is called with a string.

    Raises:
        InputError: The resolver cannot be loaded.
    """
    settings = RunSettings(
        parser=None if parser is None else pinned(parser), cache=cache and Path(cache).absolute()
    )
    model = Model(resolver_named(resolver), settings)
    model._load()
    return model


class Model:
    """A loaded resolver, from `harness.load`.

    Threads may share it. It can be pickled, and each process then loads the resolver once.
    """

    def __init__(self, _resolver: Resolver, _settings: RunSettings) -> None:
        self._resolver, self._settings = _resolver, _settings
        self._loaded: dict[int, list[LoadedResolver]] = {}

    def __call__(self, text: str | None, *, markup: Markup | None = None) -> ResolvedText:
        """Resolve one text.

        Args:
            text: The text. None counts as an empty one.
            markup: "markdown" or "html", if only the text's prose is to be read.

        Returns:
            Its entities and quotations.
        """
        (result,) = self.pipe([text], markup=markup)
        return result

    def pipe(
        self, texts: Iterable[str | None], *, markup: Markup | None = None
    ) -> Iterator[ResolvedText]:
        """Resolve many texts in batches, which is quicker than one at a time.

        Args:
            texts: Any iterable of strings, which is read as needed. None counts as an empty text.
            markup: "markdown" or "html", if only the texts' prose is to be read.

        Returns:
            A lazy iterator with a result for each text, in order.
        """
        if isinstance(texts, str):
            raise InputError("pipe takes several texts. For one, call the model itself.")
        return self._results(texts, replace(self._settings, markup=markup))

    def _results(self, texts: Iterable[object], settings: RunSettings) -> Iterator[ResolvedText]:
        self._load()
        run, examine = Run(settings), partial(render_output, parts_of, self._resolver)
        sources = starmap(_source, enumerate(texts, 1))
        with closing(run.over(sources, [self._resolver], examine)) as found:
            yield from starmap(ResolvedText, found)
        run.log.emit_python_warnings()

    def _load(self) -> None:
        """Load the resolver in this process, unless that has been done. Holding it keeps it."""
        process = os.getpid()
        if process != _FIRST_PROCESS and (torch := sys.modules.get("torch")):
            # A fork has none of its parent's threads, and torch would wait for them for ever.
            torch.set_num_threads(1)
        if process not in self._loaded:
            resolvers = (s for s in without_votes([self._resolver]) if isinstance(s, Resolver))
            self._loaded[process] = list(map(keep_loaded, resolvers))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._resolver, self._settings)

    def __repr__(self) -> str:
        return f"<Model {self._resolver.name}>"


@lru_cache(maxsize=_KEPT_IN_WORKER)
def _unpickled(resolver: Resolver, settings: RunSettings) -> Model:
    return Model(resolver, settings)


def _source(number: int, text: object) -> Text:
    place = Place(f"<text {number}>")
    if not isinstance(text, str | None):
        raise InputError(f"expected a string, not {type(text).__name__}.", place)
    return Text(text or "", None, place)
