"""Running `resolve` or `parse` over the inputs, and writing the results where `-o` says."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from scorer import Document, InputError
from scorer.document import Chunk
from scorer.files import atomic_write
from scorer.formats.lines import FilePath
from scorer.formats.names import CONLLU
from scorer.guard import allow_new_version, is_same_file
from scorer.problems import Log

from ..corpora.named import locate
from ..corpora.sources import files_of, read_sources
from ..pipeline.inputs import PreparedDocument
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.systems import System
from .destinations import is_output_folder, outputs_in
from .printing import warn
from .resolve_formats import extension_for
from .runs import open_run


class Rendering(NamedTuple):
    """What to make of each document."""

    systems: Sequence[System]
    # Renders one document, possibly in a worker process.
    render: Callable[[PreparedDocument], Any]
    # Turns the rendered documents into the pieces of an output file.
    join: Callable[[Iterable[Any]], Iterable[str]]
    wants_trees: bool | None = None


def write_results(
    inputs: Sequence[str],
    output: str | None,
    format: str,
    settings: RunSettings,
    make_rendering: Callable[[], Rendering],
) -> Run:
    """Write all results to one file or, if `output` is a folder, each input file's to its own.

    `make_rendering` is called after stdout is redirected, since an import may print.
    """
    paths = [locate(name) for name in inputs]
    if output and is_output_folder(output):
        run = _write_each(paths, output, format, settings, make_rendering)
    else:
        run = _write_all(paths, output, format, settings, make_rendering)
    warn(run.log.warnings)
    return run


def _write_all(
    paths: Sequence[FilePath],
    output: str | None,
    format: str,
    settings: RunSettings,
    make_rendering: Callable[[], Rendering],
) -> Run:
    if output and len(files := files_of(paths, Log())) == 1:
        _allow_if_new_version(files[0], output, format)
    with (
        atomic_write(output) as stream,
        open_run([] if stream.isatty() else paths, settings) as run,
    ):
        rendering = make_rendering()
        rendered = map(itemgetter(1), _results(run, paths, rendering))
        stream.writelines(text.encode() for text in rendering.join(rendered))
        _refuse_to_drop_skipped(run, output)
    return run


def _write_each(
    paths: Sequence[FilePath],
    folder: str,
    format: str,
    settings: RunSettings,
    make_rendering: Callable[[], Rendering],
) -> Run:
    extension = partial(extension_for, format)
    outputs = outputs_in(folder, paths, lambda path: files_of([path], Log()), extension)
    for file, output in outputs.items():
        _allow_if_new_version(file, output, format)
    with open_run(paths, settings) as run:
        rendering = make_rendering()
        for file, results in groupby(_results(run, paths, rendering), itemgetter(0)):
            outputs[file].parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(outputs[file]) as stream:
                stream.writelines(
                    text.encode() for text in rendering.join(map(itemgetter(1), results))
                )
                _refuse_to_drop_skipped(run, outputs[file])
    return run


def _results(
    run: Run, paths: Sequence[FilePath], rendering: Rendering
) -> Iterator[tuple[str, Any]]:
    """Yield the name of each document's file, with the rendered document."""
    examine = partial(_with_file_name, rendering.render)
    return run.over(read_sources(paths, run.log), rendering.systems, examine, rendering.wants_trees)


def _with_file_name(
    render: Callable[[PreparedDocument], Any], prepared: PreparedDocument
) -> tuple[str, Any]:
    return prepared.raw.source.place.path, render(prepared)


def _allow_if_new_version(file: FilePath, output: FilePath, format: str) -> None:
    """Let an output replace its only input, if that is in the same format."""
    if is_same_file(file, output):
        first = next(read_sources([file], Log()))
        if isinstance(first, InputError):
            raise first
        is_conllu = isinstance(first, Chunk) and format == CONLLU
        if is_conllu or (isinstance(first, Document) and first.format == format):
            allow_new_version(file)


def _refuse_to_drop_skipped(run: Run, output: FilePath | None) -> None:
    for error in run.skipped:
        if output and error.place and is_same_file(error.place.path, output):
            raise InputError(f"{error.message} Writing here would lose it.", error.place)
