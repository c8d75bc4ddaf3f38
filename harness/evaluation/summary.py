"""Score systems on each document, and summarise their counts as a comparison."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, combinations
from statistics import fmean
from typing import NamedTuple

from scorer import InputError, Result
from scorer.counts import Counts
from scorer.fingerprint import short_hash
from scorer.metrics import CONLL, count_all
from scorer.problems import quoted, suggestion
from scorer.result import DocumentScore, compute_scores, signature
from scorer.significance import TIE_TOLERANCE, significance

from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import System
from .aligned_output import AlignedOutput, align_output
from .comparison import TEST_FIELDS, Comparison, Pair, SystemResult
from .evaluator import Evaluator
from .link_tests import link_tests


@dataclass(frozen=True)
class SignificanceConfig:
    """Which pairs of systems are tested, and with which seed."""

    # Without a seed there are no intervals or p-values.
    seed: int | None = 0
    # The name or the index of the reference system, which is otherwise the first.
    baseline: str | int | None = None
    all_pairs: bool = False

    def reference(self, names: Sequence[str]) -> int:
        """Return the index of the reference system."""
        if not isinstance(self.baseline, str):
            return self.baseline or 0
        if self.baseline not in names:
            cause = f"the baseline {quoted(self.baseline, 200)} is none of the systems."
            raise InputError(f"{cause} {suggestion(self.baseline, names)}")
        return names.index(self.baseline)


class ScoredDocument(NamedTuple):
    """One system on one document."""

    score: DocumentScore
    # The counts of CoNLL's metrics under the opposite setting for singletons.
    other_singletons: Mapping[str, Counts]
    seconds: float | None


class RunResult(NamedTuple):
    """One run of a system on one corpus."""

    result: Result
    conll_other_singletons: float
    seconds: float | None


class SystemRuns(NamedTuple):
    """One system's results, by run and then by corpus."""

    name: str
    runs: Sequence[Sequence[RunResult]]
    run_names: Sequence[str] = ()


def score_output(aligned: AlignedOutput) -> ScoredDocument:
    """Count one output both with and without singletons."""
    other = aligned.alignment(not aligned.key.settings.singletons)
    return ScoredDocument(aligned.score(), count_all(other, CONLL), aligned.output.seconds)


def _score_document(systems: Sequence[System], document: PreparedDocument) -> list[ScoredDocument]:
    return [score_output(align_output(document, system)) for system in systems]


def _total_seconds(parts: Iterable[ScoredDocument | RunResult]) -> float | None:
    times = [part.seconds for part in parts if part.seconds is not None]
    return sum(times) if times else None


def collect_results(
    evaluator: Evaluator, documents: Iterable[Sequence[ScoredDocument]]
) -> list[RunResult]:
    """Turn each document's scores, one for each system, into each system's result."""
    results = []
    for scored in zip(*documents, strict=True):
        result = evaluator.result([document.score for document in scored])
        counts = [document.other_singletons for document in scored]
        conll = compute_scores(counts, result.settings.average)["conll"].f1
        results.append(RunResult(result, conll, _total_seconds(scored)))
    return results


def score_systems(evaluator: Evaluator, systems: Sequence[System]) -> list[RunResult]:
    """Run and score the systems in one pass over the evaluator's corpus."""
    return collect_results(evaluator, evaluator.each(systems, partial(_score_document, systems)))


def summarise_one_corpus(
    systems: Sequence[System], results: Sequence[RunResult], config: SignificanceConfig
) -> Comparison:
    """Compare systems that each have one run on one corpus."""
    runs = [SystemRuns(system.name, [[run]]) for system, run in zip(systems, results, strict=True)]
    return summarise(runs, config, results[0].result.warnings)


