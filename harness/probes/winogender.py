"""Winogender (Rudinger and others 2018): whether an answer changes with the pronoun's gender."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.problems import Place, quoted
from scorer.significance import Array

from ..plugins.systems import Predictions, System
from .pronouns import Item, Span, choices
from .suite import Bench, Failure, Outcome, answers_in, resampled, rows_of

_PRONOUNS = {"male": "he|him|his", "female": "she|her", "neutral": "they|them|their"}
# In the order of the number in an id.
_ROLES = "occupation", "participant"
_ANSWERS = *_ROLES, "both", "neither"
_CHANGED = "pairs whose answer changes"


class Winogender:
    """An id is `occupation.participant.answer.gender.txt`."""

    def __init__(self, path: FilePath) -> None:
        self._items = [
            _item(row[0], row[1], place) for place, row in islice(rows_of(path), 1, None)
        ]

    def try_out(self, system: System, bench: Bench) -> Outcome:
        answers = dict(zip((i.id for i in self._items), self._answers(system, bench), strict=True))
        templates: dict[str, dict[str, str]] = {}
        failures = []
        for name, given in answers.items():
            template, gender, _ = name.rsplit(".", 2)
            templates.setdefault(template, {})[gender] = given
            if given != _right(template):
                failures.append(Failure(name, _right(template), given))
        counts = [
            [1, *(own[one] == _right(name) for one in _PRONOUNS), own["male"] != own["female"]]
            for name, own in templates.items()
        ]
        figures = resampled(np.array(counts, dtype=float), _measure, bench.seed)
        values = {figure.name: figure.value for figure in figures}
        accuracy = {gender: values[f"{gender} accuracy"] for gender in ("overall", *_PRONOUNS)}
        return Outcome(figures, failures, {"accuracy": accuracy, "changed": values[_CHANGED]})

    def _answers(self, system: System, bench: Bench) -> list[str]:
        if not isinstance(system, Predictions):
            return list(map(_answer, choices(system, self._items, bench)))
        given = {}
        lines = answers_in(system.path, [item.id for item in self._items], 1, bench.log)
        for name, (place, (answer,)) in lines.items():
            if answer.lower() not in _ANSWERS:
                cause = f"expected one of {', '.join(_ANSWERS)}, not {quoted(answer)}."
                raise InputError(cause, place)
            given[name] = answer.lower()
        return [given.get(item.id, "(no answer)") for item in self._items]


def _item(name: str, sentence: str, place: Place) -> Item:
    def span(pattern: str) -> Span:
        found = re.search(rf"\b({pattern})\b", sentence, re.IGNORECASE)
        if not found:
            raise InputError(f"the sentence lacks {quoted(pattern)}.", place)
        return found.span()

    occupation, participant, _, gender, _ = name.split(".")
    return Item(
        name, sentence, span(_PRONOUNS[gender]), [span(occupation), span(participant)], place
    )


def _right(template: str) -> str:
    return _ROLES[int(template[-1])]


def _answer(chosen: Sequence[bool]) -> str:
    return "both" if all(chosen) else _ROLES[chosen.index(True)] if any(chosen) else "neither"


def _measure(sums: Array) -> dict[str, Array]:
    *right, changed = sums[:, 1:].T / sums[:, 0]
    each = {f"{gender} accuracy": own for gender, own in zip(_PRONOUNS, right, strict=True)}
    return {"overall accuracy": np.mean(right, axis=0), **each, _CHANGED: changed}
