"""Scoring several systems on one corpus, and testing their differences."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from scorer import InputError, Result
from scorer.formats.lines import FilePath
from scorer.key import Key
from scorer.result import JSON_VERSION, DocumentScore, metrics_to_dict, signature
from scorer.settings import Average, Heads, Match, Settings, Zeros

from .corpora import SAMPLE
from .evaluation import Evaluation, Task, Trial
from .running import Output
from .systems import System, systems_named

if TYPE_CHECKING:
    from scorer.significance import Interval


@dataclass(frozen=True)
class SystemResult:
    name: str
    result: Result
    # CoNLL with singletons if `result` is without them, and the other way round.
    conll_other_singletons: float
    # Spent in the resolver itself; None for a file of predictions.
    seconds: float | None
    # Of CoNLL, from the first system. The rest are None where they were not computed.
    difference: float | None = None
    interval: "Interval | None" = None
    difference_interval: "Interval | None" = None
    p_value: float | None = None
    p_uncorrected: float | None = None


@dataclass(frozen=True)
class Comparison:
    """Each system's figures, in the order given."""

    systems: Sequence[SystemResult]
    signature: str
    warnings: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        """What `compare --format json` prints. Times are left out, so that it is repeatable."""
        return {
            "version": JSON_VERSION,
            "signature": self.signature,
            "warnings": list(self.warnings),
            "systems": [
                {
                    "name": system.name,
                    "metrics": metrics_to_dict(system.result.metrics),
                    "conll_other_singletons": system.conll_other_singletons,
                    "difference": system.difference,
                    "interval": system.interval and list(system.interval),
                    "difference_interval": system.difference_interval
                    and list(system.difference_interval),
                    "p_value": system.p_value,
                    "p_uncorrected": system.p_uncorrected,
                }
                for system in self.systems
            ],
        }


class Scored(NamedTuple):
    """One system on one document."""

    score: DocumentScore
    other_singletons: DocumentScore
    seconds: float | None


def score_output(key: Key, output: Output) -> Scored:
    headed = key.heads_of(output.response)
    modes = key.settings.singletons, not key.settings.singletons
    chosen, other = (key.score(output.response, headed, mode) for mode in modes)
    return Scored(chosen, other, output.seconds)


def _score_systems(systems: Sequence[System], trial: Trial) -> list[Scored]:
    return [score_output(*trial.run(system)) for system in systems]


def summarise(
    evaluation: Evaluation,
    systems: Sequence[System],
    documents: Iterable[Sequence[Scored]],
    seed: int | None,
) -> Comparison:
    """With no seed there are no intervals or tests."""
    rows: list[SystemResult] = []
    for system, own in zip(systems, zip(*documents, strict=True), strict=True):
        result = evaluation.result([scored.score for scored in own])
        other = evaluation.result([scored.other_singletons for scored in own])
        times = [scored.seconds for scored in own if scored.seconds is not None]
        seconds = sum(times) if times else None
        gain = result.metrics["conll"].f1 - rows[0].result.metrics["conll"].f1 if rows else None
        rows.append(SystemResult(system.name, result, other.metrics["conll"].f1, seconds, gain))
    inputs = evaluation.inputs
    if seed is not None:
        from scorer.significance import significance

        tests = significance([row.result for row in rows], seed)
        rows = [replace(row, **test._asdict()) for row, test in zip(rows, tests, strict=True)]
        inputs = inputs | {"seed": str(seed)}
    scores = [document for row in rows for document in row.result.documents]
    signed = signature(evaluation.task.settings, scores, inputs)
    return Comparison(rows, signed, evaluation.log.warnings)


def run_comparison(
    evaluation: Evaluation, systems: Sequence[System], seed: int | None
) -> Comparison:
    documents = evaluation.each(partial(_score_systems, systems))
    return summarise(evaluation, systems, documents, seed)


def compare(
    systems: Iterable[FilePath],
    corpus: FilePath = SAMPLE,
    *,
    trees: FilePath | None = None,
    parser: FilePath | None = None,
    mentions: Literal["detected", "gold"] = "detected",
    match: Match | None = None,
    singletons: bool = False,
    zeros: Zeros = "dependent",
    heads: Heads = "auto",
    average: Average = "corpus",
    strict: bool = False,
    significance: bool = True,
    seed: int = 0,
    executor: Executor | None = None,
) -> Comparison:
    """What `harness compare` does, with the same systems and options."""
    specs = [systems] if isinstance(systems, str | os.PathLike) else list(systems)
    if not specs:
        raise InputError("there are no systems to compare.")
    if mentions not in ("detected", "gold"):
        raise InputError(f"mentions is {mentions!r}. Choose from detected, gold.")
    settings = Settings(match, singletons, zeros, heads, average)
    model = None if parser is None else os.fspath(parser)
    task = Task(corpus, settings, trees, model, mentions == "gold", strict)
    named = systems_named(os.fspath(spec) for spec in specs)
    return run_comparison(Evaluation(task, named, executor), named, seed if significance else None)
