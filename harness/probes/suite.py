"""What every probe has in common."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from csv import QUOTE_MINIMAL, QUOTE_NONE, Error, reader
from typing import Any, NamedTuple, Protocol

import numpy as np

from scorer import InputError
from scorer.formats.lines import BYTE_ORDER_MARK, FilePath, display_name, read_lines
from scorer.formats.reading import Documents
from scorer.problems import Log, Place, quoted
from scorer.significance import MIN_DOCUMENTS, TRIALS, Array, Interval, percentile_interval

from ..evaluation.evaluator import Evaluator
from ..pipeline.pipeline import Run
from ..plugins.systems import System


class Figure(NamedTuple):
    name: str
    value: float | None
    interval: Interval | None
    is_ratio: bool = False


class Failure(NamedTuple):
    id: str
    expected: str
    given: str


class Outcome(NamedTuple):
    """Of one system."""

    figures: Sequence[Figure]
    failures: Sequence[Failure]
    # The paper's figures as JSON has them.
    data: Mapping[str, Any]


class Bench(NamedTuple):
    """How a probe runs a system."""

    # Over so many texts.
    running: Callable[[int], AbstractContextManager[Run]]
    evaluating: Callable[[Documents], AbstractContextManager[Evaluator]]
    seed: int
    log: Log
    # Those of the runs, which have logs of their own.
    warnings: list[str]


class Suite(Protocol):
    def try_out(self, system: System, bench: Bench) -> Outcome: ...


def share(part: Array, whole: Array) -> Array:
    """Not a number where the whole is 0."""
    return np.asarray(np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole > 0))


def resampled(
    counts: Array, measure: Callable[[Array], Mapping[str, Array]], seed: int
) -> list[Figure]:
    """`counts` has a row for each item. `measure` gives figures from each sample's sums."""
    kinds, times = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(counts), times / len(counts), TRIALS)
    samples = measure(np.tensordot(drawn, kinds, axes=1))
    figures = []
    for name, (value,) in measure(counts.sum(axis=0, keepdims=True)).items():
        is_trusted = len(counts) >= MIN_DOCUMENTS and np.isfinite(samples[name]).all()
        interval = percentile_interval(samples[name]) if is_trusted else None
        figures.append(Figure(name, None if np.isnan(value) else float(value), interval))
    return figures


def rows_of(path: FilePath) -> Iterator[tuple[Place, list[str]]]:
    """Of tab-separated values. A quotation mark is only text, unless the file starts with one."""
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in read_lines(path)]
    is_quoted = "".join(lines[:1]).startswith('"')
    rows = reader(lines, delimiter="\t", quoting=QUOTE_MINIMAL if is_quoted else QUOTE_NONE)
    try:
        for row in rows:
            if any(map(str.strip, row)):
                yield Place(display_name(path), rows.line_num), row
    except Error as error:
        raise InputError(f"{error}.", Place(display_name(path), rows.line_num)) from None


def answers_in(
    path: str, ids: Sequence[str], width: int, log: Log
) -> dict[str, tuple[Place, list[str]]]:
    """By id, the `width` fields that follow it. A first line may be a header."""
    answers: dict[str, tuple[Place, list[str]]] = {}
    known = set(ids)
    for at, (place, row) in enumerate(rows_of(path)):
        name, *fields = (field.strip() for field in row)
        if at == 0 and name.lower() in ("id", "sentid"):
            continue
        if len(fields) < width or any(fields[width:]):
            raise InputError(f"expected {width + 1} fields with tabs between them.", place)
        if name not in known or name in answers:
            fault = "is answered twice" if name in known else "is not in this probe"
            raise InputError(f"the item {quoted(name)} {fault}.", place)
        answers[name] = place, fields[:width]
    if not answers:
        raise InputError("the file holds no answers.", Place(display_name(path)))
    if missing := [name for name in ids if name not in answers]:
        cause = f"{len(missing):,} items have no answer, and count as wrong. The first is"
        log.warn(Place(display_name(path)), f"{cause} {missing[0]}.", kind="unanswered items")
    return answers
