"""The output formats of `resolve`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from scorer.formats import jsonl
from scorer.formats.conllu_writer import concatenate
from scorer.formats.lines import FilePath
from scorer.formats.names import unpacked_name
from scorer.formats.table import WRITABLE, format_by_name

from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from ..products.cast import cast_of_output
from ..products.graph import as_graphml, network_of
from ..products.quotations import quotations_of
from ..products.rewriting.rewriter import Resolved, Rewriter, rewritten
from ..report import reader
from ..tables.cast import cast_tables, quotation_tables
from ..tables.export import as_csv
from ..writers import WRITERS
from .destinations import PRODUCTS


class Writer(NamedTuple):
    # Renders one document, possibly in a worker process.
    render: Callable[[PreparedDocument, Output], Any]
    # Turns the rendered documents into the pieces of the output file.
    join: Callable[[Iterable[Any]], Iterable[str]] = iter


def extension_for(format: str, input: FilePath) -> str:
    """Return the extension of an input's output. Rewritten Markdown is still Markdown."""
    suffix = Path(unpacked_name(input)).suffix
    if format == "text":
        return suffix if suffix and not format_by_name(input) else ".txt"
    if format == "replacements":
        return ".jsonl"
    return (PRODUCTS.get(format) or WRITABLE[format].extensions)[0]


def writer_for(format: str, threshold: float | None) -> Writer:
    if format == "text":
        return Writer(partial(rewritten, threshold), _separate)
    if format == "replacements":
        return Writer(partial(_replacements, threshold))
    if format == "html":
        return Writer(reader.page_data, lambda pages: [reader.render(pages)])
    if format == "csv":
        return Writer(_cast, lambda documents: [as_csv(cast_tables(documents))])
    if format == "quotations":
        return Writer(_quotations, lambda documents: [as_csv(quotation_tables(documents))])
    if format == "graphml":
        return Writer(_network, as_graphml)
    return Writer(WRITERS[format], concatenate if format == "conllu" else iter)


def _replacements(threshold: float | None, prepared: PreparedDocument, output: Output) -> str:
    rewriter = Rewriter(Resolved.of(prepared, output), threshold)
    record = {"version": jsonl.VERSION, "id": prepared.name, "resolved_text": rewriter.text}
    return jsonl.line_of(record | {"replacements": [r._asdict() for r in rewriter.replacements]})


def _cast(prepared: PreparedDocument, output: Output) -> object:
    cast = cast_of_output(prepared.as_written, output)
    return prepared.name, cast


def _quotations(prepared: PreparedDocument, output: Output) -> object:
    return prepared.name, quotations_of(prepared.as_written, output)


def _network(prepared: PreparedDocument, output: Output) -> object:
    return network_of(prepared.name, prepared.as_written, output)


def _separate(texts: Iterable[str]) -> Iterator[str]:
    """Put a blank line between documents, and nothing after the last."""
    gap = ""
    for text in texts:
        yield gap + text
        gap = "\n" if text.endswith("\n") else "\n\n"
