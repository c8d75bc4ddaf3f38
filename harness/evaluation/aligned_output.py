"""One output against its key, aligned once for each singleton mode."""

from collections.abc import Sequence
from functools import cached_property

from scorer import InputError
from scorer.alignment import Alignment
from scorer.heads import HeadedEntities
from scorer.key import PreparedKey
from scorer.metrics import CONLL, count_all, count_overlaps
from scorer.result import DocumentScore

from ..pipeline.output import Output
from ..pipeline.trial import Trial
from ..plugins.systems import System


class AlignedOutput:
    def __init__(self, key: PreparedKey, output: Output) -> None:
        self.key, self.output = key, output
        self._alignments: dict[bool, Alignment] = {}

    @cached_property
    def headed(self) -> HeadedEntities:
        return self.key.heads_of(self.output.response)

    def alignment(self, singletons: bool | None = None) -> Alignment:
        mode = self.key.settings.singletons if singletons is None else singletons
        if mode not in self._alignments:
            self._alignments[mode] = self.key.align(self.output.response, self.headed, mode)
        return self._alignments[mode]

    def score(self, singletons: bool | None = None) -> DocumentScore:
        try:
            alignment = self.alignment(singletons)
            score = self.key.document_score(alignment, count_all(alignment), self.headed)
        except InputError as error:
            raise InputError(error.message, error.place or self.output.response.place) from None
        return score._replace(failed=self.output.failed, repairs=self.output.response.repairs)

    def conll_counts(self, singletons: bool) -> DocumentScore:
        """With only the metrics that CoNLL is made of, which is much quicker."""
        table = self.alignment(singletons).overlaps()
        return DocumentScore(None, None, count_overlaps(table, CONLL))


def align_output(trial: Trial, system: System) -> AlignedOutput:
    output = trial.output(system)
    return AlignedOutput(trial.key_for(output), output)


def align_outputs(trial: Trial, systems: Sequence[System]) -> list[AlignedOutput]:
    """On the same words, which a key with character offsets takes from each response."""
    graded = [align_output(trial, system) for system in systems]
    if len({tuple(one.key.document.forms) for one in graded}) > 1:
        cause = (
            "the files split this text into different words, so they cannot be set side by side."
        )
        raise InputError(f"{cause} Use a key that has words.", trial.document.place)
    return graded
