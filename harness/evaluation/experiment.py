"""Score every run of every system on every corpus, with one pass over each key."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.formats.reading import Documents
from scorer.guard import protecting_inputs
from scorer.macro_average import matching_warnings

from ..pipeline.pipeline import total_usage
from ..pipeline.settings import RunSettings
from ..plugins.systems import Spec, System
from . import stored_runs
from .comparison import Comparison
from .evaluator import Evaluator
from .summary import RunResult, SignificanceConfig, SystemRuns, score_systems, summarise
from .system_specs import CORPUS_PLACEHOLDER, ComparedSystem, RunnableSystem, parse_specs

# Opens the evaluator for one corpus.
EvaluatorFactory = Callable[[Documents, RunSettings], AbstractContextManager[Evaluator]]


def settings_for(corpus: str, settings: RunSettings) -> RunSettings:
    """Put a corpus's name into the path of the tree file."""
    trees = settings.trees and os.fspath(settings.trees).replace(CORPUS_PLACEHOLDER, corpus)
    return replace(settings, trees=trees)


@protecting_inputs()
def run_experiment(
    specs: Iterable[Spec] | Mapping[str, Spec],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    config: SignificanceConfig,
    open_evaluator: EvaluatorFactory,
    save: FilePath | None = None,
) -> Comparison:
    """Compare the systems that `specs` name, and store their counts if `save` is a path."""
    systems = checked_systems(specs, corpora, config)
    # The file is opened first, so that a path that cannot be written does not waste a long run.
    with stored_runs.open_for_saving(save) if save else nullcontext() as stream:
        results, evaluators = evaluate_all(systems, corpora, settings, open_evaluator)
        comparison = summarise(results, config, warnings_of(evaluators.values()), list(corpora))
        if stream:
            stream.write(stored_runs.serialise(results, evaluators, comparison.signature))
    return replace(comparison, usage=total_usage(evaluators.values()))


def checked_systems(
    specs: Iterable[Spec] | Mapping[str, Spec], corpora: Collection[str], config: SignificanceConfig
) -> list[ComparedSystem]:
    """Return the systems that `specs` name, and check before any runs that they can be compared."""
    systems = parse_specs(specs, list(corpora))
    if not systems or not corpora:
        raise InputError(f"there are no {'corpora' if systems else 'systems'} to compare.")
    config.reference([system.name for system in systems])
    return systems


def evaluate_all(
    systems: Sequence[ComparedSystem],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    open_evaluator: EvaluatorFactory,
    score: Callable[[Evaluator, Sequence[System]], list[RunResult]] = score_systems,
) -> tuple[list[SystemRuns], dict[str, Evaluator]]:
    """Return each system's results, and the evaluator that read each corpus."""
    # By system, then by corpus, then by run.
    results: list[list[list[RunResult]]] = [[] for _ in systems]
    evaluators: dict[str, Evaluator] = {}
    runs = [run for s in systems if isinstance(s, RunnableSystem) for run in s.systems]
    for index, (name, corpus) in enumerate(corpora.items()):
        with open_evaluator(corpus, settings_for(name, settings)) as evaluators[name]:
            scored = iter(score(evaluators[name], [run[index] for run in runs]))
        for system, by_corpus in zip(systems, results, strict=True):
            if isinstance(system, RunnableSystem):
                by_corpus.append([next(scored) for _ in system.systems])
            else:
                by_corpus.append(system.results(name, evaluators[name]))
    return [
        SystemRuns(system.name, list(zip(*by_corpus, strict=True)), system.run_names)
        for system, by_corpus in zip(systems, results, strict=True)
    ], evaluators


def warnings_of(evaluators: Collection[Evaluator]) -> tuple[str, ...]:
    """Return the distinct warnings of all corpora."""
    warnings = dict.fromkeys(line for evaluator in evaluators for line in evaluator.log.warnings)
    return *warnings, *matching_warnings(evaluator.scoring for evaluator in evaluators)
