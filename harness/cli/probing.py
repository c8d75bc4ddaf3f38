"""The command `probe`."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from scorer.problems import Log
from scorer.result import JSON_VERSION
from scorer.version import __version__

from ..pipeline.settings import RunSettings
from . import options
from .accounts import report_dry_run
from .lifecycle import show, starting


def probe(
    names: Annotated[
        list[str], Argument(metavar="SYSTEM", help="A resolver, or a file of answers.")
    ],
    suite: Annotated[
        str, Option(metavar="NAME|FILE", help="See `harness list`; or a file in GAP's format.")
    ],
    format: options.FormatOption = "table",
    examples: Annotated[
        int, Option(min=0, metavar="N", help="How many failed items to show. JSON has all.")
    ] = 5,
    digits: options.DigitsOption = 2,
    seed: options.SeedOption = 0,
    parser: options.ParserOption = None,
    strict: options.StrictOption = False,
    cache: options.CacheOption = None,
    keep_going: options.KeepGoingOption = False,
    jobs: options.JobsOption = 1,
    dry_run: options.DryRunOption = False,
) -> None:
    """Test how systems resolve ambiguous pronouns, and whether gender sways them.

    \b
    Example:
      harness probe sieve learned --suite gap-validation
    """
    from ..pipeline.run import usage_of
    from ..plugins.systems import systems_named
    from ..probes.choice import suite_named
    from ..probes.suite import Bench
    from ..tables.probes import probe_sheet

    settings = RunSettings(
        parser=parser, strict=strict, cache=cache, keep_going=keep_going, jobs=jobs, dry_run=dry_run
    )
    with starting(settings) as start:
        systems, (chosen, cited) = systems_named(names), suite_named(suite)
        bench = Bench(
            lambda total: start.running(total, settings),
            lambda key: start.evaluating(key, settings),
            seed,
            Log(strict),
            [],
        )
        outcomes = [(system.name, chosen.try_out(system, bench)) for system in systems]
    if dry_run:
        report_dry_run(usage_of(start.runs), format == "json")
        return
    signature = f"suite:{suite}|seed:{seed}|version:{__version__}"
    warnings = list(dict.fromkeys([*bench.log.warnings, *bench.warnings]))
    records = [
        {"name": name, **outcome.data}
        | {"intervals": {figure.name: figure.interval for figure in outcome.figures}}
        | {"failures": [failure._asdict() for failure in outcome.failures]}
        for name, outcome in outcomes
    ]
    sheet = probe_sheet(outcomes, examples).with_digits(digits)
    sheet = replace(sheet, signature=signature, warnings=warnings, citations=cited)
    head = {"version": JSON_VERSION, "signature": signature, "warnings": warnings}
    show(sheet, format, head | {"systems": records})
