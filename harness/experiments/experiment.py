"""Every run of every system on every corpus, with one pass over each key."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.formats.reading import Documents

from ..evaluation import stored_runs
from ..evaluation.comparison import Comparison
from ..evaluation.scored_run import ScoredRun
from ..evaluation.summary import Cell, Entry, Tests, run_systems, summarise
from ..pipeline.run import usage_of
from ..pipeline.settings import RunSettings
from ..plugins.systems import Spec, System
from .contenders import CORPUS, Contender, Live, contenders_named

# Gives the run over one corpus.
Opener = Callable[[Documents, RunSettings], AbstractContextManager[ScoredRun]]


def settings_for(corpus: str, settings: RunSettings) -> RunSettings:
    trees = settings.trees and os.fspath(settings.trees).replace(CORPUS, corpus)
    return replace(settings, trees=trees)


def run_experiment(
    specs: Iterable[Spec] | Mapping[str, Spec],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    tests: Tests,
    opened: Opener,
    save: FilePath | None = None,
) -> Comparison:
    contenders = checked_contenders(specs, corpora, tests)
    # Opened first, so that a path that cannot be written does not cost a long run.
    with stored_runs.opened_for_saving(save) if save else nullcontext() as stream:
        entries, runs = run_all(contenders, corpora, settings, opened)
        comparison = summarise(entries, tests, warnings_of(runs.values()), list(corpora))
        if stream:
            stream.write(stored_runs.as_stored(entries, runs, comparison.signature))
    return replace(comparison, usage=usage_of(runs.values()))


def checked_contenders(
    specs: Iterable[Spec] | Mapping[str, Spec], corpora: Collection[str], tests: Tests
) -> list[Contender]:
    contenders = contenders_named(specs, list(corpora))
    if not contenders or not corpora:
        raise InputError(f"there are no {'corpora' if contenders else 'systems'} to compare.")
    tests.reference([one.name for one in contenders])
    return contenders


def run_all(
    contenders: Sequence[Contender],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    opened: Opener,
    score: Callable[[ScoredRun, Sequence[System]], list[Cell]] = run_systems,
) -> tuple[list[Entry], dict[str, ScoredRun]]:
    # For each contender and corpus, a cell for each run.
    cells: list[list[list[Cell]]] = [[] for _ in contenders]
    runs: dict[str, ScoredRun] = {}
    for at, (name, corpus) in enumerate(corpora.items()):
        live = [own[at] for one in contenders if isinstance(one, Live) for own in one.systems]
        with opened(corpus, settings_for(name, settings)) as runs[name]:
            found = iter(score(runs[name], live))
        for one, own in zip(contenders, cells, strict=True):
            own.append(
                [next(found) for _ in one.systems]
                if isinstance(one, Live)
                else one.cells(runs[name])
            )
    entries = [
        Entry(one.name, list(zip(*own, strict=True)), one.run_names)
        for one, own in zip(contenders, cells, strict=True)
    ]
    return entries, runs


def warnings_of(runs: Collection[ScoredRun]) -> tuple[str, ...]:
    warnings = list(dict.fromkeys(line for run in runs for line in run.log.warnings))
    if len({run.scoring.match or "exact" for run in runs}) > 1:
        warnings.append(
            "some corpora are matched by heads, and others, which have none, exactly. For a mean "
            "of like with like, use --match exact."
        )
    return tuple(warnings)
