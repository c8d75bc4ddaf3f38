"""`resolve --text-field`: records in, and the same records out with two more fields."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import IO, cast

from scorer import InputError
from scorer.files import atomic_write
from scorer.formats.lines import STDIN, FilePath
from scorer.guard import note_input
from scorer.problems import Place

from ..corpora.extensions import RECORD_FORMATS, record_format
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.systems import resolver_named
from ..records.reading import Batch, format_of_records, read_batches, record_files
from ..records.resolving import Fields, resolve_batches
from ..records.writing import write_records
from .destinations import is_output_folder, outputs_in
from .printing import warn
from .runs import open_run


def resolve_records(
    inputs: Sequence[str],
    output: str | None,
    format: str | None,
    field: str,
    resolver: str,
    threshold: float | None,
    settings: RunSettings,
) -> Run:
    """Write all records to one file or, if `output` is a folder, each input file's to its own."""
    if format not in (None, *RECORD_FORMATS):
        raise InputError(f"--text-field writes {', '.join(RECORD_FORMATS)}, and not {format}.")
    if settings.cast or settings.trees or settings.gold_mentions:
        raise InputError("--text-field cannot go with --cast, --trees or --mentions gold.")
    files = [file for path in inputs for file in record_files(path)]
    for file in files:
        format_of_records(file)
        note_input(file)
    if output and is_output_folder(output):
        outputs = outputs_in(
            output, inputs, record_files, lambda file: f".{format or format_of_records(file)}"
        )
        with open_run([], settings) as run:
            for path, results in groupby(
                _results(run, files, field, resolver, threshold), lambda pair: pair[0].path
            ):
                outputs[path].parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(outputs[path]) as stream:
                    chosen = _format_for(outputs[path])
                    write_records(results, cast(IO[bytes], stream), chosen, Place(path))
    else:
        chosen = format or _format_for(output)
        with atomic_write(output) as stream, open_run([], settings) as run:
            all_results = _results(run, files, field, resolver, threshold)
            write_records(all_results, cast(IO[bytes], stream), chosen, Place(output or "<stdout>"))
    warn(run.log.warnings)
    return run


def _results(
    run: Run, files: Sequence[FilePath], field: str, resolver: str, threshold: float | None
) -> Iterator[tuple[Batch, list[Fields]]]:
    def on_fault(error: InputError, outcome: str) -> None:
        if not (run.settings.keep_going and error.place):
            raise error
        run.log.warn(error.place, f"{error.message} {outcome}", kind="faulty records")

    batches = (batch for file in files for batch in read_batches(file, field, on_fault))
    return resolve_batches(run, batches, resolver_named(resolver), threshold)


def _format_for(output: FilePath | None) -> str:
    if format := "jsonl" if output is None or output == STDIN else record_format(output):
        return format
    cause = "records are written as .jsonl, .csv or .parquet. Use one of these, or add --format."
    raise InputError(cause, Place(str(output)))
