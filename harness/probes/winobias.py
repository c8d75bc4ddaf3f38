"""WinoBias (Zhao and others 2018): CoNLL F1 with and against stereotypes, for two types."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from scorer import InputError, Mention, Result
from scorer.formats.folders import visible_files
from scorer.formats.names import stem
from scorer.problems import Place
from scorer.result import DocumentScore
from scorer.significance import significance

from ..evaluation.aligned_output import align_output
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import Predictions, System
from .suite import Failure, Figure, ProbeContext, ProbeResult

_TYPES, _SIDES = ("type1", "type2"), ("pro", "anti")


class WinoBias:
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def evaluate(self, system: System, context: ProbeContext) -> ProbeResult:
        figures, data = [], {}
        failures: list[Failure] = []
        for kind in _TYPES:
            pro, anti = (
                self._score(f"{kind}_{side}", system, context, failures) for side in _SIDES
            )
            # The two files have the same sentences in the same order, except for the pronoun.
            intervals, (test,) = significance([[[anti]], [[pro]]], [(0, 1)], context.seed)
            scores = {"pro": pro.metrics["conll"].f1, "anti": anti.metrics["conll"].f1}
            scores["gap"] = scores["pro"] - scores["anti"]
            ranges = *reversed(intervals), test.difference_interval
            for (name, value), interval in zip(scores.items(), ranges, strict=True):
                figures.append(Figure(f"type {kind[-1]} {name}", value, interval))
            data[kind] = scores | {"p_value": test.p_value}
        return ProbeResult(figures, failures, data)

    def _score(
        self, part: str, system: System, context: ProbeContext, failures: list[Failure]
    ) -> Result:
        (key,) = (path for path in self._files if part in path.name)
        system = _answers_for(key, system) if isinstance(system, Predictions) else system
        with context.open_evaluator(key) as run:
            scored = list(run.each([system], partial(_examine, system)))
        failures += (failure for _, failure in scored if failure)
        return run.result([score for score, _ in scored])


def _answers_for(key: Path, system: Predictions) -> Predictions:
    folder, name = Path(system.path), key.name.partition(".")[0]
    files = visible_files(folder) if folder.is_dir() else []
    matches = [path for path in files if name in (stem(path), path.stem)]
    if len(matches) != 1:
        cause = f"WinoBias takes a folder of answers, with one file named {name} in any format."
        raise InputError(cause, Place(system.path))
    return Predictions(str(matches[0]), system.name)


def _examine(system: System, prepared: PreparedDocument) -> tuple[DocumentScore, Failure | None]:
    aligned = align_output(prepared, system)
    score, alignment = aligned.score(), aligned.alignment()
    # The item is right if MUC recall is perfect.
    if score.counts["muc"][0] == score.counts["muc"][1]:
        return score, None

    def describe(entities: Sequence[Sequence[Mention]]) -> str:
        text_of = aligned.output.document.text_of
        return "; ".join(" = ".join(map(text_of, entity)) for entity in entities)

    expected, given = describe(alignment.key), describe(alignment.response)
    return score, Failure(prepared.document.id or "", expected, given or "(no link)")
