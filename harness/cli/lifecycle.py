"""What every command shares: how it ends, shows progress and prints its result."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from scorer.exits import run
from scorer.formats.lines import FilePath
from scorer.formats.reading import Documents
from scorer.result import JSON_VERSION, Result

from ..evaluation.breakdowns import By, breakdown
from ..pipeline.settings import RunSettings
from ..tables.model import Sheet
from ..tables.scores import breakdown_table
from .accounts import report_usage
from .options import Format

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..evaluation.comparison import Comparison
    from ..evaluation.scored_run import ScoredRun
    from ..pipeline.run import Run

R = TypeVar("R")
_SAMPLE_NOTE = (
    "The bundled sample is a small, model-labelled demonstration. For figures that mean "
    "something, add --corpus gum-dev or --corpus FILE."
)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Handle a command's end before typer does, which has other ideas of a closed pipe."""

    @wraps(command)
    def start(**arguments: object) -> None:
        run(partial(_with_own_stdout, partial(command, **arguments)))

    return start


def _with_own_stdout(command: Callable[[], None]) -> None:
    """Results get a descriptor of their own, so that number 1 can be led to stderr."""
    stdout = sys.stdout
    sys.stdout = io.TextIOWrapper(os.fdopen(os.dup(1), "wb"), stdout.encoding, stdout.errors)
    command()
    sys.stdout.flush()
    # For what a resolver prints as the interpreter exits.
    sys.stdout = stdout


@contextmanager
def aside() -> Iterator[None]:
    """Whatever a resolver, its C libraries or its subprocesses print goes to stderr."""
    if sys.stderr:
        # Never led back, since a library may hold its output until the process exits.
        os.dup2(2, 1)
    with redirect_stdout(sys.stderr):
        yield


@contextmanager
def counting(
    inputs: Sequence[FilePath] | int, texts: bool = False
) -> Iterator[Callable[[], object]]:
    """Yield what to call after each document, to show progress on a terminal.

    `inputs` are the files, or the number of documents.
    """
    if not (inputs and sys.stderr and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich import progress as bars
    from rich.console import Console

    from ..corpora.sources import count_documents

    total = inputs if isinstance(inputs, int) else count_documents(inputs, texts)
    columns: list[bars.ProgressColumn | str] = [bars.BarColumn(), bars.MofNCompleteColumn()]
    columns.append("documents")
    columns += [bars.TimeRemainingColumn(), "left"] if total else [bars.TimeElapsedColumn()]
    # No refreshing thread, since worker processes may be forked from this one.
    with bars.Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        speed_estimate_period=3600,
    ) as progress:
        yield partial(progress.update, progress.add_task("", total=total), advance=1, refresh=True)


class Starter:
    """Starts a command's runs, which share its workers."""

    def __init__(self, executor: "Executor | None") -> None:
        self._executor = executor
        self.runs: list[Run] = []

    @contextmanager
    def running(self, inputs: Sequence[FilePath] | int, settings: RunSettings) -> "Iterator[Run]":
        """`inputs` are only counted. Without any, no progress is shown."""
        from ..pipeline.run import Run

        with counting(inputs, texts=True) as progress:
            self.runs.append(run := Run(settings, self._executor, progress))
            yield run

    @contextmanager
    def evaluating(self, corpus: Documents, settings: RunSettings) -> "Iterator[ScoredRun]":
        from ..corpora.named import locate
        from ..evaluation.scored_run import ScoredRun

        with counting(
            [locate(corpus)] if isinstance(corpus, str | os.PathLike) else []
        ) as progress:
            self.runs.append(run := ScoredRun(corpus, settings, self._executor, progress))
            yield run


@contextmanager
def starting(settings: RunSettings) -> Iterator[Starter]:
    from ..pipeline.executors import processes
    from ..pipeline.run import usage_of

    with aside(), processes(settings.jobs) as executor:
        starter = Starter(executor)
        try:
            yield starter
        finally:
            report_usage({} if settings.dry_run else usage_of(starter.runs))


@contextmanager
def running(inputs: Sequence[FilePath] | int, settings: RunSettings) -> "Iterator[Run]":
    with starting(settings) as start, start.running(inputs, settings) as run:
        yield run


@contextmanager
def evaluating(corpus: Documents, settings: RunSettings) -> "Iterator[ScoredRun]":
    with starting(settings) as start, start.evaluating(corpus, settings) as run:
        yield run


def corpora_of(given: Sequence[str] | None) -> dict[str, FilePath]:
    from ..corpora.named import SAMPLE
    from ..corpora.several import corpora_named

    return corpora_named(given or [SAMPLE])


def each_corpus(
    given: Sequence[str] | None, settings: RunSettings, analyse: "Callable[[ScoredRun], R]"
) -> dict[str, R]:
    from ..experiments.experiment import settings_for

    found = {}
    with starting(settings) as start:
        for name, corpus in corpora_of(given).items():
            with start.evaluating(corpus, settings_for(name, settings)) as scored_run:
                found[name] = analyse(scored_run)
    return found


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def sample_notes(corpora: Sequence[str] | None) -> list[str]:
    from ..corpora.named import SAMPLE

    return [_SAMPLE_NOTE] * (SAMPLE in (corpora or [SAMPLE]))


def noting_sample(sheet: Sheet, corpora: Sequence[str] | None) -> Sheet:
    return replace(sheet, notes=[*sheet.notes, *sample_notes(corpora)])


def show_scores(
    scored: "Result | Comparison",
    sheet: Sheet,
    format: Format,
    by: By | None,
    chosen: Sequence[str],
    digits: int,
) -> None:
    data = scored.to_dict()
    if by:
        frame = breakdown(scored, by)
        data["breakdown"] = frame.to_dicts()
        gaps = [] if isinstance(scored, Result) else [one.difference for one in scored.systems]
        table = breakdown_table(frame, by, chosen, len(gaps), gaps.index(None) if gaps else 0)
        # A spreadsheet wants the breakdown alone.
        sheet = replace(sheet, tables=[table] if format == "csv" else [*sheet.tables, table])
    show(sheet.with_digits(digits), format, data)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def show(
    sheet: Sheet, format: Format, data: dict[str, Any] | None = None, more: Mapping[str, Any] = {}
) -> None:
    """The JSON is `data`, or else the tables' rows and `more`."""
    warn(sheet.warnings)
    if format == "table":
        from ..tables import terminal

        terminal.show(sheet)
    elif format == "json":
        signed = {"signature": sheet.signature} if sheet.signature else {}
        head = {"version": JSON_VERSION, **signed, "warnings": list(sheet.warnings)}
        print_json(data or head | sheet.records() | dict(more))
    else:
        from ..tables.documents import RENDERERS

        sys.stdout.buffer.write(RENDERERS[format](sheet.repeatable()).encode())
