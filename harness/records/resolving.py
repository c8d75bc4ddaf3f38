"""Running a resolver over batches of records."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import zip_longest
from typing import Any, TypeAlias

import polars as pl

from ..corpora.sources import Text
from ..pipeline.inputs import PreparedDocument
from ..pipeline.pipeline import Run
from ..plugins.resolver import Resolver
from ..products.cast import cast_of_output
from ..products.rewriting.rewriter import Resolved, Rewriter
from .reading import Batch

# The fields that one record gains.
Fields: TypeAlias = dict[str, Any]
_SPAN = {"text": pl.String(), "start_char": pl.Int64(), "end_char": pl.Int64()}
_FIGURES = {"probability": pl.Float64(), "sureness": pl.Float64()}
_MENTION = pl.Struct({**_SPAN, **_FIGURES, "replacement": pl.Struct(_SPAN)})
_ENTITY = pl.Struct({"name": pl.String, "type": pl.String, "mentions": pl.List(_MENTION)})
SCHEMA = pl.Schema({"resolved_text": pl.String(), "entities": pl.List(_ENTITY)})


def resolve_batches(
    run: Run, batches: Iterable[Batch], resolver: Resolver, threshold: float | None
) -> Iterator[tuple[Batch, list[Fields]]]:
    """Yield each batch with the new fields of its records."""
    waiting: deque[Batch] = deque()

    def texts() -> Iterator[Text]:
        for batch in batches:
            waiting.append(batch)
            yield from batch.texts

    # None stands for a text that `--keep-going` left out.
    done: list[Fields | None] = []
    count = 0
    for number, fields in run.over(texts(), [resolver], partial(_fields, resolver, threshold)):
        done += [*[None] * (number - count - 1), fields]
        count = number
        while waiting and len(done) >= len(waiting[0].texts):
            yield _take(waiting.popleft(), done)
    while waiting:
        yield _take(waiting.popleft(), done)


def _take(batch: Batch, done: list[Fields | None]) -> tuple[Batch, list[Fields]]:
    """Remove the batch's results from `done`. A text without one stays as it is."""
    pairs = zip_longest(batch.texts, done[: len(batch.texts)])
    del done[: len(batch.texts)]
    return batch, [
        found or {"resolved_text": text.content, "entities": []} for text, found in pairs
    ]


def _fields(
    resolver: Resolver, threshold: float | None, prepared: PreparedDocument
) -> tuple[int, Fields]:
    output = prepared.output(resolver)
    resolved = Resolved.of(prepared, output)
    document, rewriter = resolved.document, Rewriter(resolved, threshold)
    replaced = {
        (position, position + 1): dict(
            zip(_SPAN, (r.text, r.new_start_char, r.new_end_char), strict=True)
        )
        for position, r in zip(rewriter.wordings, rewriter.replacements, strict=True)
    }
    entities = []
    for entry, entity in zip(cast_of_output(document, output), output.entities, strict=True):
        mentions = []
        for mention in entity:
            start, end = document.offsets[mention.start][0], document.offsets[mention.end - 1][1]
            mentions.append(
                {
                    "text": document.text[start:end],
                    "start_char": start,
                    "end_char": end,
                    "probability": output.probability(mention),
                    "sureness": resolved.sureness.get(mention),
                    "replacement": replaced.get((mention.start, mention.end)),
                }
            )
        entities.append({"name": entry.name, "type": entry.type or None, "mentions": mentions})
    return prepared.number, {"resolved_text": rewriter.text, "entities": entities}
