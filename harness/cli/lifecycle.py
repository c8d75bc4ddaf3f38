"""What every command shares: how it ends, shows progress and prints its result."""

import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

from scorer.exits import run
from scorer.result import JSON_VERSION, Result

from ..breakdowns import By, breakdown
from ..tables.model import Sheet
from ..tables.scores import breakdown_table
from .options import Format

if TYPE_CHECKING:
    from ..comparison import Comparison
    from ..evaluation import Evaluation, Task
    from ..systems import System

_SAMPLE_NOTE = (
    "The bundled sample is a small, model-labelled demonstration. For figures that mean "
    "something, add --corpus gum-dev or --corpus FILE."
)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Handle a command's end before typer does, which has other ideas of a closed pipe."""

    @wraps(command)
    def start(**arguments: object) -> None:
        # Being killed then cleans up as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        run(partial(command, **arguments))

    return start


@contextmanager
def working(shows_progress: bool = True) -> Iterator[Callable[[], object]]:
    """Yield what to call after each document. Whatever a resolver prints goes to stderr."""
    with redirect_stdout(sys.stderr):
        if not (shows_progress and sys.stderr.isatty()):
            yield lambda: None
            return
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

        columns = SpinnerColumn(), "{task.completed:,.0f} documents", TimeElapsedColumn()
        # No refreshing thread, since worker processes may be forked from this one.
        with Progress(
            *columns, console=Console(stderr=True), auto_refresh=False, transient=True
        ) as progress:
            yield partial(
                progress.update, progress.add_task("", total=None), advance=1, refresh=True
            )


@contextmanager
def evaluating(task: "Task", systems: "Sequence[System]", jobs: int) -> "Iterator[Evaluation]":
    from ..evaluation import Evaluation
    from ..parallel import processes

    with working() as progress, processes(jobs) as executor:
        yield Evaluation(task, systems, executor, progress)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)


def noting_sample(sheet: Sheet, task: "Task") -> Sheet:
    from ..corpora import SAMPLE

    return replace(sheet, notes=[*sheet.notes, _SAMPLE_NOTE]) if task.corpus == SAMPLE else sheet


def show_scores(
    scored: "Result | Comparison",
    sheet: Sheet,
    format: Format,
    by: By | None,
    chosen: Sequence[str],
) -> None:
    data = scored.to_dict()
    if by:
        frame = breakdown(scored, by)
        data["breakdown"] = frame.to_dicts()
        systems = 0 if isinstance(scored, Result) else len(scored.systems)
        table = breakdown_table(frame, by, chosen, systems)
        # A spreadsheet wants the breakdown alone.
        sheet = replace(sheet, tables=[table] if format == "csv" else [*sheet.tables, table])
    show(sheet, format, data)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def show(sheet: Sheet, format: Format, data: dict[str, Any] | None = None) -> None:
    """`data` is the JSON, where that is more than the tables' rows."""
    warn(sheet.warnings)
    if format == "table":
        from ..tables import terminal

        terminal.show(sheet)
    elif format == "json":
        signed = {"signature": sheet.signature} if sheet.signature else {}
        head = {"version": JSON_VERSION, **signed, "warnings": list(sheet.warnings)}
        print_json(data or head | {table.name: table.records() for table in sheet.tables})
    else:
        from ..tables.documents import RENDERERS

        sys.stdout.buffer.write(RENDERERS[format](sheet.repeatable()).encode())
