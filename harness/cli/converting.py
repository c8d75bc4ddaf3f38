"""The commands `convert` and `stats`, which read files and run no system."""

from typing import Annotated

from typer import Argument, Option

from scorer import InputError
from scorer.conversion import Conversion
from scorer.formats.lines import STDIN
from scorer.formats.names import CONLLU, stem
from scorer.formats.reading import read_documents
from scorer.formats.table import WRITABLE, output_format
from scorer.problems import Log, quoted

from ..analysis.statistics import corpus_statistics
from ..corpora.named import locate
from ..tables.statistics import statistics_record, statistics_tables
from . import options
from .printing import show, warn

_FORMAT_HELP = f"One of: {', '.join(WRITABLE)}.  [default: from -o, or else conllu]"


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
) -> None:
    """Write a file in another format, and warn of anything that the format cannot hold.

    \b
    Examples:
      harness convert corpus.conllu -o corpus.jsonlines
      harness convert corpus.conllu -o annotate --format brat
      harness convert predicted.jsonlines --key gold.conllu -o out.conllu
    """

    if format not in (None, *WRITABLE):
        choices = ", ".join(WRITABLE)
        raise InputError(f"{quoted(str(format))} cannot be written. Choose from {choices}.")
    log, target = Log(strict), output or STDIN
    format = format or (CONLLU if target == STDIN else output_format(target))
    conversion = Conversion(format, drop_singletons, heads_only)
    documents = read_documents(locate(input), log, input_format, is_key=False)
    conversion.write(documents, target, log, read_documents(locate(key), log) if key else None)
    warn(log.warnings)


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
