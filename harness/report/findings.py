"""All that the report shows, gathered in one pass over each corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from scorer.error_types import ERROR_TYPES
from scorer.formats.reading import Documents
from scorer.result import DocumentScore

from ..analysis.errors import Diagnosed, diagnose, profile_of
from ..evaluation.aligned_output import align_outputs
from ..evaluation.comparison import Comparison
from ..evaluation.evaluator import Evaluator
from ..evaluation.summary import (
    RunResult,
    ScoredDocument,
    SignificanceConfig,
    collect_results,
    score_output,
    summarise,
)
from ..experiments.experiment import EvaluatorFactory, checked_systems, evaluate_all, warnings_of
from ..experiments.system_specs import RunnableSystem
from ..pipeline.inputs import PreparedDocument
from ..pipeline.settings import RunSettings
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
    scored: list[ScoredDocument]
    diagnosed: list[Diagnosed]
    text: Data


def gather(
    specs: Sequence[str],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    tests: SignificanceConfig,
    opened: EvaluatorFactory,
) -> Findings:
    contenders, found = checked_systems(specs, corpora, tests), list[Data]()

    def examine(run: Evaluator, systems: Sequence[System]) -> list[RunResult]:
        examined = list(run.each(systems, partial(_examine, systems)))
        found.append(_corpus(run, systems, examined))
        return collect_results(run, [one.scored for one in examined])

    entries, runs = evaluate_all(contenders, corpora, settings, opened, examine)
    warnings = warnings_of(runs.values())
    comparisons = [
        summarise(entries, replace(tests, baseline=at), warnings, list(corpora))
        for at in range(len(entries))
    ]
    live = [
        {"name": own[0].name, "system": at}
        for at, one in enumerate(contenders)
        for own in (one.systems if isinstance(one, RunnableSystem) else ())
    ]
    named = [{"name": name, **data} for name, data in zip(corpora, found, strict=True)]
    return Findings(comparisons, tests.reference([one.name for one in entries]), live, named)


def _examine(systems: Sequence[System], prepared: PreparedDocument) -> _Examined:
    if not systems:
        return _Examined([], [], {})
    aligned = align_outputs(prepared, systems)
    diagnosed = [diagnose(prepared, one) for one in aligned]
    key = aligned[0].key
    document, numbers = prepared.tagged(key.document), numbered(key.headed.entities)
    every = chain(numbers, *(entity for one in aligned for entity in one.output.entities))
    text = text_of(document, every) | {
        "id": prepared.name,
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
            for one, own in zip(aligned, diagnosed, strict=True)
        ],
    }
    return _Examined([score_output(one) for one in aligned], diagnosed, text)


def _corpus(run: Evaluator, systems: Sequence[System], examined: Sequence[_Examined]) -> Data:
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
