"""Asking a resolver which of some phrases a pronoun refers to."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from scorer import Document, Mention
from scorer.problems import Place

from ..corpora.sources import Text
from ..pipeline.inputs import PreparedDocument
from ..plugins.resolver import Resolver
from .suite import Bench

# Of characters, the end excluded.
Span: TypeAlias = tuple[int, int]


class Item(NamedTuple):
    id: str
    text: str
    pronoun: Span
    candidates: Sequence[Span]
    place: Place


def choices(resolver: Resolver, items: Sequence[Item], bench: Bench) -> list[list[bool]]:
    """For each item, whether each candidate is in the pronoun's entity."""
    with bench.running(len(items)) as run:
        texts = (Text(item.text, item.id, item.place) for item in items)
        entities = dict(run.over(texts, [resolver], partial(_naming_parts, resolver)))
    bench.warnings.extend(run.log.warnings)
    return [_chosen(item, entities.get(number, ())) for number, item in enumerate(items, 1)]


def _naming_parts(resolver: Resolver, prepared: PreparedDocument) -> tuple[int, list[list[Span]]]:
    output = prepared.output(resolver)
    headless = {one.nodes for one in output.response.annotations if one.head is None}
    return prepared.number, [
        [_naming_part(output.response, mention, mention.nodes in headless) for mention in entity]
        for entity in output.entities
    ]


def _naming_part(document: Document, mention: Mention, is_headless: bool) -> Span:
    """The head and the capitalised words after it: *Captain Ada Berg*, but not *of Oslo*."""
    first = last = mention.end - 1 if is_headless else int(mention.head)
    while last + 1 < mention.end and document.forms[last + 1][:1].isupper():
        last += 1
    return document.offsets[first][0], document.offsets[last][1]


def _chosen(item: Item, entities: Sequence[Sequence[Span]]) -> list[bool]:
    def overlapping(span: Span, parts: Sequence[Span]) -> Iterator[bool]:
        return (start < span[1] and span[0] < end for start, end in parts)

    own = [part for entity in entities if item.pronoun in entity for part in entity]
    return [any(overlapping(candidate, own)) for candidate in item.candidates]
