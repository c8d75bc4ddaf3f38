"""The commands `compare` and `report`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..tables.scores import comparison_sheet
from . import options
from .lifecycle import evaluating, noting_sample, show_scores, warn

if TYPE_CHECKING:
    from ..evaluation import Task

_Significance = Annotated[bool, Option(help="Give intervals and p-values.")]


@options.with_task
def compare(
    names: options.SystemsArgument,
    task: "Task",
    format: options.FormatOption = "table",
    metrics: options.MetricsOption = None,
    by: options.ByOption = None,
    significance: _Significance = True,
    seed: options.SeedOption = 0,
    jobs: options.JobsOption = 1,
) -> None:
    """Score several systems on one corpus, and test their differences.

    \b
    Example:
      harness compare sieve recency out.conllu --corpus gum-dev
    """
    from ..comparison import run_comparison
    from ..systems import systems_named

    chosen, systems = options.metric_names(metrics), systems_named(names)
    with evaluating(task, systems, jobs) as evaluation:
        comparison = run_comparison(evaluation, systems, seed if significance else None)
    sheet = noting_sample(comparison_sheet(comparison, chosen), task)
    show_scores(comparison, sheet, format, by, chosen)


@options.with_task
def report(
    names: options.SystemsArgument,
    task: "Task",
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    metrics: options.MetricsOption = None,
    significance: _Significance = True,
    seed: options.SeedOption = 0,
    jobs: options.JobsOption = 1,
) -> None:
    """Write one HTML page with scores, errors and every document.

    \b
    Example:
      harness report sieve arkref -o report.html
    """
    from ..files import replacing
    from ..report.findings import gather
    from ..report.page import render
    from ..systems import systems_named

    chosen, systems = options.metric_names(metrics), systems_named(names)
    with replacing(output) as stream, evaluating(task, systems, jobs) as evaluation:
        findings = gather(evaluation, systems, seed if significance else None)
        sheet = noting_sample(comparison_sheet(findings.comparison, chosen), task)
        stream.write(render(findings, sheet.repeatable()).encode())
    warn(sheet.warnings)
