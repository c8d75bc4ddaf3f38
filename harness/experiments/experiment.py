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
from ..evaluation.evaluator import Evaluator
from ..evaluation.summary import RunResult, SignificanceConfig, SystemRuns, score_systems, summarise
from ..pipeline.run import usage_of
from ..pipeline.settings import RunSettings
from ..plugins.systems import Spec, System
from .system_specs import CORPUS, Contender, RunnableSystem, contenders_named

# Gives the run over one corpus.
EvaluatorFactory = Callable[[Documents, RunSettings], AbstractContextManager[Evaluator]]


def settings_for(corpus: str, settings: RunSettings) -> RunSettings:
    trees = settings.trees and os.fspath(settings.trees).replace(CORPUS, corpus)
    return replace(settings, trees=trees)


def run_experiment(
    specs: Iterable[Spec] | Mapping[str, Spec],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    tests: SignificanceConfig,
    opened: EvaluatorFactory,
    save: FilePath | None = None,
) -> Comparison:
    contenders = checked_systems(specs, corpora, tests)
    # Opened first, so that a path that cannot be written does not cost a long run.
    with stored_runs.opened_for_saving(save) if save else nullcontext() as stream:
        entries, runs = evaluate_all(contenders, corpora, settings, opened)
        comparison = summarise(entries, tests, warnings_of(runs.values()), list(corpora))
        if stream:
            stream.write(stored_runs.as_stored(entries, runs, comparison.signature))
    return replace(comparison, usage=usage_of(runs.values()))


def checked_systems(
    specs: Iterable[Spec] | Mapping[str, Spec], corpora: Collection[str], tests: SignificanceConfig
) -> list[Contender]:
    contenders = contenders_named(specs, list(corpora))
    if not contenders or not corpora:
        raise InputError(f"there are no {'corpora' if contenders else 'systems'} to compare.")
    tests.reference([one.name for one in contenders])
    return contenders


def evaluate_all(
    contenders: Sequence[Contender],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    opened: EvaluatorFactory,
    score: Callable[[Evaluator, Sequence[System]], list[RunResult]] = score_systems,
) -> tuple[list[SystemRuns], dict[str, Evaluator]]:
    # For each contender and corpus, a cell for each run.
    cells: list[list[list[RunResult]]] = [[] for _ in contenders]
    runs: dict[str, Evaluator] = {}
    for at, (name, corpus) in enumerate(corpora.items()):
        live = [
            own[at] for one in contenders if isinstance(one, RunnableSystem) for own in one.systems
        ]
        with opened(corpus, settings_for(name, settings)) as runs[name]:
            found = iter(score(runs[name], live))
        for one, own in zip(contenders, cells, strict=True):
            own.append(
                [next(found) for _ in one.systems]
                if isinstance(one, RunnableSystem)
                else one.cells(runs[name])
            )
    entries = [
        SystemRuns(one.name, list(zip(*own, strict=True)), one.run_names)
        for one, own in zip(contenders, cells, strict=True)
    ]
    return entries, runs


def warnings_of(runs: Collection[Evaluator]) -> tuple[str, ...]:
    warnings = list(dict.fromkeys(line for run in runs for line in run.log.warnings))
    if len({run.scoring.match or "exact" for run in runs}) > 1:
        warnings.append(
            "some corpora are matched by heads, and others, which have none, exactly. For a mean "
            "of like with like, use --match exact."
        )
    return tuple(warnings)


Opener, checked_contenders, run_all = EvaluatorFactory, checked_systems, evaluate_all  # TEMP-ALIAS
