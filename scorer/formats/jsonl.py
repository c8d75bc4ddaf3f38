"""The writer of our own JSON lines."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ..document import Document, Mention
from .clusters import word_span

VERSION = 1


def record_of(
    document: Document,
    entities: Iterable[Iterable[Mention]],
    extra_keys: Callable[[Mention], Mapping[str, Any]] = lambda _: {},
) -> dict[str, Any]:
    """Return a document as a JSON object. `extra_keys` gives further keys for each mention."""
    headless = {a.nodes for a in document.annotations if a.head is None}

    def fields(mention: Mention) -> dict[str, Any]:
        start, end = word_span(document, mention.nodes, "JSON lines")
        first, last = document.offsets[start][0], document.offsets[end - 1][1]
        has_head = isinstance(mention.head, int) and mention.nodes not in headless
        return {
            "start": start,
            "end": end,
            "head": mention.head if has_head else None,
            "start_char": first,
            "end_char": last,
            "text": document.text[first:last],
            **extra_keys(mention),
        }

    return {
        "version": VERSION,
        "id": document.id,
        "text": document.text,
        "words": list(document.forms),
        "entities": [[fields(mention) for mention in entity] for entity in entities],
    }


def line_of(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Some readers of lines, Python's `splitlines` among them, also break at these.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def as_array(items: Iterable[str]) -> Iterator[str]:
    yield "["
    for number, item in enumerate(items):
        yield f"{',' * bool(number)}\n{item}"
    yield "\n]\n"
