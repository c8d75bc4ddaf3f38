"""Starts the pipeline for a command, with worker processes, a progress bar and a usage report."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager

from scorer.formats.lines import FilePath
from scorer.formats.reading import Documents

from ..corpora.named import SAMPLE, locate
from ..corpora.several import corpora_named
from ..evaluation.evaluator import Evaluator
from ..pipeline.executors import processes
from ..pipeline.pipeline import Run, total_usage
from ..pipeline.settings import RunSettings
from .command import stdout_to_stderr
from .printing import progress_bar, report_usage

_SAMPLE_NOTE = (
    "The bundled sample is a small, model-labelled demonstration. For figures that mean "
    "something, add --corpus gum-dev or --corpus FILE."
)


class Runner:
    """Starts a command's runs, which share its worker processes."""

    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor
        self.runs: list[Run] = []

    @contextmanager
    def open_run(self, inputs: Sequence[FilePath] | int, settings: RunSettings) -> Iterator[Run]:
        """Yield a run without a key. `inputs` only sets the length of the progress bar."""
        with progress_bar(inputs, texts=True) as progress:
            self.runs.append(run := Run(settings, self._executor, progress))
            yield run

    @contextmanager
    def open_evaluator(self, corpus: Documents, settings: RunSettings) -> Iterator[Evaluator]:
        """Yield a run that scores systems against `corpus`."""
        paths = [locate(corpus)] if isinstance(corpus, str | os.PathLike) else []
        with progress_bar(paths) as progress:
            self.runs.append(run := Evaluator(corpus, settings, self._executor, progress))
            yield run


@contextmanager
def open_runner(settings: RunSettings) -> Iterator[Runner]:
    """Yield a runner. Its usage is reported at the end, even if the command fails."""
    with stdout_to_stderr(), processes(settings.jobs) as executor:
        runner = Runner(executor)
        try:
            yield runner
        finally:
            report_usage({} if settings.dry_run else total_usage(runner.runs))


@contextmanager
def open_run(inputs: Sequence[FilePath] | int, settings: RunSettings) -> Iterator[Run]:
    with open_runner(settings) as runner, runner.open_run(inputs, settings) as run:
        yield run


@contextmanager
def open_evaluator(corpus: Documents, settings: RunSettings) -> Iterator[Evaluator]:
    with open_runner(settings) as runner, runner.open_evaluator(corpus, settings) as run:
        yield run


def named_corpora(
    corpora: Sequence[str] | None, whole_folders: bool = False
) -> dict[str, FilePath]:
    """Return the values of `--corpus` by name. The default is the bundled sample."""
    return corpora_named(corpora or [SAMPLE], whole_folders)


def sample_notes(corpora: Sequence[str] | None) -> list[str]:
    """Return a caution about the bundled sample, if it is among the corpora."""
    return [_SAMPLE_NOTE] if SAMPLE in (corpora or [SAMPLE]) else []
