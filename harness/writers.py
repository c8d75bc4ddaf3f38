"""A resolved document in each output format."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from scorer import Mention
from scorer.characters import Span, running_text
from scorer.formats import conll2012_writer, conllu, conllu_writer
from scorer.formats.json_documents import HARNESS_VERSION
from scorer.formats.lines import BYTE_ORDER_MARK

from .inputs import Prepared, stem
from .running import Output


def as_record(prepared: Prepared, output: Output) -> dict[str, Any]:
    document = prepared.document
    text, spans = prepared.text or running_text(document)
    return {
        "version": HARNESS_VERSION,
        "id": document.id,
        "text": text,
        "words": list(document.forms),
        "entities": [
            [_mention_record(mention, output, text, spans) for mention in entity]
            for entity in output.entities
        ],
    }


def _mention_record(
    mention: Mention, output: Output, text: str, spans: Sequence[Span]
) -> dict[str, Any]:
    start, end = conll2012_writer.word_span(output.response, mention.nodes, "JSON lines")
    first, last = spans[start][0], spans[end - 1][1]
    link = output.links.get(mention)
    return {
        "start": start,
        "end": end,
        "head": mention.head if isinstance(mention.head, int) else None,
        "start_char": first,
        "end_char": last,
        "text": text[first:last],
        "pass": link.rule if link else output.passes.get(mention),
        "antecedent": [link.antecedent.start, link.antecedent.end] if link else None,
        "evidence": output.words_for(link.evidence) if link else None,
    }


def _as_jsonl(prepared: Prepared, output: Output) -> str:
    line = json.dumps(as_record(prepared, output), ensure_ascii=False)
    # Some readers of lines, Python's `splitlines` among them, also break at these.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _as_conllu(prepared: Prepared, output: Output) -> str:
    passes = {output.written.get(m, m).nodes: rule for m, rule in output.passes.items()}
    return conllu_writer.write(
        prepared.chunk, output.response, lambda annotation: passes.get(annotation.nodes, "")
    )


def _as_conll2012(prepared: Prepared, output: Output) -> str:
    document = prepared.document
    return conll2012_writer.write(output.response, document.id or stem(document.place.path))


WRITERS: dict[str, Callable[[Prepared, Output], str]] = {
    "conllu": _as_conllu,
    "jsonl": _as_jsonl,
    "conll-2012": _as_conll2012,
}


def joined_conllu(documents: Iterable[str]) -> Iterator[str]:
    """Where one file follows another, end the first properly and drop the second's mark."""
    ending = None
    for document in documents:
        if ending is not None:
            document = ending + document.removeprefix(BYTE_ORDER_MARK)
        yield document
        last = document[-200:].splitlines(keepends=True)[-1]
        if last.endswith(("\r", "\n")):
            ending = "" if conllu.is_blank(last) else conllu_writer.line_end(last)
        else:
            ending = "\n\n"
