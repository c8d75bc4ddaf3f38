"""The commands `resolve`, `parse` and `explain`."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from typer import Argument, Option

from scorer import InputError
from scorer.formats.conllu_writer import concatenate
from scorer.formats.names import unpacked_name
from scorer.formats.table import format_by_name
from scorer.problems import Place, quoted

from ..analysis import explanation
from ..corpora.extensions import Markup, record_format
from ..corpora.named import locate
from ..corpora.sources import read_sources
from ..pipeline.cast_table import read_cast
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.systems import resolver_named
from ..products.rewriting.rewriter import DEFAULT_THRESHOLD
from ..tables.explanations import explanation_tables, outline
from ..text.choice import default_parser
from ..writers import render_output, with_new_trees
from . import options
from .destinations import is_output_folder, product_by_name
from .printing import print_json, report_dry_run, show, warn
from .resolve_formats import writer_for
from .results import Rendering, write_results
from .runs import open_run

_OutputFormat: TypeAlias = Literal[
    "conllu",
    "jsonl",
    "conll-2012",
    "html",
    "csv",
    "quotations",
    "graphml",
    "text",
    "replacements",
    "parquet",
]
# The format that is written for each format that an extension may name.
_BY_EXTENSION = {"conllu": "conllu", "json": "jsonl", "conll-2012": "conll-2012"}
_INPUT = "Plain text, CoNLL-U or another format; a folder or a corpus name; - is stdin."
_Parser = Annotated[str | None, Option("--parser", metavar="PARSER", help=options.PARSER_HELP)]
_Cast = Annotated[
    str | None,
    Option("--cast", metavar="FILE", help="Follow this corrected table, as -o cast.csv writes it."),
]
_Inputs = Annotated[list[str], Argument(metavar="INPUT", help=_INPUT)]


@options.with_resolver_settings
def resolve(
    inputs: _Inputs,
    settings: RunSettings,
    resolver: options.ResolverOption = "sieve",
    output: options.OutputOption = None,
    format: Annotated[
        _OutputFormat | None,
        Option(help="What to write.  [default: from the extension of -o, or else conllu]"),
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            min=0,
            max=1,
            metavar="P",
            help=f"In text, leave pronouns less sure than P.  [default: {DEFAULT_THRESHOLD}]",
        ),
    ] = None,
    text_field: Annotated[
        str | None,
        Option(metavar="NAME", help="Resolve this field of JSON lines, CSV or Parquet records."),
    ] = None,
    markup: Annotated[
        Markup | None,
        Option(help="Read only the prose of this markup.  [default: from the extension]"),
    ] = None,
    cast: _Cast = None,
    dry_run: options.DryRunOption = False,
) -> None:
    """Find the entities of each document, and write them out.

    The format html is a page to read, csv has a row for each entity and quotations one for each
    quotation, graphml is the network of characters, and text has names in place of pronouns,
    which replacements lists. With --text-field, the formats are jsonl, csv and parquet.

    \b
    Examples:
      harness resolve parsed.conllu -o out.conllu
      harness resolve story.txt --resolver learned -o story.html
      harness resolve docs.jsonl --text-field body -o out.parquet
    """

    settings = replace(_with_cast(settings, cast), markup=markup, dry_run=dry_run)
    if text_field is not None:
        # Imported here, since polars is slow to load.
        from .records import resolve_records

        output, format = (os.devnull, "jsonl") if dry_run else (output, format)
        run = resolve_records(inputs, output, format, text_field, resolver, threshold, settings)
    else:
        run = _resolve_documents(inputs, output, format, resolver, threshold, settings)
    if dry_run:
        report_dry_run(run.usage, as_json=False)


def _resolve_documents(
    inputs: list[str],
    output: str | None,
    format: str | None,
    resolver: str,
    threshold: float | None,
    settings: RunSettings,
) -> Run:
    if (format or record_format(output or "")) == "parquet":
        raise InputError("Parquet is written only for records. Add --text-field NAME.")
    chosen = format or _format_for(output)
    if threshold is not None and chosen not in ("text", "replacements"):
        raise InputError("--threshold is for --format text. Otherwise, use learned:threshold=P.")
    writer = writer_for(chosen, threshold)

    def rendering() -> Rendering:
        system = resolver_named(resolver)
        return Rendering([system], partial(render_output, writer.render, system), writer.join)

    output = os.devnull if settings.dry_run else output
    return write_results(inputs, output, chosen, settings, rendering)


def _with_cast(settings: RunSettings, path: str | None) -> RunSettings:
    return settings if path is None else replace(settings, cast=read_cast(path))


def _format_for(output: str | None) -> str:
    if is_output_folder(output):
        return "conllu"
    suffix = Path(unpacked_name(output or "")).suffix.lower()
    named = format_by_name(output or "") or ""
    if format := _BY_EXTENSION.get(named) or product_by_name(output or ""):
        return format
    if suffix:
        cause = "this extension names no format that is written here."
        remedy = "Use .conllu, .jsonl, .conll, .html, .csv, .graphml or .txt, or add --format."
        raise InputError(f"{cause} {remedy}", Place(str(output)))
    return "conllu"


@options.with_run_settings
def parse(
    inputs: _Inputs,
    settings: RunSettings,
    parser: _Parser = None,
    output: options.OutputOption = None,
) -> None:
    """Write CoNLL-U with lemmas, tags and trees.

    A corpus keeps its words, sentences and entities.

    \b
    Example:
      harness parse story.txt -o story.conllu
    """

    if _format_for(output) != "conllu":
        raise InputError("a parse is written as CoNLL-U. Use .conllu.", Place(str(output)))
    rendering = partial(Rendering, [], with_new_trees, concatenate, wants_trees=True)
    settings = replace(settings, parser=parser or default_parser())
    write_results(inputs, output, "conllu", settings, rendering)


@options.with_resolver_settings
def explain(
    input: Annotated[str, Argument(metavar="INPUT", help=_INPUT)],
    settings: RunSettings,
    document: Annotated[
        str | None, Argument(metavar="DOC", help="A document's id.  [default: all]")
    ] = None,
    resolver: options.ResolverOption = "sieve",
    mention: Annotated[
        str | None,
        Option(metavar="SENT_ID:WORD", help="Explain one word's mention, by its number or form."),
    ] = None,
    format: options.FormatOption = "table",
    cast: _Cast = None,
) -> None:
    """Show each entity, the reason for every link, and who speaks each quotation.

    If the input has gold annotation, each link is marked right or wrong.

    \b
    Examples:
      harness explain sample
      harness explain story.txt --mention story-2:She
    """

    path, settings = locate(input), _with_cast(settings, cast)
    with open_run([path] if document is None else [], settings) as run:
        system = resolver_named(resolver)
        examine = partial(render_output, partial(explanation.explain, mention), system)
        sources = read_sources([path], run.log)
        explanations = run.over(sources, [system], examine, only=document)
        records = [record for record in explanations if mention is None or record["word"]]
    if not records:
        cause = f"there is no word {quoted(mention or '', 200)}."
        raise InputError(f"{cause} Give SENT_ID:WORD, as `harness explain` prints it.")
    warn(run.log.warnings)
    if format == "table":
        for record in records:
            print(*outline(record), sep="\n")
    elif format == "json":
        print_json({"warnings": run.log.warnings, "documents": records})
    else:
        show(explanation_tables(records), format)
