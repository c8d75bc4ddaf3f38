"""Asks a resolver which of some phrases a pronoun refers to."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from scorer import Document, Mention
from scorer.problems import Place
from scorer.spacing import Span

from ..corpora.sources import Text
from ..pipeline.inputs import PreparedDocument
from ..plugins.resolver import Resolver
from .suite import ProbeContext


class Item(NamedTuple):
    id: str
    text: str
    # Character offsets, with the end excluded.
    pronoun: Span
    candidates: Sequence[Span]
    place: Place


def chosen_candidates(
    resolver: Resolver, items: Sequence[Item], context: ProbeContext
) -> list[list[bool]]:
    """For each item, whether each candidate is in the pronoun's entity."""
    with context.open_run(len(items)) as run:
        texts = (Text(item.text, item.id, item.place) for item in items)
        entities = dict(run.over(texts, [resolver], partial(_name_spans, resolver)))
    return [_chosen(item, entities.get(number, ())) for number, item in enumerate(items, 1)]


def _name_spans(resolver: Resolver, prepared: PreparedDocument) -> tuple[int, list[list[Span]]]:
    output = prepared.output(resolver)
    headless = {mention.nodes for mention in output.response.annotations if mention.head is None}
    return prepared.number, [
        [_name_span(output.response, mention, mention.nodes in headless) for mention in entity]
        for entity in output.entities
    ]


def _name_span(document: Document, mention: Mention, is_headless: bool) -> Span:
    """Return the head and the capitalised words after it: *Captain Ada Berg*, not *of Oslo*."""
    first = last = mention.end - 1 if is_headless else int(mention.head)
    while last + 1 < mention.end and document.forms[last + 1][:1].isupper():
        last += 1
    return document.offsets[first][0], document.offsets[last][1]


def _chosen(item: Item, entities: Sequence[Sequence[Span]]) -> list[bool]:
    spans = [span for entity in entities if item.pronoun in entity for span in entity]
    return [
        any(start < candidate_end and candidate_start < end for start, end in spans)
        for candidate_start, candidate_end in item.candidates
    ]
