"""The command `probe`."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from scorer.problems import Log
from scorer.version import __version__

from ..pipeline.pipeline import total_usage
from ..pipeline.settings import RunSettings
from ..plugins.systems import systems_named
from ..probes.choice import probe_named
from ..probes.suite import ProbeContext
from ..tables.probes import probe_tables
from . import options
from .printing import report_dry_run, show
from .runs import open_runner


@options.with_run_settings
def probe(
    names: Annotated[
        list[str], Argument(metavar="SYSTEM", help="A resolver, or a file of answers.")
    ],
    suite: Annotated[
        str, Option(metavar="NAME|FILE", help="A probe from `harness list`, or a GAP-format file.")
    ],
    settings: RunSettings,
    format: options.FormatOption = "table",
    examples: Annotated[
        int, Option(min=0, metavar="N", help="How many failed items to show. JSON has all.")
    ] = 5,
    digits: options.DigitsOption = 2,
    seed: options.SeedOption = 0,
    parser: options.ParserOption = None,
    dry_run: options.DryRunOption = False,
) -> None:
    """Test how systems resolve ambiguous pronouns, and whether gender affects their answers.

    \b
    Example:
      harness probe sieve learned --suite gap-validation
    """

    settings = replace(settings, parser=parser, dry_run=dry_run)
    with open_runner(settings) as runner:
        systems, (test_set, citations) = systems_named(names), probe_named(suite)
        context = ProbeContext(
            lambda total: runner.open_run(total, settings),
            lambda key: runner.open_evaluator(key, settings),
            seed,
            Log(settings.strict),
        )
        results = [(system.name, test_set.evaluate(system, context)) for system in systems]
    if dry_run:
        report_dry_run(total_usage(runner.runs), format == "json")
        return
    signature = f"suite:{suite}|seed:{seed}|version:{__version__}"
    logs = context.log, *(run.log for run in runner.runs)
    warnings = list(dict.fromkeys(warning for log in logs for warning in log.warnings))
    records = [
        {"name": name, **result.data}
        | {"intervals": {figure.name: figure.interval for figure in result.figures}}
        | {"failures": [failure._asdict() for failure in result.failures]}
        for name, result in results
    ]
    tables = probe_tables(results, examples).with_digits(digits)
    tables = replace(tables, signature=signature, warnings=warnings, citations=citations)
    show(tables, format, {"systems": records})
