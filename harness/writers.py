"""A resolved or parsed document in each output format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from scorer import Mention
from scorer.formats import conll2012, conllu_writer, jsonl
from scorer.formats.conllu_format import as_conllu, link_items
from scorer.formats.conllu_lines import chunk_of
from scorer.formats.names import stem

from .pipeline.inputs import PreparedDocument
from .plugins.output import Output
from .plugins.resolver import Resolver

R = TypeVar("R")


def render_output(
    render: Callable[[PreparedDocument, Output], R], resolver: Resolver, prepared: PreparedDocument
) -> R:
    """Run the resolver and render its output. With `partial`, it is what `Run.over` takes."""
    return render(prepared, prepared.output(resolver))


def as_record(prepared: PreparedDocument, output: Output) -> dict[str, Any]:
    """Return the JSON lines record, with the reason for each link."""
    record = jsonl.record_of(output.response, output.entities, partial(_reason, output))
    repairs = [repair._asdict() for repair in output.response.repairs]
    return record | {name: v for name, v in (("failed", output.failed), ("repairs", repairs)) if v}


def _reason(output: Output, mention: Mention) -> dict[str, Any]:
    link, probability = output.links.get(mention), output.probability(mention)
    return {
        "pass": link.rule if link else output.passes.get(mention),
        "antecedent": [link.antecedent.start, link.antecedent.end] if link else None,
        "evidence": output.evidence.get(mention),
    } | ({} if probability is None else {"probability": probability})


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
