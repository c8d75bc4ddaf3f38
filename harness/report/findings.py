"""All that the report shows, gathered in one pass over each corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from scorer.errors import ERROR_TYPES
from scorer.formats.reading import Documents
from scorer.result import DocumentScore

from ..analysis.errors import Diagnosed, diagnose, profile_of
from ..evaluation.comparison import Comparison
from ..evaluation.grading import grade_alike
from ..evaluation.scored_run import ScoredRun
from ..evaluation.summary import Cell, Scored, Tests, cells_of, scored, summarise
from ..experiments.contenders import Live
from ..experiments.experiment import Opener, checked_contenders, run_all, warnings_of
from ..pipeline.settings import RunSettings
from ..pipeline.trial import Trial
from ..plugins.systems import System
from ..products.names import names_of, pronoun_of
from .passages import Data, numbered, rows_of, text_of
from .verdicts import judged


class Findings(NamedTuple):
    # With each system in turn as the reference, and which of them comes first.
    comparisons: Sequence[Comparison]
    reference: int
    # For the page's script: each run that has a text, and each corpus.
    runs: Sequence[Data]
    corpora: Sequence[Data]


class _Examined(NamedTuple):
    scored: list[Scored]
    diagnosed: list[Diagnosed]
    text: Data


def gather(
    specs: Sequence[str],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    tests: Tests,
    opened: Opener,
) -> Findings:
    contenders, found = checked_contenders(specs, corpora, tests), list[Data]()

    def examine(run: ScoredRun, systems: Sequence[System]) -> list[Cell]:
        examined = list(run.each(systems, partial(_examine, systems)))
        found.append(_corpus(run, systems, examined))
        return cells_of(run, [one.scored for one in examined])

    entries, runs = run_all(contenders, corpora, settings, opened, examine)
    warnings = warnings_of(runs.values())
    comparisons = [
        summarise(entries, replace(tests, baseline=at), warnings, list(corpora))
        for at in range(len(entries))
    ]
    live = [
        {"name": own[0].name, "system": at}
        for at, one in enumerate(contenders)
        for own in (one.systems if isinstance(one, Live) else ())
    ]
    named = [{"name": name, **data} for name, data in zip(corpora, found, strict=True)]
    return Findings(comparisons, tests.reference([one.name for one in entries]), live, named)


def _examine(systems: Sequence[System], trial: Trial) -> _Examined:
    if not systems:
        return _Examined([], [], {})
    graded = grade_alike(trial, systems)
    diagnosed = [diagnose(trial, one) for one in graded]
    key = graded[0].key
    document, numbers = trial.tagged(key.document), numbered(key.headed.entities)
    every = chain(numbers, *(entity for one in graded for entity in one.output.entities))
    text = text_of(document, every) | {
        "id": trial.name,
        "genre": key.document.genre,
        "key": rows_of(numbers, {}),
        "pronouns": [at for at, mention in enumerate(numbers) if pronoun_of(document, mention)],
        "names": {
            numbers[entity[0]]: name.text
            for entity in key.headed.entities
            for name in (names_of(document, entity)[:1] if entity[1:] else ())
        },
        "runs": [
            judged(one, numbers, own.errors.values())
            for one, own in zip(graded, diagnosed, strict=True)
        ],
    }
    return _Examined([scored(one) for one in graded], diagnosed, text)


def _corpus(run: ScoredRun, systems: Sequence[System], examined: Sequence[_Examined]) -> Data:
    def conll(scores: Sequence[DocumentScore]) -> float:
        return run.result(scores).metrics["conll"].f1

    runs = []
    for at, system in enumerate(systems):
        scores, genres = (
            [one.scored[at].score for one in examined],
            dict[str, list[DocumentScore]](),
        )
        for score in scores:
            genres.setdefault(score.genre or "", []).append(score)
        gains = profile_of(run, system, [one.diagnosed[at] for one in examined]).gains
        runs.append(
            {
                "gains": [gains[kind] for kind in ERROR_TYPES],
                "genres": [[name, conll(own)] for name, own in genres.items() if name],
                "documents": [conll([score]) for score in scores],
                "failed": [at for at, score in enumerate(scores) if score.failed],
            }
        )
    documents = [one.text for one in examined if one.text]
    return {"singletons": run.scoring.singletons, "runs": runs, "documents": documents}
