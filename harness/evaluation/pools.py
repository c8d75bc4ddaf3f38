"""Evaluation across documents: systems answer for each document, and their answers are pooled."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, NoReturn

from scorer.pooling import DocumentPair, pooled
from scorer.settings import Across, Settings

from ..pipeline.inputs import PreparedDocument, RawDocument
from ..pipeline.settings import RunSettings
from ..plugins.output import Output
from ..plugins.systems import System


class DocumentOutputs(NamedTuple):
    """What a worker sends back for one document: a pair and a time for each system."""

    pairs: Sequence[DocumentPair]
    seconds: Sequence[float | None]


def outputs_of(systems: Sequence[System], prepared: PreparedDocument) -> DocumentOutputs:
    outputs = [prepared.output(system) for system in systems]
    pairs = [DocumentPair(output.document, output.response, output.failed) for output in outputs]
    return DocumentOutputs(pairs, [output.seconds for output in outputs])


class PreparedPool(PreparedDocument):
    """A pool, which can be examined like a document. Its systems have already been run."""

    def __init__(self, number: int, scoring: Settings, outputs: Mapping[System, Output]) -> None:
        key = next(iter(outputs.values())).document
        raw = RawDocument(number, key, False, scoring, None, {})
        super().__init__(raw, RunSettings(scoring), _load_nothing, {})
        self._pooled = outputs

    def output(self, system: System) -> Output:
        return self._pooled[system]


def _load_nothing(_: object) -> NoReturn:
    raise AssertionError("no resolver is run on a pool")


def prepare_pools(
    documents: Sequence[DocumentOutputs],
    systems: Sequence[System],
    scoring: Settings,
    across: Across,
) -> Iterator[PreparedPool]:
    """Yield each pool with every system's output. The first pool carries the systems' times."""
    by_system = zip(*(document.pairs for document in documents), strict=True)
    times = list(map(_total, zip(*(document.seconds for document in documents), strict=True)))
    pools = zip(*(pooled(pairs, across) for pairs in by_system), strict=True)
    for number, pairs in enumerate(pools, 1):
        outputs = {
            system: Output(
                system.name, key, response, seconds=time if number == 1 else None, failed=failed
            )
            for system, (key, response, failed), time in zip(systems, pairs, times, strict=True)
        }
        yield PreparedPool(number, scoring, outputs)


def _total(seconds: Iterable[float | None]) -> float | None:
    known = [time for time in seconds if time is not None]
    return sum(known) if known else None
