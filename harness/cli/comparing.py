"""The commands `compare` and `report`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from scorer.files import atomic_write

from ..evaluation.breakdowns import trait_of
from ..evaluation.experiment import run_experiment
from ..evaluation.summary import SignificanceConfig
from ..pipeline.settings import RunSettings
from ..report.findings import gather
from ..report.page import render
from ..tables.citations import citations
from ..tables.comparisons import comparison_tables
from . import options
from .printing import report_dry_run, report_repairs, show_scores, warn
from .runs import named_corpora, open_runner, sample_notes

_Significance = Annotated[bool, Option(help="Compute confidence intervals and p-values.")]
_Baseline = Annotated[
    str | None, Option(metavar="LABEL", help="The reference system.  [default: the first]")
]


@options.with_extensions
@options.with_evaluation_settings
def compare(
    names: options.SystemsArgument,
    settings: RunSettings,
    extensions: options.Extensions,
    corpora: options.CorporaOption = None,
    format: options.FormatOption = "table",
    metrics: options.MetricsOption = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="Show only these columns, by their CSV names.")
    ] = None,
    digits: options.DigitsOption = 2,
    by: options.ByOption = None,
    significance: _Significance = True,
    baseline: _Baseline = None,
    pairs: Annotated[bool, Option("--pairs", help="Test every pair of systems.")] = False,
    seed: options.SeedOption = 0,
    save: Annotated[
        str | None, Option(metavar="RUN.json", help="Store the run, to give as a SYSTEM later.")
    ] = None,
    dry_run: options.DryRunOption = False,
) -> None:
    """Score several systems on one corpus or several, and test their differences.

    A SYSTEM may also be a stored run, or LABEL=PATTERN, where {corpus} is a corpus's name and
    each match of * is one run.

    \b
    Examples:
      harness compare sieve recency out.conllu --corpus gum-dev
      harness compare sieve 'mine=runs/seed-*/{corpus}.conllu' --corpus keys --format latex
    """

    scoring = replace(settings.scoring, by=trait_of(by)).extended(*extensions)
    chosen, settings = options.metric_names(metrics), replace(settings, scoring=scoring)
    keys = named_corpora(corpora, whole_folders=bool(scoring.across_documents))
    tests = SignificanceConfig(seed if significance else None, baseline, pairs)
    settings, save = replace(settings, dry_run=dry_run), None if dry_run else save
    with open_runner(settings) as runner:
        comparison = run_experiment(names, keys, settings, tests, runner.open_evaluator, save)
    if dry_run:
        report_dry_run(comparison.usage, format == "json")
        return
    for system in comparison.systems if settings.repair else ():
        report_repairs(system.name, system.repairs)
    tables = comparison_tables(comparison, chosen, with_pairs=pairs or format == "table")
    if columns:
        first, *rest = tables.tables
        wanted = [name.strip() for name in columns.split(",")]
        tables = replace(tables, tables=[first.select_columns(wanted), *rest])
    if format == "latex":
        is_tested = any(pair.p_value is not None for pair in comparison.pairs)
        tables = replace(tables, citations=citations(chosen, keys.values(), is_tested, scoring))
    show_scores(comparison, tables.with_notes(sample_notes(corpora)), format, by, chosen, digits)


@options.with_evaluation_settings
def report(
    names: options.SystemsArgument,
    settings: RunSettings,
    corpora: options.CorporaOption = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="FILE", help="Write the page here.  [default: stdout]"),
    ] = None,
    metrics: options.MetricsOption = None,
    significance: _Significance = True,
    baseline: _Baseline = None,
    seed: options.SeedOption = 0,
) -> None:
    """Write one HTML page with scores, errors and every document.

    Systems and corpora are given as for `compare`.

    \b
    Example:
      harness report sieve arkref -o report.html
    """

    chosen, tests = (
        options.metric_names(metrics),
        SignificanceConfig(seed if significance else None, baseline),
    )
    with atomic_write(output) as stream, open_runner(settings) as runner:
        findings = gather(names, named_corpora(corpora), settings, tests, runner.open_evaluator)
        stream.write(render(findings, chosen, sample_notes(corpora)).encode())
    warn(findings.comparisons[0].warnings)
