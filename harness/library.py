"""`compare` and `resolve`, for programs."""

import io
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing, nullcontext
from functools import partial
from itertools import chain, islice, starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from scorer import Document, InputError
from scorer.formats.lines import FilePath
from scorer.formats.reading import Documents
from scorer.problems import Log
from scorer.settings import Average, Heads, Match, Settings, Zeros

from .corpora.named import SAMPLE
from .corpora.several import corpora_named
from .corpora.sources import Source, chunks_of, read_sources, string_sources
from .evaluation.breakdowns import By, trait_of
from .evaluation.comparison import Comparison
from .evaluation.scored_run import ScoredRun
from .evaluation.summary import Tests
from .experiments.experiment import run_experiment
from .pipeline.run import Run
from .pipeline.settings import RunSettings
from .pipeline.writers import rendered
from .plugins.systems import Spec, resolver_named
from .report.notebook import Record, Records, record_and_draft
from .text.choice import pinned

if TYPE_CHECKING:
    from conllu import TokenList

_Part: TypeAlias = "os.PathLike[str] | Document | TokenList"


def compare(
    systems: Spec | Iterable[Spec] | Mapping[str, Spec],
    corpus: Documents | Iterable[FilePath] | Mapping[str, Documents] = SAMPLE,
    *,
    trees: FilePath | None = None,
    parser: FilePath | None = None,
    mentions: Literal["detected", "gold"] = "detected",
    match: Match | None = None,
    singletons: bool = False,
    zeros: Zeros = "dependent",
    heads: Heads = "auto",
    average: Average = "corpus",
    strict: bool = False,
    significance: bool = True,
    seed: int = 0,
    executor: Executor | None = None,
    cache: FilePath | None = None,
    keep_going: bool = False,
    baseline: str | None = None,
    pairs: bool = False,
    by: By | None = None,
    save: FilePath | None = None,
    repair: bool = False,
) -> Comparison:
    """What `harness compare` does. A system may also be a function, and a mapping labels them."""
    is_one = isinstance(systems, str | os.PathLike) or callable(systems)
    specs: Any = [systems] if is_one else systems
    if mentions not in ("detected", "gold"):
        raise InputError(f"mentions is {mentions!r}. Choose from detected, gold.")
    settings = RunSettings(
        Settings(match, singletons, zeros, heads, average, trait_of(by)),
        trees,
        None if parser is None else pinned(parser),
        mentions == "gold",
        strict,
        cache=cache and Path(cache).absolute(),
        keep_going=keep_going,
        repair=repair,
    )
    return run_experiment(
        specs,
        _corpora(corpus),
        settings,
        Tests(seed if significance else None, baseline, pairs),
        lambda key, own: nullcontext(ScoredRun(key, own, executor)),
        save,
    )


def _corpora(given: Any) -> Mapping[str, Documents]:
    if isinstance(given, Mapping):
        return given
    rest: Iterator[Any] = iter(
        [given] if isinstance(given, str | os.PathLike | Document) else given
    )
    first = list(islice(rest, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return corpora_named([*first, *rest])
    return {"corpus": chain(first, rest)}


def resolve(
    source: "str | _Part | Iterable[_Part]",
    resolver: Spec = "sieve",
    *,
    parser: FilePath | None = None,
    executor: Executor | None = None,
    cache: FilePath | None = None,
    keep_going: bool = False,
) -> Iterator[dict[str, Any]]:
    """Yield for each document what `harness resolve --format jsonl` writes as a line.

    `source` is one or several paths, documents or `conllu` token lists, or else a string. A string
    is the content itself: CoNLL-U or plain text. A notebook shows the result, or one record, as
    the text with its entities.
    """
    settings = RunSettings(
        parser=None if parser is None else pinned(parser),
        cache=cache and Path(cache).absolute(),
        keep_going=keep_going,
    )

    def records() -> Generator[Record, None, None]:
        run, named = Run(settings, executor), resolver_named(resolver)
        examine = partial(rendered, record_and_draft, named)
        with closing(run.over(_sources(source, run.log), [named], examine)) as found:
            yield from starmap(Record, found)
        run.log.pass_to_python()

    return Records(records())


def _sources(source: Any, log: Log) -> Iterable[Source | InputError]:
    if isinstance(source, str):
        return string_sources(source)
    is_one = isinstance(source, os.PathLike | Document) or hasattr(source, "serialize")
    rest = iter([source] if is_one else source)
    if (first := next(rest, None)) is None:
        return []
    parts = chain([first], rest)
    if isinstance(first, Document):
        return parts
    if not hasattr(first, "serialize"):
        return read_sources(parts, log)
    lines = chain.from_iterable(io.StringIO(sentence.serialize()) for sentence in parts)
    return chunks_of(lines, "<token lists>")
