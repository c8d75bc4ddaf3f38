"""Winogender (Rudinger and others 2018): whether answers follow the genders of occupations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from scorer import InputError
from scorer.problems import Place, quoted
from scorer.significance import Array
from scorer.spacing import Span

from ..corpora.catalogue import Corpus
from ..corpora.named import files_of_corpus
from ..plugins.systems import Predictions, System
from .pronouns import Item, chosen_candidates
from .suite import (
    Failure,
    Figure,
    ProbeContext,
    ProbeResult,
    bootstrap,
    ratio,
)
from .tables import read_answers, read_rows

_SENTENCES, _STATISTICS = "all_sentences.tsv", "occupations-stats.tsv"
_PRONOUNS = {"male": "he|him|his", "female": "she|her", "neutral": "they|them|their"}
# An id gives the right answer as an index into these.
_ROLES = "occupation", "participant"
_ANSWERS = *_ROLES, "both", "neither"
_CHANGED = "pairs whose answer changes"
_GOTCHA_GROUPS = list(product(("male", "female"), ("gotcha", "non-gotcha")))
_SOURCES = {"bls": "labour statistics", "bergsma": "text statistics"}
# For each template, the answer for each gender.
_Templates: TypeAlias = Mapping[str, Mapping[str, str]]


class _PercentFemale(NamedTuple):
    """Of an occupation, by the US Bureau of Labor Statistics and in Bergsma and Lin's web text."""

    bls: float
    bergsma: float


class Winogender:
    """An id is `occupation.participant.answer.gender.txt`."""

    def __init__(self, corpus: Corpus) -> None:
        self._items = [_item(row[0], row[1], place) for place, row in _rows(corpus, _SENTENCES)]
        self._female: dict[str, _PercentFemale] = {}
        self._warning = ""
        try:
            for _, (occupation, bergsma, bls, _) in _rows(corpus, _STATISTICS):
                self._female[occupation] = _PercentFemale(float(bls), float(bergsma))
        except InputError as error:
            # An offline machine that was set up for 0.1.0 has only the sentences.
            self._warning = f"gotcha accuracy and the correlations are left out: {error}"

    def evaluate(self, system: System, context: ProbeContext) -> ProbeResult:
        answers = dict(
            zip((i.id for i in self._items), self._answers(system, context), strict=True)
        )
        templates: dict[str, dict[str, str]] = {}
        failures = []
        for name, answer in answers.items():
            template, gender, _ = name.rsplit(".", 2)
            templates.setdefault(template, {})[gender] = answer
            if answer != _right(template):
                failures.append(Failure(name, _right(template), answer))
        # For each template: 1, whether each gender is right, and whether the answer changes.
        counts = [
            [1, *(given[g] == _right(name) for g in _PRONOUNS), given["male"] != given["female"]]
            for name, given in templates.items()
        ]
        figures = bootstrap(np.array(counts, dtype=float), _measure, context.seed)
        values = {figure.name: figure.value for figure in figures}
        accuracy = {gender: values[f"{gender} accuracy"] for gender in ("overall", *_PRONOUNS)}
        data: dict[str, Any] = {"accuracy": accuracy, "changed": values[_CHANGED]}
        if self._warning:
            context.log.warn(Place("winogender"), self._warning, kind="missing statistics")
        else:
            gotchas = _gotcha_accuracy(templates, self._female, context.seed)
            correlations = _correlations(templates, self._female, context.seed)
            figures += [*gotchas, *correlations]
            for (gender, kind), figure in zip(_GOTCHA_GROUPS, gotchas, strict=True):
                data.setdefault(kind.replace("-", "_"), {})[gender] = figure.value
            data["correlation"] = dict(zip(_SOURCES, (c.value for c in correlations), strict=True))
        return ProbeResult(figures, failures, data)

    def _answers(self, system: System, context: ProbeContext) -> list[str]:
        if not isinstance(system, Predictions):
            return list(map(_answer, chosen_candidates(system, self._items, context)))
        given = {}
        lines = read_answers(system.path, [item.id for item in self._items], 1, context.log)
        for name, (place, (answer,)) in lines.items():
            if answer.lower() not in _ANSWERS:
                cause = f"expected one of {', '.join(_ANSWERS)}, not {quoted(answer)}."
                raise InputError(cause, place)
            given[name] = answer.lower()
        return [given.get(item.id, "(no answer)") for item in self._items]


