"""Prints a command's results to stdout, and its warnings, usage and progress to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias

from scorer.formats.lines import FilePath
from scorer.problems import printable
from scorer.result import JSON_VERSION, Result

from ..corpora.sources import count_documents
from ..evaluation.breakdowns import By, breakdown
from ..evaluation.comparison import Comparison
from ..tables.export import RENDERERS
from ..tables.model import TableSet
from ..tables.scores import breakdown_table
from .options import Format

# For each resolver's name, a count of each unit, such as requests or input tokens.
Usage: TypeAlias = Mapping[str, Mapping[str, int]]


@contextmanager
def progress_bar(
    inputs: Sequence[FilePath] | int, texts: bool = False
) -> Iterator[Callable[[], object]]:
    """Yield a function to call after each document. It moves a bar if stderr is a terminal.

    Args:
        inputs: The files whose documents are counted, or the number of documents.
        texts: Whether the files may be plain text.
    """
    if not (inputs and sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    # Imported here, since it would add an eighth to the start-up of `harness score`.
    from .progress import bars

    with bars(inputs if isinstance(inputs, int) else count_documents(inputs, texts)) as advance:
        yield advance


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def report_repairs(system: str, repairs: Iterable[Mapping[str, Any]]) -> None:
    """List the changes that `--repair` made to a system's answers."""
    for repair in repairs:
        place = f"{system}, document '{repair['document']}', word {repair['word'] + 1}"
        line = f"repaired: {place}: {repair['kind']}: {repair['detail']}"
        print(printable(line), file=sys.stderr)


def _usage_lines(usage: Usage) -> Iterator[str]:
    for name, counts in usage.items():
        yield printable(f"{name}: " + ", ".join(f"{unit} {n:,}" for unit, n in counts.items()))


def report_usage(usage: Usage) -> None:
    for line in _usage_lines(usage):
        print(f"used by {line}", file=sys.stderr)


def report_dry_run(usage: Usage, as_json: bool) -> None:
    if as_json:
        print_json({"dry_run": usage})
    else:
        for line in _usage_lines(usage):
            print(f"to be sent for {line}")
        print("Nothing was sent." if usage else "No system here sends requests.")


def print_json(fields: Mapping[str, Any]) -> None:
    """Print a JSON object that starts with the version of its format."""
    print(json.dumps({"version": JSON_VERSION, **fields}, indent=2))


def show(tables: TableSet, format: Format, fields: Mapping[str, Any] | None = None) -> None:
    """Print a command's warnings and its result.

    Args:
        tables: The result.
        format: The value of `--format`.
        fields: What JSON holds besides the signature and warnings. By default, the tables' rows.
    """
    warn(tables.warnings)
    if format == "table":
        # Imported here, since rich would add an eighth to the start-up of `score --format json`.
        from ..tables import terminal

        terminal.show(tables)
    elif format == "json":
        signature = {"signature": tables.signature} if tables.signature else {}
        print_json({**signature, "warnings": tables.warnings, **(fields or tables.records())})
    else:
        sys.stdout.buffer.write(RENDERERS[format](tables.without_times()).encode())


def show_scores(
    scores: Result | Comparison,
    tables: TableSet,
    format: Format,
    by: By | None,
    metrics: Sequence[str],
    digits: int,
) -> None:
    """Print the result of `score` or `compare`, with the breakdown that `--by` asks for."""
    fields = scores.to_dict()
    if by:
        frame = breakdown(scores, by)
        fields["breakdown"] = frame.to_dicts()
        systems = [] if isinstance(scores, Result) else scores.systems
        reference = [system.difference for system in systems].index(None) if systems else 0
        table = breakdown_table(frame, by, metrics, len(systems), reference)
        # CSV holds only the breakdown, so that a spreadsheet gets a single table.
        tables = replace(tables, tables=[table] if format == "csv" else [*tables.tables, table])
    show(tables.with_digits(digits), format, fields)
