"""The functions `compare` and `resolve`, which do in Python what those commands do."""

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
from scorer.settings import Across, Average, Heads, Match, Settings, Zeros

from .corpora.named import SAMPLE
from .corpora.several import corpora_named
from .corpora.sources import Source, chunks_of, read_sources, string_sources
from .evaluation.breakdowns import By, trait_of
from .evaluation.comparison import Comparison
from .evaluation.evaluator import Evaluator
from .evaluation.experiment import run_experiment
from .evaluation.summary import SignificanceConfig
from .pipeline.pipeline import Run
from .pipeline.settings import RunSettings
from .plugins.systems import Spec, resolver_named
from .report.notebook import Record, Records, record_and_draft
from .text.choice import pinned
from .writers import render_output

if TYPE_CHECKING:
    from conllu import TokenList

_Input: TypeAlias = "os.PathLike[str] | Document | TokenList"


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
    split_antecedents: bool = False,
    deixis: bool = False,
    across_documents: Across | None = None,
) -> Comparison:
    """Run systems on annotated corpora, score them, and test their differences.

    Args:
        systems: One or several systems, or a mapping from labels to systems. A system is a
            resolver's name, a function, a path of predictions, a pattern of runs or a stored run.
        corpus: The key: a corpus's name, a path or documents. Several corpora are given as a list
            of names and paths, or as a mapping from labels.
        trees: A CoNLL-U file whose trees the resolvers see in place of the key's.
        parser: The parser whose trees the resolvers see in place of the key's.
        mentions: "gold" gives the resolvers the key's mentions. "detected" does not.
        match: "head", "partial" or "exact", as in `scorer.score`.
        singletons: Whether entities with one mention are scored.
        zeros: "dependent" or "linear", as in `scorer.score`.
        heads: "auto", "declared" or "tree", as in `scorer.score`.
        average: "corpus" or "documents", as in `scorer.score`.
        strict: Whether a warning is an error.
        significance: Whether to compute intervals and p-values.
        seed: The seed for resampling.
        executor: Processes the documents in parallel.
        cache: A folder that keeps the resolvers' output for later calls.
        keep_going: Whether a document on which a system fails is scored as empty, not an error.
        baseline: The system that the others are tested against. By default, the first.
        pairs: Whether every pair of systems is tested.
        by: The breakdown that `harness.breakdown` will be asked for.
        save: A `.json` path at which to store the counts, for use as a system later.
        repair: Whether a language model's answers are first aligned to the key's words.
        split_antecedents: Whether the members of groups are scored too, as in `scorer.score`.
        deixis: Whether discourse deixis is scored in place of the other entities.
        across_documents: "all" or "topic", as in `scorer.score`. Resolvers still get one document
            at a time.

    Returns:
        Each system's figures, with the tests, a signature and any warnings.

    Raises:
        InputError: An option, a corpus or a system is faulty.
    """
    is_single = isinstance(systems, str | os.PathLike) or callable(systems)
    specs: Any = [systems] if is_single else systems
    if mentions not in ("detected", "gold"):
        raise InputError(f"mentions is {mentions!r}. Choose from detected, gold.")
    scoring = Settings(match, singletons, zeros, heads, average, trait_of(by))
    settings = RunSettings(
        scoring.extended(split_antecedents, deixis, across_documents),
        trees,
        None if parser is None else pinned(parser),
        mentions == "gold",
        strict,
        cache=cache and Path(cache).absolute(),
        keep_going=keep_going,
        repair=repair,
    )
    config = SignificanceConfig(seed if significance else None, baseline, pairs)

    def open_evaluator(key: Documents, settings: RunSettings) -> nullcontext[Evaluator]:
        return nullcontext(Evaluator(key, settings, executor))

    corpora = _corpora(corpus, whole_folders=bool(across_documents))
    return run_experiment(specs, corpora, settings, config, open_evaluator, save)


def _corpora(given: Any, whole_folders: bool) -> Mapping[str, Documents]:
    """Return the corpora by name. Paths are a corpus each, and documents together are one."""
    if isinstance(given, Mapping):
        return given
    is_single = isinstance(given, str | os.PathLike | Document)
    rest: Iterator[Any] = iter([given] if is_single else given)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return corpora_named([*first, *rest], whole_folders)
    return {"corpus": chain(first, rest)}


def resolve(
    source: "str | _Input | Iterable[_Input]",
    resolver: Spec = "sieve",
    *,
    parser: FilePath | None = None,
    executor: Executor | None = None,
    cache: FilePath | None = None,
    keep_going: bool = False,
) -> Iterator[dict[str, Any]]:
    """Find the entities of texts.

    Args:
        source: One or several `Path`s, documents or `conllu` token lists, or else a string. A
            string is the content itself, as CoNLL-U or plain text, and never a path.
        resolver: A resolver's name, with any options, or a function.
        parser: The parser that gives the text its trees.
        executor: Processes the documents in parallel.
        cache: A folder that keeps the resolver's output for later calls.
        keep_going: Whether to go on, with a warning, after a document fails.

    Returns:
        A lazy iterator of one record for each document, as `harness resolve --format jsonl` writes
        them. A notebook shows it, or one record, as the text with its entities.

    Raises:
        InputError: The input or the resolver is faulty.
    """
    settings = RunSettings(
        parser=None if parser is None else pinned(parser),
        cache=cache and Path(cache).absolute(),
        keep_going=keep_going,
    )

    def records() -> Generator[Record, None, None]:
        run, named = Run(settings, executor), resolver_named(resolver)
        examine = partial(render_output, record_and_draft, named)
        with closing(run.over(_sources(source, run.log), [named], examine)) as found:
            yield from starmap(Record, found)
        run.log.emit_python_warnings()

    return Records(records())


def _sources(source: Any, log: Log) -> Iterable[Source | InputError]:
    """Read what `resolve` takes. A `conllu` token list is known by its method `serialize`."""
    if isinstance(source, str):
        return string_sources(source)
    is_single = isinstance(source, os.PathLike | Document) or hasattr(source, "serialize")
    rest = iter([source] if is_single else source)
    if (first := next(rest, None)) is None:
        return []
    parts = chain([first], rest)
    if isinstance(first, Document):
        return parts
    if not hasattr(first, "serialize"):
        return read_sources(parts, log)
    lines = chain.from_iterable(io.StringIO(sentence.serialize()) for sentence in parts)
    return chunks_of(lines, "<token lists>")
