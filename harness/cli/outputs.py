"""The formats of `resolve`: what is made of each document, and how those become a file."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from scorer.formats.conllu_writer import joined

from ..pipeline.output import Output
from ..pipeline.trial import Trial
from ..pipeline.writers import WRITERS


class Writer(NamedTuple):
    each: Callable[[Trial, Output], Any]
    whole: Callable[[Iterable[Any]], Iterable[str]] = iter


def writer_for(format: str, threshold: float | None) -> Writer:
    if format == "text":
        from ..products.rewriting import rewritten

        return Writer(partial(rewritten, threshold), _set_apart)
    if format == "html":
        from ..report import reader

        return Writer(reader.reading_of, lambda readings: [reader.render(readings)])
    if format == "csv":
        from ..tables.cast import cast_sheet
        from ..tables.documents import as_csv

        return Writer(_cast, lambda documents: [as_csv(cast_sheet(documents))])
    return Writer(WRITERS[format], joined if format == "conllu" else iter)


def _cast(trial: Trial, output: Output) -> object:
    from ..products.cast import cast_of

    return trial.name, cast_of(trial.as_written, output.entities)


def _set_apart(texts: Iterable[str]) -> Iterator[str]:
    """With a blank line between documents, and nothing after the last."""
    gap = ""
    for text in texts:
        yield gap + text
        gap = "\n" if text.endswith("\n") else "\n\n"
