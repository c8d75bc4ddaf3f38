"""The commands `compare` and `report`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from ..evaluation.breakdowns import trait_of
from ..pipeline.settings import RunSettings
from . import options
from .accounts import list_repairs, report_dry_run
from .lifecycle import corpora_of, noting_sample, sample_notes, show_scores, starting, warn

_Significance = Annotated[bool, Option(help="Give intervals and p-values.")]
_Baseline = Annotated[
    str | None, Option(metavar="LABEL", help="The reference system.  [default: the first]")
]


@options.for_evaluating
def compare(
    names: options.SystemsArgument,
    settings: RunSettings,
    corpora: options.CorporaOption = None,
    format: options.FormatOption = "table",
    metrics: options.MetricsOption = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="Only these columns, named as in CSV.")
    ] = None,
    digits: options.DigitsOption = 2,
    by: options.ByOption = None,
    significance: _Significance = True,
    baseline: _Baseline = None,
    pairs: Annotated[bool, Option("--pairs", help="Test every pair of systems.")] = False,
    seed: options.SeedOption = 0,
    save: Annotated[
        str | None, Option(metavar="RUN.json", help="Store the counts, to be a SYSTEM later.")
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
    from ..evaluation.summary import Tests
    from ..experiments.experiment import run_experiment
    from ..tables.citations import citations
    from ..tables.comparisons import comparison_sheet

    chosen, keys = options.metric_names(metrics), corpora_of(corpora)
    settings = replace(settings, scoring=replace(settings.scoring, by=trait_of(by)))
    tests = Tests(seed if significance else None, baseline, pairs)
    settings, save = replace(settings, dry_run=dry_run), None if dry_run else save
    with starting(settings) as start:
        comparison = run_experiment(names, keys, settings, tests, start.evaluating, save)
    if dry_run:
        report_dry_run(comparison.usage, format == "json")
        return
    for system in comparison.systems if settings.repair else ():
        list_repairs(system.name, system.repairs)
    sheet = comparison_sheet(comparison, chosen, with_pairs=pairs or format == "table")
    if columns:
        first, *rest = sheet.tables
        wanted = [name.strip() for name in columns.split(",")]
        sheet = replace(sheet, tables=[first.choosing(wanted), *rest])
    if format == "latex":
        is_tested = significance and bool(comparison.pairs)
        sheet = replace(sheet, citations=citations(chosen, keys.values(), is_tested))
    show_scores(comparison, noting_sample(sheet, corpora), format, by, chosen, digits)


@options.for_evaluating
def report(
    names: options.SystemsArgument,
    settings: RunSettings,
    corpora: options.CorporaOption = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    metrics: options.MetricsOption = None,
    significance: _Significance = True,
    baseline: _Baseline = None,
    seed: options.SeedOption = 0,
) -> None:
    """Write one HTML page with scores, errors and every document.

    It takes the systems and corpora that `compare` does.

    \b
    Example:
      harness report sieve arkref -o report.html
    """
    from scorer.files import replacing

    from ..evaluation.summary import Tests
    from ..report.findings import gather
    from ..report.page import render

    chosen, tests = options.metric_names(metrics), Tests(seed if significance else None, baseline)
    with replacing(output) as stream, starting(settings) as start:
        findings = gather(names, corpora_of(corpora), settings, tests, start.evaluating)
        stream.write(render(findings, chosen, sample_notes(corpora)).encode())
    warn(findings.comparisons[0].warnings)
