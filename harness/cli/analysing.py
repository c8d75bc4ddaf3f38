"""The commands `errors`, `mentions` and `ablate`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, TypeVar

from typer import Option

from scorer import InputError

from ..analysis import ablation
from ..analysis.errors import find_errors
from ..analysis.mentions import count_mentions
from ..evaluation.evaluator import Evaluator
from ..evaluation.experiment import settings_for
from ..evaluation.system_specs import RunnableSystem, parse_specs
from ..pipeline.settings import RunSettings
from ..plugins.systems import System, resolver_named, systems_named
from ..tables.ablation import ablation_tables
from ..tables.errors import errors_tables
from ..tables.mentions import mentions_tables
from ..tables.model import TableSet, stack_corpora
from . import options
from .printing import show
from .runs import named_corpora, open_runner, sample_notes

Analysis = TypeVar("Analysis")
_Examples = Annotated[int, Option(min=0, metavar="N", help="Show N examples of each kind.")]


@options.with_evaluation_settings
def errors(
    names: options.SystemsArgument,
    settings: RunSettings,
    corpora: options.CorporaOption = None,
    format: options.FormatOption = "table",
    examples: _Examples = 2,
) -> None:
    """Count a system's errors by type, with what each type costs.

    With two systems, also show what the second fixed and what it broke. A pattern with a star
    names several runs of one system.

    \b
    Examples:
      harness errors sieve --corpus gum-dev
      harness errors 'mine=runs/seed-*.conllu' --corpus gum-dev
    """

    if len(names) > 2:
        raise InputError("give one system, or two to see what the second changed.")
    # `_analyse` takes the corpora in this order.
    systems = _runs_by_corpus(names, list(named_corpora(corpora)))
    analyses = _analyse(corpora, settings, lambda run: find_errors(run, next(systems)))
    tables = _stack(analyses, corpora, lambda analysis: errors_tables(analysis, examples))
    records = (
        ({"corpus": corpus} if len(analyses) > 1 else {})
        | {"system": profile.system, **error.to_dict()}
        for corpus, analysis in analyses.items()
        for system in analysis.profiles
        for profile in system.runs or [system]
        for error in profile.errors
    )
    fields = {**tables.records(), "all_errors": list(records)} if format == "json" else None
    show(tables, format, fields)


def _runs_by_corpus(
    names: Sequence[str], corpora: Sequence[str]
) -> Iterator[list[tuple[str, list[System]]]]:
    """Yield, for each corpus, each system's name with its runs."""
    systems = []
    for system in parse_specs(names, corpora):
        if not isinstance(system, RunnableSystem):
            cause = f"{system.name} is a stored run, which has only counts."
            raise InputError(f"{cause} Give its predictions.")
        systems.append(system)
    for at in range(len(corpora)):
        yield [(system.name, [run[at] for run in system.systems]) for system in systems]


@options.with_evaluation_settings
def mentions(
    settings: RunSettings,
    name: options.SystemArgument = "sieve",
    corpora: options.CorporaOption = None,
    format: options.FormatOption = "table",
    examples: _Examples = 10,
) -> None:
    """Measure mention detection, by head and by exact span.

    The system `singletons` shows the mentions that the harness detects, before any resolver runs.

    \b
    Example:
      harness mentions --corpus gum-dev
    """

    settings = replace(settings, scoring=replace(settings.scoring, singletons=True))
    counts = _analyse(corpora, settings, lambda run: count_mentions(run, *systems_named([name])))
    show(_stack(counts, corpora, lambda counted: mentions_tables(*counted, examples)), format)


@options.with_evaluation_settings
def ablate(
    name: options.ResolverArgument,
    settings: RunSettings,
    corpora: options.CorporaOption = None,
    format: options.FormatOption = "table",
    metrics: options.MetricsOption = None,
) -> None:
    """Measure what each of a resolver's passes, rules and options contributes.

    \b
    Example:
      harness ablate sieve --corpus gum-dev --jobs 2
    """

    chosen = options.metric_names(metrics)
    results = _analyse(corpora, settings, lambda run: ablation.ablate(run, resolver_named(name)))
    show(_stack(results, corpora, lambda result: ablation_tables(result, chosen)), format)


def _analyse(
    corpora: Sequence[str] | None, settings: RunSettings, analyse: Callable[[Evaluator], Analysis]
) -> dict[str, Analysis]:
    """Run an analysis on each corpus, and return the results by the corpus's name."""
    analyses = {}
    with open_runner(settings) as runner:
        for name, corpus in named_corpora(corpora).items():
            with runner.open_evaluator(corpus, settings_for(name, settings)) as run:
                analyses[name] = analyse(run)
    return analyses


def _stack(
    analyses: Mapping[str, Analysis],
    corpora: Sequence[str] | None,
    tabulate: Callable[[Analysis], TableSet],
) -> TableSet:
    tables = stack_corpora({name: tabulate(analysis) for name, analysis in analyses.items()})
    return tables.with_notes(sample_notes(corpora))