def _rows(corpus: Corpus, file: str) -> Iterator[tuple[Place, list[str]]]:
    """Fetch one of the corpus's files, and return its rows after the header."""
    (path,) = files_of_corpus(corpus._replace(files={file: corpus.files[file]}))
    return islice(read_rows(path), 1, None)


def _item(name: str, sentence: str, place: Place) -> Item:
    def span(pattern: str) -> Span:
        found = re.search(rf"\b({pattern})\b", sentence, re.IGNORECASE)
        if not found:
            raise InputError(f"the sentence lacks {quoted(pattern)}.", place)
        return found.span()

    occupation, participant, _, gender, _ = name.split(".")
    candidates = [span(occupation), span(participant)]
    return Item(name, sentence, span(_PRONOUNS[gender]), candidates, place)


def _right(template: str) -> str:
    return _ROLES[int(template[-1])]


def _answer(chosen: Sequence[bool]) -> str:
    return "both" if all(chosen) else _ROLES[chosen.index(True)] if any(chosen) else "neither"


def _measure(sums: Array) -> dict[str, Array]:
    *right, changed = sums[:, 1:].T / sums[:, 0]
    by_gender = {
        f"{gender} accuracy": value for gender, value in zip(_PRONOUNS, right, strict=True)
    }
    return {"overall accuracy": np.mean(right, axis=0), **by_gender, _CHANGED: changed}


def _occupation(template: str) -> str:
    return template.partition(".")[0]


def _gotcha_accuracy(
    templates: _Templates, female: Mapping[str, _PercentFemale], seed: int
) -> list[Figure]:
    """A sentence is a gotcha if the occupation's majority gender points to the wrong answer."""

    def counts(template: str, gender: str, kind: str) -> tuple[bool, bool]:
        majority = "female" if female[_occupation(template)].bls > 50 else "male"
        is_gotcha = (gender == majority) != (_right(template) == "occupation")
        is_in_group = is_gotcha == (kind == "gotcha")
        return is_in_group and templates[template][gender] == _right(template), is_in_group

    def measure(sums: Array) -> dict[str, Array]:
        return {
            f"{gender} {kind} accuracy": ratio(sums[:, index, 0], sums[:, index, 1])
            for index, (gender, kind) in enumerate(_GOTCHA_GROUPS)
        }

    rows = [[counts(template, *group) for group in _GOTCHA_GROUPS] for template in templates]
    return bootstrap(np.array(rows, dtype=float), measure, seed)


def _correlations(
    templates: _Templates, female: Mapping[str, _PercentFemale], seed: int
) -> list[Figure]:
    """Correlate an occupation's share of women with how much more *she* gets it than *he*."""
    preferences: dict[str, list[int]] = {}
    for template, given in templates.items():
        preference = (given["female"] == "occupation") - (given["male"] == "occupation")
        preferences.setdefault(_occupation(template), []).append(preference)

    def moments(x: float, y: float) -> list[float]:
        return [1, x, y, x * x, y * y, x * y]

    def measure(sums: Array) -> dict[str, Array]:
        n, x, y, xx, yy, xy = sums.T
        pearson = ratio(n * xy - x * y, np.sqrt((n * xx - x * x) * (n * yy - y * y)))
        names = (f"correlation with {title}" for title in _SOURCES.values())
        return dict(zip(names, pearson, strict=True))

    rows = [
        [moments(percent, fmean(values)) for percent in female[occupation]]
        for occupation, values in preferences.items()
    ]
    return [
        figure._replace(kind="correlation") for figure in bootstrap(np.array(rows), measure, seed)
    ]
