"""Gathers what the report shows, in one pass over each corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from resolvers.english.names.display import names_of, pronoun_of
from scorer.error_types import ERROR_TYPES
from scorer.formats.reading import Documents
from scorer.result import DocumentScore

from ..analysis.errors import DocumentErrors, document_errors, error_profile
from ..evaluation.aligned_output import align_outputs
from ..evaluation.comparison import Comparison
from ..evaluation.evaluator import Evaluator
from ..evaluation.experiment import EvaluatorFactory, checked_systems, evaluate_all, warnings_of
from ..evaluation.summary import (
    RunResult,
    ScoredDocument,
    SignificanceConfig,
    collect_results,
    score_output,
    summarise,
)
from ..evaluation.system_specs import RunnableSystem
from ..pipeline.inputs import PreparedDocument
from ..pipeline.settings import RunSettings
from ..plugins.systems import System
from .passages import SHORT_ROWS, Data, number_entities, text_of
from .paths import path_shortener
from .reasons import rows_of
from .verdicts import verdict_data


class ReportData(NamedTuple):
    # A comparison with each system as the reference, and the index of the one shown first.
    comparisons: Sequence[Comparison]
    reference: int
    # For the page's script: each run that has output to show, and each corpus.
    runs: Sequence[Data]
    corpora: Sequence[Data]


class _DocumentData(NamedTuple):
    scored: list[ScoredDocument]
    errors: list[DocumentErrors]
    text: Data


def gather(
    specs: Sequence[str],
    corpora: Mapping[str, Documents],
    settings: RunSettings,
    tests: SignificanceConfig,
    open_evaluator: EvaluatorFactory,
) -> ReportData:
    checked, corpus_data = checked_systems(specs, corpora, tests), list[Data]()

    def examine(run: Evaluator, systems: Sequence[System]) -> list[RunResult]:
        documents = list(run.each(systems, partial(_examine, systems)))
        corpus_data.append(_corpus(run, systems, documents))
        return collect_results(run, [document.scored for document in documents])

    entries, runs = evaluate_all(checked, corpora, settings, open_evaluator, examine)
    reference = tests.reference([entry.name for entry in entries])
    warnings = warnings_of(runs.values())
    shorten = path_shortener([*(entry.name for entry in entries), *warnings])
    entries = [entry._replace(name=shorten(entry.name)) for entry in entries]
    warnings = tuple(map(shorten, warnings))
    comparisons = [
        summarise(entries, replace(tests, baseline=i), warnings, list(corpora))
        for i in range(len(entries))
    ]
    runnable = [
        {"name": shorten(by_corpus[0].name), "system": i}
        for i, spec in enumerate(checked)
        for by_corpus in (spec.systems if isinstance(spec, RunnableSystem) else ())
    ]
    named = [{"name": name, **data} for name, data in zip(corpora, corpus_data, strict=True)]
    return ReportData(comparisons, reference, runnable, named)


def _examine(systems: Sequence[System], prepared: PreparedDocument) -> _DocumentData:
    if not systems:
        return _DocumentData([], [], {})
    aligned = align_outputs(prepared, systems)
    errors = [document_errors(prepared, side) for side in aligned]
    key = aligned[0].key
    document, numbers = prepared.tagged(key.document), number_entities(key.headed.entities)
    mentions = chain(numbers, *(entity for side in aligned for entity in side.output.entities))
    pairs = zip(aligned, errors, strict=True)
    runs = [verdict_data(side, numbers, found.errors.values()) for side, found in pairs]
    text = text_of(document, mentions, SHORT_ROWS) | {
        "id": prepared.name,
        "genre": key.document.genre,
        "key": rows_of(numbers, {}),
        "pronouns": [i for i, mention in enumerate(numbers) if pronoun_of(document, mention)],
        "names": {
            numbers[entity[0]]: name.text
            for entity in key.headed.entities
            for name in (names_of(document, entity)[:1] if len(entity) > 1 else ())
        },
        "runs": runs,
    }
    return _DocumentData([score_output(side) for side in aligned], errors, text)


def _corpus(run: Evaluator, systems: Sequence[System], documents: Sequence[_DocumentData]) -> Data:
    def conll(scores: Sequence[DocumentScore]) -> float:
        return run.result(scores).metrics["conll"].f1

    runs = []
    for i, system in enumerate(systems):
        scores = [document.scored[i].score for document in documents]
        genres: dict[str, list[DocumentScore]] = {}
        for score in scores:
            genres.setdefault(score.genre or "", []).append(score)
        gains = error_profile(run, system, [document.errors[i] for document in documents]).gains
        runs.append(
            {
                "gains": [gains[kind] for kind in ERROR_TYPES],
                "genres": [[name, conll(group)] for name, group in genres.items() if name],
                "documents": [conll([score]) for score in scores],
                "failed": [i for i, score in enumerate(scores) if score.failed],
            }
        )
    texts = [document.text for document in documents if document.text]
    return {"singletons": run.scoring.singletons, "runs": runs, "documents": texts}