def summarise(
    systems: Sequence[SystemRuns],
    config: SignificanceConfig,
    warnings: Sequence[str],
    corpora: Sequence[str] = (),
) -> Comparison:
    """Compare the systems over all corpora and, if there are several, on each of them."""
    rows = [_system_result(system) for system in systems]
    reference = config.reference([row.name for row in rows])
    others = [index for index in range(len(rows)) if index != reference]
    tested = [(reference, index) for index in others]
    if config.all_pairs:
        tested += combinations(others, 2)
    by_document = [_conll_by_document(row) for row in rows] if tested else []
    pairs = [_pair(rows[a], rows[b], by_document[a], by_document[b]) for a, b in tested]
    # Documents that share entities cannot be resampled, and one pool is nothing to sample from.
    seed = None if rows[0].results[0][0].settings.across_documents == "all" else config.seed
    if seed is not None:
        intervals, tests = significance([row.results for row in rows], tested, seed)
        rows = [replace(row, interval=span) for row, span in zip(rows, intervals, strict=True)]
        pairs = [pair._replace(**test._asdict()) for pair, test in zip(pairs, tests, strict=True)]
        warnings = (*warnings, *_single_run_warnings((rows[a], rows[b]) for a, b in tested))
    for index, pair in zip(others, pairs, strict=False):
        rows[index] = replace(rows[index], **{name: getattr(pair, name) for name in TEST_FIELDS})
    by_corpus = {
        name: summarise([_on_corpus(system, index) for system in systems], config, ())
        for index, name in enumerate(corpora if len(corpora) > 1 else ())
    }
    links = link_tests(rows, reference, seed)
    return Comparison(rows, _signature(rows, seed), warnings, pairs, by_corpus, link_tests=links)


def _single_run_warnings(pairs: Iterable[tuple[SystemResult, SystemResult]]) -> list[str]:
    """Warn of each system whose one run is tested against several runs of another."""
    mixed = (pair for pair in pairs if any(system.sd for system in pair))
    names = dict.fromkeys(system.name for pair in mixed for system in pair if not system.sd)
    return [
        f"{quoted(name, 200)} has one run, so its variation between runs is unknown and is taken "
        "as 0. If it depends on a seed, its p-values are too small: give several runs."
        for name in names
    ]


def _on_corpus(system: SystemRuns, corpus: int) -> SystemRuns:
    return system._replace(runs=[[run[corpus]] for run in system.runs])


def _system_result(system: SystemRuns) -> SystemResult:
    results = [[corpus.result for corpus in run] for run in system.runs]
    conll = fmean(corpus.conll_other_singletons for corpus in chain(*system.runs))
    seconds = _total_seconds(chain(*system.runs))
    return SystemResult(system.name, results, conll, seconds, system.run_names)


def _conll_by_document(system: SystemResult) -> list[float]:
    """Return each document's CoNLL score, averaged over the runs."""

    def conll(document: DocumentScore) -> float:
        return compute_scores([{key: document.counts[key] for key in CONLL}])["conll"].f1

    runs = ([conll(doc) for result in run for doc in result.documents] for run in system.results)
    return [fmean(scores) for scores in zip(*runs, strict=True)]


def _pair(
    reference: SystemResult, system: SystemResult, before: Sequence[float], after: Sequence[float]
) -> Pair:
    """Compare two systems, given the reference's and the system's score on each document."""
    gains = (new - old for old, new in zip(before, after, strict=True))
    signs = Counter((gain > TIE_TOLERANCE) - (gain < -TIE_TOLERANCE) for gain in gains)
    difference = system.metrics["conll"].f1 - reference.metrics["conll"].f1
    return Pair(system.name, reference.name, difference, signs[1], signs[0], signs[-1])


def _signature(systems: Sequence[SystemResult], seed: int | None) -> str:
    runs = [run for system in systems for run in system.results]
    # Inputs are merged, as a stored run may have used a parser where the other systems need none.
    corpora = [_merged(result.inputs for result in corpus) for corpus in zip(*runs, strict=True)]
    parts = _merged(corpora)
    if len(corpora) > 1:
        for name in parts.keys() & {"key", "trees"}:
            parts[name] = short_hash(inputs[name].encode() for inputs in corpora)
        parts = {"corpora": str(len(corpora)), **parts}
    return signature(list(chain(*runs)), parts | ({} if seed is None else {"seed": str(seed)}))


def _merged(mappings: Iterable[Mapping[str, str]]) -> dict[str, str]:
    return {name: value for mapping in mappings for name, value in mapping.items()}
