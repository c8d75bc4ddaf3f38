"""WinoBias (Zhao and others 2018): CoNLL F1 with and against stereotypes, for two types."""

from collections.abc import Iterator, Sequence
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
from .suite import Bench, Failure, Figure, Outcome

_TYPES, _SIDES = ("type1", "type2"), ("pro", "anti")


class WinoBias:
    def __init__(self, files: Sequence[Path]) -> None:
        self._files = files

    def try_out(self, system: System, bench: Bench) -> Outcome:
        figures, data = [], {}
        failures: list[Failure] = []
        for kind in _TYPES:
            pro, anti = (self._score(f"{kind}_{side}", system, bench, failures) for side in _SIDES)
            # The two files have the same sentences in the same order, but for the pronoun.
            intervals, (test,) = significance([[[anti]], [[pro]]], [(0, 1)], bench.seed)
            own = {"pro": pro.metrics["conll"].f1, "anti": anti.metrics["conll"].f1}
            own["gap"] = own["pro"] - own["anti"]
            ranges = *reversed(intervals), test.difference_interval
            for (name, value), interval in zip(own.items(), ranges, strict=True):
                figures.append(Figure(f"type {kind[-1]} {name}", value, interval))
            data[kind] = own | {"p_value": test.p_value}
        return Outcome(figures, failures, data)

    def _score(self, part: str, system: System, bench: Bench, failures: list[Failure]) -> Result:
        (key,) = (path for path in self._files if part in path.name)
        own = _answers_for(key, system) if isinstance(system, Predictions) else system
        with bench.evaluating(key) as run:
            found = list(run.each([own], partial(_examine, own)))
        bench.warnings.extend(run.log.warnings)
        failures += (failure for _, failure in found if failure)
        return run.result([score for score, _ in found])


def _answers_for(key: Path, system: Predictions) -> Predictions:
    folder, name = Path(system.path), key.name.partition(".")[0]
    files = visible_files(folder) if folder.is_dir() else []
    found = [path for path in files if name in (stem(path), path.stem)]
    if len(found) != 1:
        cause = f"WinoBias takes a folder of answers, with one file named {name} in any format."
        raise InputError(cause, Place(system.path))
    return Predictions(str(found[0]), system.name)


def _examine(system: System, prepared: PreparedDocument) -> tuple[DocumentScore, Failure | None]:
    aligned = align_output(prepared, system)
    score, alignment = aligned.score(), aligned.alignment()
    if score.counts["muc"][0] == score.counts["muc"][1]:
        return score, None

    def texts(entities: Sequence[Sequence[Mention]]) -> Iterator[str]:
        return (" = ".join(map(aligned.output.document.text_of, one)) for one in entities)

    expected, given = ("; ".join(texts(side)) for side in (alignment.key, alignment.response))
    return score, Failure(prepared.document.id or "", expected, given or "(no link)")
