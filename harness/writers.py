"""A resolved or parsed document in each output format."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from scorer import Document, Mention
from scorer.formats import conll2012, conllu_writer, jsonl
from scorer.formats.conllu_format import as_conllu, link_items
from scorer.formats.conllu_lines import chunk_of
from scorer.formats.names import stem

from .pipeline.inputs import PreparedDocument
from .plugins.output import Output, Speech
from .plugins.resolver import Resolver
from .products.cast import CastEntry, cast_of_output
from .products.sureness import sureness_of

R = TypeVar("R")


def render_output(
    render: Callable[[PreparedDocument, Output], R], resolver: Resolver, prepared: PreparedDocument
) -> R:
    """Run the resolver and render its output. With `partial`, it is what `Run.over` takes."""
    return render(prepared, prepared.output(resolver))


def as_record(prepared: PreparedDocument, output: Output) -> dict[str, Any]:
    """Return the JSON lines record, with the reason for each link, the cast and quotations."""
    document = prepared.as_written
    reason = partial(_reason, output, sureness_of(document, output))
    record = jsonl.record_of(output.response, output.entities, reason)
    cast = cast_of_output(document, output)
    record["cast"] = list(map(_cast_record, cast))
    record["quotations"] = [_quotation_record(output.response, q) for q in output.quotations]
    repairs = [repair._asdict() for repair in output.response.repairs]
    return record | {name: v for name, v in (("failed", output.failed), ("repairs", repairs)) if v}


def _cast_record(entry: CastEntry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "type": entry.type or None,
        "other_names": entry.other_names,
        "mentions": entry.mentions,
        "quotations": entry.quotations,
    }


def _quotation_record(document: Document, quotation: Speech) -> dict[str, Any]:
    return {
        "start": quotation.start,
        "end": quotation.end,
        "start_char": document.offsets[quotation.start][0],
        "end_char": document.offsets[quotation.end - 1][1],
        "speaker": quotation.speaker,
        "addressee": quotation.addressee,
        "reason": quotation.evidence,
        "probability": quotation.probability,
    }


def _reason(output: Output, sureness: Mapping[Mention, float], mention: Mention) -> dict[str, Any]:
    link = output.links.get(mention)
    figures = {"probability": output.probability(mention), "sureness": sureness.get(mention)}
    return {
        "pass": link.rule if link else output.passes.get(mention),
        "antecedent": [link.antecedent.start, link.antecedent.end] if link else None,
        "evidence": output.evidence.get(mention),
    } | {name: value for name, value in figures.items() if value is not None}


def _as_jsonl(prepared: PreparedDocument, output: Output) -> str:
    return jsonl.line_of(as_record(prepared, output))


def _as_conllu(prepared: PreparedDocument, output: Output) -> str:
    passes = {output.response_mentions.get(m, m).nodes: rule for m, rule in output.passes.items()}
    style = conllu_writer.default_style(lambda annotation: passes.get(annotation.nodes, ""))
    return conllu_writer.write(
        prepared.document.chunk or chunk_of(prepared.parsed),
        output.response,
        style._replace(items=link_items(output.response)),
    )


def _as_conll2012(prepared: PreparedDocument, output: Output) -> str:
    document, parsed = output.response, prepared.parsed
    tagged = replace(document, sentences=parsed.sentences, rows=document.rows or parsed.rows)
    return conll2012.write(tagged, document.id or stem(document.place.path))


WRITERS: dict[str, Callable[[PreparedDocument, Output], str]] = {
    "conllu": _as_conllu,
    "jsonl": _as_jsonl,
    "conll-2012": _as_conll2012,
}


def with_new_trees(prepared: PreparedDocument) -> str:
    """CoNLL-U with the parser's tags and trees. Comments, empty nodes and entities stay."""
    document = prepared.document
    if not document.chunk:
        return as_conllu(prepared.parsed, prepared.number)
    if not document.word_lines:
        return "".join(document.chunk.lines)
    lines = list(document.chunk.lines)
    for number, row in zip(document.word_lines, prepared.parsed.rows, strict=True):
        at = number - (document.chunk.place.line or 0)
        lines[at] = row + conllu_writer.line_end(lines[at])
    return "".join(lines)
