"""What probes share: their result types, bootstrap intervals and tab-separated files."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from csv import QUOTE_MINIMAL, QUOTE_NONE, Error, reader
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from scorer import InputError
from scorer.formats.lines import BYTE_ORDER_MARK, FilePath, display_name, read_lines
from scorer.formats.reading import Documents
from scorer.problems import Log, Place, quoted
from scorer.result import Interval
from scorer.significance import MIN_DOCUMENTS, TRIALS, Array, percentile_interval

from ..evaluation.evaluator import Evaluator
from ..pipeline.pipeline import Run
from ..plugins.systems import System

_QUOTED_FIELD = re.compile(r'(?<![^\t\r\n])"((?:[^"]|"")*+)"(?![^\t\r\n])')
# Excel also quotes a field with a comma.
_NEEDS_QUOTES = re.compile(r'[",\t\r\n]')


class Figure(NamedTuple):
    name: str
    value: float | None
    interval: Interval | None
    kind: Literal["score", "ratio", "correlation"] = "score"


class Failure(NamedTuple):
    id: str
    expected: str
    given: str


class ProbeResult(NamedTuple):
    """One system's result on a probe."""

    figures: Sequence[Figure]
    failures: Sequence[Failure]
    # The paper's figures, in the shape that the JSON output has.
    data: Mapping[str, Any]


class ProbeContext(NamedTuple):
    """What a probe needs to run a system."""

    # Takes the number of texts.
    open_run: Callable[[int], AbstractContextManager[Run]]
    open_evaluator: Callable[[Documents], AbstractContextManager[Evaluator]]
    seed: int
    log: Log


class Probe(Protocol):
    def evaluate(self, system: System, context: ProbeContext) -> ProbeResult: ...


def ratio(part: Array, whole: Array) -> Array:
    """Divide, giving NaN where the whole is 0."""
    return np.asarray(np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=whole > 0))


def bootstrap(
    counts: Array, measure: Callable[[Array], Mapping[str, Array]], seed: int
) -> list[Figure]:
    """Return figures with bootstrap intervals.

    Args:
        counts: A row of counts for each item.
        measure: Computes each figure from the summed counts of each sample.
        seed: Seeds the resampling.
    """
    kinds, times = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(len(counts), times / len(counts), TRIALS)
    samples = measure(np.tensordot(drawn, kinds, axes=1))
    figures = []
    for name, (value,) in measure(counts.sum(axis=0, keepdims=True)).items():
        is_trusted = len(counts) >= MIN_DOCUMENTS and np.isfinite(samples[name]).all()
        interval = percentile_interval(samples[name]) if is_trusted else None
        figures.append(Figure(name, None if np.isnan(value) else float(value), interval))
    return figures


def _is_quoted(text: str) -> bool:
    """Tell CSV's quoting from quotation marks that are plain text, as in GAP's own files.

    A writer quotes either every field, or those that need it and then all that have such a mark.
    """
    fields = _QUOTED_FIELD.findall(text)
    all_needed = all(_NEEDS_QUOTES.search(field) for field in fields)
    return text.startswith('"') or (all_needed and '"' not in _QUOTED_FIELD.sub("", text))


def read_rows(path: FilePath) -> Iterator[tuple[Place, list[str]]]:
    """Yield a TSV file's rows, with or without CSV's quoting."""
    lines = [line.removeprefix(BYTE_ORDER_MARK) for line in read_lines(path)]
    is_quoted = _is_quoted("".join(lines))
    rows = reader(lines, delimiter="\t", quoting=QUOTE_MINIMAL if is_quoted else QUOTE_NONE)
    try:
        for row in rows:
            if any(map(str.strip, row)):
                yield Place(display_name(path), rows.line_num), row
    except Error as error:
        raise InputError(f"{error}.", Place(display_name(path), rows.line_num)) from None


def read_answers(
    path: str, ids: Sequence[str], width: int, log: Log
) -> dict[str, tuple[Place, list[str]]]:
    """Return each item's `width` answer fields by its id. The first line may be a header."""
    answers: dict[str, tuple[Place, list[str]]] = {}
    known = set(ids)
    for index, (place, row) in enumerate(read_rows(path)):
        name, *fields = (field.strip() for field in row)
        if index == 0 and name.lower() in ("id", "sentid"):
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
