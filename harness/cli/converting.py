"""The commands `convert` and `stats`, which read files and run no system."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated

from typer import Argument, Option

from scorer import Document, InputError
from scorer.conversion import Conversion
from scorer.formats.folders import files_in, is_folder
from scorer.formats.lines import STDIN, FilePath
from scorer.formats.names import CONLLU, stem
from scorer.formats.reading import read_documents
from scorer.formats.table import WRITABLE, format_by_name, output_format
from scorer.guard import allow_new_version, is_same_file
from scorer.problems import Log, quoted
from scorer.repair.answers import Paired, paired_answers

from ..analysis.statistics import corpus_statistics
from ..corpora.named import locate
from ..tables.statistics import statistics_record, statistics_tables
from . import options
from .destinations import PRODUCTS, is_output_folder, outputs_in, product_by_name
from .printing import report_repairs, show, warn

_FORMATS = [*WRITABLE, *PRODUCTS]
_FORMAT_HELP = f"One of: {', '.join(_FORMATS)}.  [default: from -o, or else conllu]"


def convert(
    input: Annotated[str, Argument(metavar="INPUT", help=options.CORPUS_HELP)],
    output: options.OutputOption = None,
    format: Annotated[str | None, Option("--format", metavar="FORMAT", help=_FORMAT_HELP)] = None,
    key: Annotated[
        str | None, Option(metavar="FILE|NAME", help="Copy the input's entities onto this CoNLL-U.")
    ] = None,
    drop_singletons: Annotated[
        bool, Option("--drop-singletons", help="Leave out entities of one mention.")
    ] = False,
    heads_only: Annotated[
        bool, Option("--heads-only", help="Reduce each mention to its head.")
    ] = False,
    input_format: options.InputFormatOption = None,
    strict: options.StrictOption = False,
    repair: options.RepairOption = False,
    keep_going: options.KeepGoingOption = False,
) -> None:
    """Write a file in another format, and warn of anything that the format cannot hold.

    The formats html, csv, quotations, graphml and text are for readers, as in `resolve`.

    \b
    Examples:
      harness convert corpus.conllu -o corpus.jsonlines
      harness convert corpus.conllu -o annotate --format brat
      harness convert predicted.jsonlines --key gold.conllu -o out.conllu
    """

    if format not in (None, *_FORMATS):
        choices = ", ".join(_FORMATS)
        raise InputError(f"{quoted(str(format))} cannot be written. Choose from {choices}.")
    if (repair or keep_going) and not key:
        raise InputError("--repair and --keep-going need --key.")
    log, target = Log(strict), output or STDIN
    to_folder = is_output_folder(output)
    format = format or (CONLLU if target == STDIN or to_folder else _format_for(target))
    if format in PRODUCTS and (key or drop_singletons or heads_only):
        raise InputError(f"{format} is written from a file as it is. Convert it first.")
    conversion = Conversion(format, drop_singletons, heads_only, keep_going)
    source, written = locate(input), WRITABLE.get(format)
    targets: Mapping[FilePath, FilePath] = {source: target}
    if to_folder and not (written and written.writes_folder):
        if key and is_folder(source):
            raise InputError("with --key, a folder is converted to one file. Name that with -o.")
        extension = (written.extensions if written else PRODUCTS[format])[0]
        outputs = outputs_in(target, [source], partial(files_in, log=log), lambda _: extension)
        targets = {file if is_folder(source) else source: path for file, path in outputs.items()}
        for path in outputs.values():
            path.parent.mkdir(parents=True, exist_ok=True)
    for file, destination in targets.items():
        read = partial(
            read_documents, file, format=input_format, is_key=False, needs_clusters=False
        )
        if format in PRODUCTS:
            # Imported here, since the pipeline would slow the start of every other conversion.
            from .annotated_products import write_product

            write_product(read(log), destination, format, log)
            continue
        if is_same_file(file, destination) and next(read(Log())).format == format:
            allow_new_version(file)
        keys = read_documents(locate(key), log) if key else None
        if answers := keys and repair and paired_answers(keys, file, input_format, log):
            conversion.write_onto_keys(_reporting_repairs(answers, input), destination, log)
        else:
            conversion.write(read(log), destination, log, keys)
    warn(log.warnings)


def _reporting_repairs(answers: Paired, name: str) -> Paired:
    for key, answer in answers:
        repairs = answer.repairs if isinstance(answer, Document) else ()
        report_repairs(name, ({"document": key.id, **repair._asdict()} for repair in repairs))
        yield key, answer


def _format_for(path: str) -> str:
    """An annotated format's extension wins, so .txt is CRAC's text and not the rewritten one."""
    return (None if format_by_name(path) else product_by_name(path)) or output_format(path)


def stats(
    inputs: Annotated[list[str], Argument(metavar="INPUT", help=options.CORPUS_HELP)],
    format: options.FormatOption = "table",
    input_format: options.InputFormatOption = None,
    strict: options.StrictOption = False,
) -> None:
    """Count each corpus's documents, words, entities and mentions, also by genre.

    \b
    Example:
      harness stats train.conllu dev.conllu
    """

    log, stems = Log(strict), [stem(path) for path in inputs]
    corpora = []
    for name, path in zip(stems, inputs, strict=True):
        documents = read_documents(locate(path), log, input_format)
        corpora.append(corpus_statistics(name if stems.count(name) == 1 else path, documents))
    records = [
        statistics_record(corpus) | {"genres": list(map(statistics_record, corpus.genres.values()))}
        for corpus in corpora
    ]
    show(statistics_tables(corpora, log.warnings), format, {"corpora": records})
