"""GAP (Webster and others 2018): F1 by the pronoun's gender, and their ratio."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorer import InputError
from scorer.formats.lines import FilePath, display_name
from scorer.problems import Place, quoted
from scorer.significance import Array

from ..plugins.systems import Predictions, System
from .pronouns import Item, Span, choices
from .suite import Bench, Failure, Outcome, answers_in, resampled, rows_of, share

_GROUPS = "masculine", "feminine"
_GENDERS = {"he": 0, "him": 0, "his": 0, "she": 1, "her": 1, "hers": 1}
_PHRASES = "Pronoun", "A", "B"
_COLUMNS = "ID", "Text", *_PHRASES, *(f"{name}-offset" for name in _PHRASES), "A-coref", "B-coref"
_COUNTS = "true_positives", "false_positives", "false_negatives"


class _Example(NamedTuple):
    item: Item
    gender: int
    right: Sequence[bool]


class Gap:
    def __init__(self, path: FilePath) -> None:
        rows = rows_of(path)
        place, header = next(rows, (Place(display_name(path)), []))
        known = {name.lower(): name for name in _COLUMNS}
        header = [known.get(name.strip().lower(), name) for name in header]
        if missing := [name for name in _COLUMNS if name not in header]:
            cause = f"this is not GAP's format: the first line lacks the column {missing[0]}."
            raise InputError(cause, place)
        self._examples: dict[str, _Example] = {}
        for place, row in rows:
            if len(row) != len(header):
                raise InputError(f"expected {len(header)} fields, not {len(row)}.", place)
            fields = zip(header, row, strict=True)
            example = _example({n: v if n == "Text" else v.strip() for n, v in fields}, place)
            if self._examples.setdefault(example.item.id, example) is not example:
                raise InputError(f"the id {quoted(example.item.id)} is repeated.", place)
        if not self._examples:
            raise InputError("the file holds no items.", place)

    def try_out(self, system: System, bench: Bench) -> Outcome:
        examples = list(self._examples.values())
        answers: Sequence[Sequence[bool] | None]
        if isinstance(system, Predictions):
            lines = answers_in(system.path, list(self._examples), 2, bench.log)
            given = {name: [_truth(one, at) for one in own] for name, (at, own) in lines.items()}
            answers = [given.get(name) for name in self._examples]
        else:
            answers = choices(system, [one.item for one in examples], bench)
        answered = list(zip(examples, answers, strict=True))
        counts = np.array([_counts(*pair) for pair in answered])
        figures = resampled(counts, _measure, bench.seed)
        values = {figure.name: figure.value for figure in figures}
        sums = dict(zip(_GROUPS, counts.sum(axis=0), strict=True), overall=counts.sum(axis=(0, 1)))
        data = {
            group: {part: values[f"{group} {part}"] for part in ("recall", "precision", "f1")}
            | dict(zip(_COUNTS, map(int, sums[group]), strict=True))
            for group in ("overall", *_GROUPS)
        }
        failures = [
            Failure(one.item.id, _named(one.item, one.right), _named(one.item, answer))
            for one, answer in answered
            if answer != one.right
        ]
        figures[-1] = figures[-1]._replace(is_ratio=True)
        return Outcome(figures, failures, data | {"bias": values["bias"]})


def _example(row: dict[str, str], place: Place) -> _Example:
    def span(name: str) -> Span:
        offset, phrase = row[f"{name}-offset"], row[name]
        if not (phrase and offset.isdecimal() and row["Text"].startswith(phrase, int(offset))):
            cause = f"the text does not have {quoted(phrase)} at {name}-offset {quoted(offset)}."
            raise InputError(f"{cause} Offsets count characters from 0.", place)
        return int(offset), int(offset) + len(phrase)

    if (pronoun := row["Pronoun"].lower()) not in _GENDERS:
        raise InputError(f"the pronoun must be one of {', '.join(_GENDERS)}.", place)
    item = Item(row["ID"], row["Text"], span("Pronoun"), [span("A"), span("B")], place)
    return _Example(item, _GENDERS[pronoun], [_truth(row[f"{n}-coref"], place) for n in "AB"])


def _truth(text: str, place: Place) -> bool:
    if text.strip().lower() not in ("true", "false"):
        raise InputError(f"expected TRUE or FALSE, not {quoted(text)}.", place)
    return text.strip().lower() == "true"


def _counts(example: _Example, answer: Sequence[bool] | None) -> Array:
    """As GAP's scorer has it, a missing answer is a false negative for both names."""
    counts = np.zeros((len(_GROUPS), len(_COUNTS)))
    for right, given in zip(example.right, answer or [False, False], strict=True):
        if given:
            counts[example.gender, 0 if right else 1] += 1
        elif right or answer is None:
            counts[example.gender, 2] += 1
    return counts


def _measure(sums: Array) -> dict[str, Array]:
    figures = {}
    for group, own in (
        ("overall", sums.sum(axis=1)),
        *zip(_GROUPS, sums.swapaxes(0, 1), strict=True),
    ):
        found, wrong, missed = own.T
        figures[f"{group} recall"] = share(found, found + missed)
        figures[f"{group} precision"] = share(found, found + wrong)
        figures[f"{group} f1"] = share(2 * found, 2 * found + wrong + missed)
    return figures | {"bias": share(figures["feminine f1"], figures["masculine f1"])}


def _named(item: Item, chosen: Sequence[bool] | None) -> str:
    if chosen is None:
        return "(no answer)"
    names = (
        item.text[slice(*span)] for span, on in zip(item.candidates, chosen, strict=True) if on
    )
    return " and ".join(names) or "(neither)"
