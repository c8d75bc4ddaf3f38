"""From each system's counts per document to a comparison."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from scorer import InputError, Result
from scorer.fingerprint import short_hash
from scorer.metrics import CONLL
from scorer.problems import quoted, suggestion
from scorer.result import DocumentScore, compute_scores, signature

from ..pipeline.trial import Trial
from ..plugins.systems import System
from .aligned_output import AlignedOutput, align_output
from .comparison import Comparison, Pair, SystemResult
from .evaluator import Evaluator

_TIE = 1e-12
_FROM_PAIR = ("difference", "difference_interval", "p_value", "p_uncorrected")


@dataclass(frozen=True)
class SignificanceConfig:
    # Without a seed there are no intervals or p-values.
    seed: int | None = 0
    # The name or the place of the reference system, which is otherwise the first.
    baseline: str | int | None = None
    all_pairs: bool = False

    def reference(self, names: Sequence[str]) -> int:
        if isinstance(self.baseline, int):
            return self.baseline
        if self.baseline is not None and self.baseline not in names:
            hint = suggestion(self.baseline, names)
            raise InputError(
                f"the baseline {quoted(self.baseline, 200)} is none of the systems. {hint}"
            )
        return 0 if self.baseline is None else names.index(self.baseline)


class ScoredDocument(NamedTuple):
    """One system on one document."""

    score: DocumentScore
    other_singletons: DocumentScore
    seconds: float | None


class RunResult(NamedTuple):
    """One run of a system on one corpus."""

    result: Result
    conll_other_singletons: float
    seconds: float | None


class SystemRuns(NamedTuple):
    name: str
    # For each run, a cell for each corpus.
    cells: Sequence[Sequence[RunResult]]
    run_names: Sequence[str] = ()


def score_output(graded: AlignedOutput) -> ScoredDocument:
    other = graded.conll_counts(not graded.key.settings.singletons)
    return ScoredDocument(graded.score(), other, graded.output.seconds)


def _score_document(systems: Sequence[System], trial: Trial) -> list[ScoredDocument]:
    return [score_output(align_output(trial, system)) for system in systems]


def collect_results(
    run: Evaluator, documents: Iterable[Sequence[ScoredDocument]]
) -> list[RunResult]:
    cells = []
    for own in zip(*documents, strict=True):
        other = compute_scores([one.other_singletons.counts for one in own], run.scoring.average)
        times = [one.seconds for one in own if one.seconds is not None]
        result = run.result([one.score for one in own])
        cells.append(RunResult(result, other["conll"].f1, sum(times) if times else None))
    return cells


def score_systems(run: Evaluator, systems: Sequence[System]) -> list[RunResult]:
    return collect_results(run, run.each(systems, partial(_score_document, systems)))


def summarise_one_corpus(
    systems: Sequence[System], cells: Sequence[RunResult], tests: SignificanceConfig
) -> Comparison:
    entries = [SystemRuns(one.name, [[cell]]) for one, cell in zip(systems, cells, strict=True)]
    return summarise(entries, tests, cells[0].result.warnings)


def summarise(
    entries: Sequence[SystemRuns],
    tests: SignificanceConfig,
    warnings: Sequence[str],
    corpora: Sequence[str] = (),
) -> Comparison:
    rows = [_row(entry) for entry in entries]
    reference = tests.reference([row.name for row in rows])
    others = [at for at in range(len(rows)) if at != reference]
    tested = [(reference, at) for at in others] + list(combinations(others, 2)) * tests.all_pairs
    by_document = [_by_document(row) for row in rows] if tested else []
    pairs = [_pair(rows[a], rows[b], by_document[a], by_document[b]) for a, b in tested]
    if tests.seed is not None:
        from scorer.significance import significance

        intervals, found = significance([row.results for row in rows], tested, tests.seed)
        rows = [replace(row, interval=own) for row, own in zip(rows, intervals, strict=True)]
        pairs = [pair._replace(**test._asdict()) for pair, test in zip(pairs, found, strict=True)]
    for at, pair in zip(others, pairs, strict=False):
        tested_as = {name: getattr(pair, name) for name in _FROM_PAIR}
        rows[at] = replace(rows[at], **tested_as)
    each = {
        name: summarise([_on_corpus(entry, at) for entry in entries], tests, ())
        for at, name in enumerate(corpora if corpora[1:] else ())
    }
    return Comparison(rows, _signature(rows, tests), warnings, pairs, each)


def _on_corpus(entry: SystemRuns, corpus: int) -> SystemRuns:
    return entry._replace(cells=[[run[corpus]] for run in entry.cells])


def _row(entry: SystemRuns) -> SystemResult:
    cells = [cell for run in entry.cells for cell in run]
    times = [cell.seconds for cell in cells if cell.seconds is not None]
    return SystemResult(
        entry.name,
        [[cell.result for cell in run] for run in entry.cells],
        fmean(cell.conll_other_singletons for cell in cells),
        sum(times) if times else None,
        entry.run_names,
    )


def _by_document(row: SystemResult) -> list[float]:
    """CoNLL, as the mean over runs."""

    def conll(document: DocumentScore) -> float:
        return compute_scores([{name: document.counts[name] for name in CONLL}])["conll"].f1

    runs = ([conll(one) for result in run for one in result.documents] for run in row.results)
    return [fmean(scores) for scores in zip(*runs, strict=True)]


def _pair(
    reference: SystemResult, system: SystemResult, theirs: Sequence[float], own: Sequence[float]
) -> Pair:
    gaps = (mine - other for mine, other in zip(own, theirs, strict=True))
    signs = Counter((gap > _TIE) - (gap < -_TIE) for gap in gaps)
    difference = system.metrics["conll"].f1 - reference.metrics["conll"].f1
    return Pair(system.name, reference.name, difference, signs[1], signs[0], signs[-1])


def _signature(rows: Sequence[SystemResult], tests: SignificanceConfig) -> str:
    runs = [run for row in rows for run in row.results]
    documents = [document for run in runs for result in run for document in result.documents]
    # A stored run may have used the default parser where today's systems need none.
    inputs = [_merged(result.inputs for result in own) for own in zip(*runs, strict=True)]
    parts = _merged(inputs)
    if inputs[1:]:
        for name in parts.keys() & {"key", "trees"}:
            parts[name] = short_hash(own[name].encode() for own in inputs)
        parts = {"corpora": str(len(inputs)), **parts}
    parts |= {} if tests.seed is None else {"seed": str(tests.seed)}
    matches = "+".join(sorted({result.settings.match or "exact" for result in runs[0]}))
    return f"match:{matches}|" + signature(runs[0][0].settings, documents, parts).partition("|")[2]


def _merged(each: Iterable[Mapping[str, str]]) -> dict[str, str]:
    return {name: value for inputs in each for name, value in inputs.items()}


Tests, Cell, Scored = SignificanceConfig, RunResult, ScoredDocument  # TEMP-ALIAS
cells_of, scored, run_systems = collect_results, score_output, score_systems  # TEMP-ALIAS
on_one_corpus = summarise_one_corpus  # TEMP-ALIAS
