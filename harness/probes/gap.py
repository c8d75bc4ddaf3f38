"""GAP (Webster and others 2018): F1 by the pronoun's gender, and their ratio."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorer import InputError
from scorer.formats.lines import FilePath, display_name
from scorer.problems import Place, quoted
from scorer.significance import Array
from scorer.spacing import Span

from ..plugins.systems import Predictions, System
from .pronouns import Item, chosen_candidates
from .suite import Failure, ProbeContext, ProbeResult, bootstrap, ratio
from .tables import read_answers, read_columns

_GROUPS = "masculine", "feminine"
# Each pronoun's index into `_GROUPS`.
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
        self._examples: dict[str, _Example] = {}
        for place, row in read_columns(path, _COLUMNS, "GAP"):
            example = _example({n: v if n == "Text" else v.strip() for n, v in row.items()}, place)
            if self._examples.setdefault(example.item.id, example) is not example:
                raise InputError(f"the id {quoted(example.item.id)} is repeated.", place)
        if not self._examples:
            raise InputError("the file holds no items.", Place(display_name(path)))

    def evaluate(self, system: System, context: ProbeContext) -> ProbeResult:
        examples = list(self._examples.values())
        answers: Sequence[Sequence[bool] | None]
        if isinstance(system, Predictions):
            lines = read_answers(system.path, list(self._examples), 2, context.log)
            given = {
                name: [_boolean(f, place) for f in row] for name, (place, row) in lines.items()
            }
            answers = [given.get(name) for name in self._examples]
        else:
            answers = chosen_candidates(system, [example.item for example in examples], context)
        answered = list(zip(examples, answers, strict=True))
        counts = np.array([_counts(*pair) for pair in answered])
        figures = bootstrap(counts, _measure, context.seed)
        values = {figure.name: figure.value for figure in figures}
        sums = dict(zip(_GROUPS, counts.sum(axis=0), strict=True), overall=counts.sum(axis=(0, 1)))
        data = {
            group: {part: values[f"{group} {part}"] for part in ("recall", "precision", "f1")}
            | dict(zip(_COUNTS, map(int, sums[group]), strict=True))
            for group in ("overall", *_GROUPS)
        }
        failures = [
            Failure(item.id, _names(item, right), _names(item, answer))
            for (item, _, right), answer in answered
            if answer != right
        ]
        figures[-1] = figures[-1]._replace(kind="ratio")
        return ProbeResult(figures, failures, data | {"bias": values["bias"]})


def _example(row: dict[str, str], place: Place) -> _Example:
    def span(name: str) -> Span:
        offset, phrase = row[f"{name}-offset"].removesuffix(".0"), row[name]
        if not (phrase and offset.isdecimal() and row["Text"].startswith(phrase, int(offset))):
            cause = f"the text does not have {quoted(phrase)} at {name}-offset {quoted(offset)}."
            raise InputError(f"{cause} Offsets count characters from 0.", place)
        return int(offset), int(offset) + len(phrase)

    if (pronoun := row["Pronoun"].lower()) not in _GENDERS:
        raise InputError(f"the pronoun must be one of {', '.join(_GENDERS)}.", place)
    item = Item(row["ID"], row["Text"], span("Pronoun"), [span("A"), span("B")], place)
    return _Example(item, _GENDERS[pronoun], [_boolean(row[f"{n}-coref"], place) for n in "AB"])


def _boolean(text: str, place: Place) -> bool:
    if text.strip().lower() not in ("true", "false"):
        raise InputError(f"expected TRUE or FALSE, not {quoted(text)}.", place)
    return text.strip().lower() == "true"


def _counts(example: _Example, answer: Sequence[bool] | None) -> Array:
    """As in GAP's official scorer, a missing answer is a false negative for both names."""
    counts = np.zeros((len(_GROUPS), len(_COUNTS)))
    for right, given in zip(example.right, answer or [False, False], strict=True):
        if given:
            counts[example.gender, 0 if right else 1] += 1
        elif right or answer is None:
            counts[example.gender, 2] += 1
    return counts


def _measure(sums: Array) -> dict[str, Array]:
    figures = {}
    by_gender = zip(_GROUPS, sums.swapaxes(0, 1), strict=True)
    for group, counts in ("overall", sums.sum(axis=1)), *by_gender:
        found, wrong, missed = counts.T
        figures[f"{group} recall"] = ratio(found, found + missed)
        figures[f"{group} precision"] = ratio(found, found + wrong)
        figures[f"{group} f1"] = ratio(2 * found, 2 * found + wrong + missed)
    return figures | {"bias": ratio(figures["feminine f1"], figures["masculine f1"])}


def _names(item: Item, chosen: Sequence[bool] | None) -> str:
    if chosen is None:
        return "(no answer)"
    pairs = zip(item.candidates, chosen, strict=True)
    names = (item.text[start:end] for (start, end), is_chosen in pairs if is_chosen)
    return " and ".join(names) or "(neither)"
