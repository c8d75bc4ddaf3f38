"""The command `probe`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from scorer.problems import InputError, Log
from scorer.version import __version__

from ..corpora.named import SAMPLE
from ..pipeline.pipeline import total_usage
from ..pipeline.settings import RunSettings
from ..plugins.systems import System, systems_named
from ..probes import rewriting
from ..probes.books import CITATION, Books
from ..probes.choice import is_folder_of_novels, probe_named
from ..probes.suite import ProbeContext
from ..tables.books import book_records, book_tables
from ..tables.model import TableSet
from ..tables.probes import probe_tables
from ..tables.rewriting import rewriting_records, rewriting_tables
from . import options
from .printing import report_dry_run, show
from .runs import open_runner, sample_notes


@options.with_run_settings
def probe(
    names: Annotated[
        list[str], Argument(metavar="SYSTEM", help="A resolver, or a file of answers.")
    ],
    suite: Annotated[
        str,
        Option(
            metavar="NAME|PATH",
            help="A probe from `harness list`, rewriting, a GAP file, or a folder of novels.",
        ),
    ],
    settings: RunSettings,
    corpus: Annotated[
        str | None,
        Option(metavar="FILE|NAME", help="The annotated corpus for rewriting.  [default: sample]"),
    ] = None,
    format: options.FormatOption = "table",
    examples: Annotated[
        int, Option(min=0, metavar="N", help="How many failed items to show. JSON has all.")
    ] = 5,
    digits: options.DigitsOption = 2,
    seed: options.SeedOption = 0,
    parser: options.ParserOption = None,
    dry_run: options.DryRunOption = False,
) -> None:
    """Test how systems resolve ambiguous pronouns, follow novels' characters, or rewrite text.

    \b
    Examples:
      harness probe sieve learned --suite gap-validation
      harness probe learned predictions.jsonl --suite novels/
      harness probe learned --suite rewriting --corpus gum-dev
    """

    if corpus and suite != rewriting.NAME:
        raise InputError(f"--corpus is for --suite {rewriting.NAME}.")
    settings = replace(settings, parser=parser, dry_run=dry_run)
    with open_runner(settings) as runner:
        context = ProbeContext(
            lambda total: runner.open_run(total, settings),
            lambda key: runner.open_evaluator(key, settings),
            seed,
            Log(settings.strict),
        )
        systems = systems_named(names)
        if suite == rewriting.NAME:
            tables, records = _on_rewriting(systems, corpus or SAMPLE, context, examples)
        else:
            evaluate = _on_novels if is_folder_of_novels(suite) else _on_items
            tables, records = evaluate(systems, suite, context, examples)
    if dry_run:
        report_dry_run(total_usage(runner.runs), format == "json")
        return
    signature = f"suite:{suite}|{tables.signature or f'seed:{seed}'}|version:{__version__}"
    logs = context.log, *(run.log for run in runner.runs)
    warnings = list(dict.fromkeys(warning for log in logs for warning in log.warnings))
    tables = replace(tables.with_digits(digits), signature=signature, warnings=warnings)
    show(tables, format, {"systems": records})


def _on_items(
    systems: Sequence[System], suite: str, context: ProbeContext, examples: int
) -> tuple[TableSet, list[dict[str, Any]]]:
    test_set, citations = probe_named(suite)
    results = [(system.name, test_set.evaluate(system, context)) for system in systems]
    records = [
        {"name": name, **result.data}
        | {"intervals": {figure.name: figure.interval for figure in result.figures}}
        | {"failures": [failure._asdict() for failure in result.failures]}
        for name, result in results
    ]
    return replace(probe_tables(results, examples), citations=citations), records


def _on_rewriting(
    systems: Sequence[System], corpus: str, context: ProbeContext, examples: int
) -> tuple[TableSet, list[dict[str, Any]]]:
    results, inputs = [], dict[str, str]()
    for system in systems:
        with context.open_evaluator(corpus) as run:
            results.append((system.name, rewriting.score_rewriting(run, system)))
        inputs |= run.inputs
    signature = "|".join(f"{name}:{value}" for name, value in inputs.items())
    tables = rewriting_tables(results, examples).with_notes(sample_notes([corpus]))
    return replace(tables, signature=signature), rewriting_records(results)


def _on_novels(
    systems: Sequence[System], suite: str, context: ProbeContext, examples: int
) -> tuple[TableSet, list[dict[str, Any]]]:
    books = Books(Path(suite))
    results = [(system.name, books.evaluate(system, context)) for system in systems]
    return replace(book_tables(results, examples), citations=[CITATION]), book_records(results)
