"""Progress bars on a terminal: one for the documents, and one for a slow step within them."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import monotonic

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    ProgressColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from resolvers.progress import reported_to

# The time left is estimated from the progress within this period, as a document may take minutes.
_SPEED_ESTIMATE_SECONDS = 3600
# A quicker step gets no bar, so that a corpus of short documents does not flicker.
_SLOW_STEP_SECONDS = 1


@contextmanager
def bars(documents: int | None) -> Iterator[Callable[[], object]]:
    """Yield a function to call after each document. Their number may be unknown."""
    time: list[ProgressColumn | str]
    time = [TimeRemainingColumn(), "left"] if documents else [TimeElapsedColumn()]
    with Progress(
        *(BarColumn(), MofNCompleteColumn(), "{task.description}", *time),
        console=Console(stderr=True),
        # Automatic refreshing uses a thread, which is unsafe when worker processes are forked.
        auto_refresh=False,
        transient=True,
        speed_estimate_period=_SPEED_ESTIMATE_SECONDS,
    ) as progress:
        task = progress.add_task("documents", total=documents)
        with reported_to(_StepBar(progress)):
            yield partial(progress.update, task, advance=1, refresh=True)


class _StepBar:
    def __init__(self, progress: Progress) -> None:
        self._progress, self._task = progress, progress.add_task("", visible=False)
        self._process, self._started = os.getpid(), monotonic()
        self._is_shown = False

    def __call__(self, step: str, done: int, total: int) -> None:
        # A forked worker inherits this listener, and must not draw over its parent's bars.
        if os.getpid() != self._process:
            return
        if not done:
            self._started = monotonic()
        is_shown = done < total and monotonic() - self._started >= _SLOW_STEP_SECONDS
        if is_shown and not self._is_shown:
            self._progress.reset(
                self._task, description=step, completed=done, total=total, visible=True
            )
        elif self._is_shown:
            self._progress.update(self._task, completed=done, visible=is_shown, refresh=True)
        self._is_shown = is_shown
