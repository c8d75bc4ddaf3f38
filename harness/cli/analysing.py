"""The commands `errors`, `mentions` and `ablate`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from scorer import InputError

from . import options
from .lifecycle import evaluating, noting_sample, show

if TYPE_CHECKING:
    from ..evaluation import Task

_Examples = Annotated[int, Option(min=0, metavar="N", help="How many of each kind to show.")]


@options.with_task
def errors(
    names: options.SystemsArgument,
    task: "Task",
    format: options.FormatOption = "table",
    examples: _Examples = 2,
    jobs: options.JobsOption = 1,
) -> None:
    """Count a system's errors by type, with what each type costs.

    With two systems, also show what the second fixed and what it broke.

    \b
    Example:
      harness errors sieve --corpus gum-dev
    """
    from ..analysis.errors import errors_sheet
    from ..systems import systems_named

    if names[2:]:
        raise InputError("give one system, or two to see what the second changed.")
    systems = systems_named(names)
    with evaluating(task, systems, jobs) as evaluation:
        sheet = errors_sheet(evaluation, systems, examples)
    show(noting_sample(sheet, task), format)


@options.with_task
def mentions(
    task: "Task",
    name: options.SystemArgument = "sieve",
    format: options.FormatOption = "table",
    examples: _Examples = 10,
    jobs: options.JobsOption = 1,
) -> None:
    """Measure mention detection, by head and by exact span.

    The system `singletons` shows what the harness detects, with no resolver's changes.

    \b
    Example:
      harness mentions --corpus gum-dev
    """
    from ..analysis.mentions import mentions_sheet
    from ..systems import systems_named

    (system,) = systems_named([name])
    task = replace(task, settings=replace(task.settings, singletons=True))
    with evaluating(task, [system], jobs) as evaluation:
        sheet = mentions_sheet(evaluation, system, examples)
    show(noting_sample(sheet, task), format)


@options.with_task
def ablate(
    name: options.ResolverArgument,
    task: "Task",
    format: options.FormatOption = "table",
    metrics: options.MetricsOption = None,
    jobs: options.JobsOption = 1,
) -> None:
    """Measure each of a resolver's passes, rules and options.

    \b
    Example:
      harness ablate sieve --corpus gum-dev --jobs 2
    """
    from ..analysis.ablation import ablation_sheet
    from ..systems import resolver_named

    chosen, resolver = options.metric_names(metrics), resolver_named(name)
    with evaluating(task, [resolver], jobs) as evaluation:
        sheet = ablation_sheet(evaluation, resolver, chosen)
    show(noting_sample(sheet, task), format)
