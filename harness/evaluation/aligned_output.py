"""A system's output on one document, aligned with the key for scoring and for analysis."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from scorer import InputError
from scorer.alignment import Alignment
from scorer.heads import HeadedEntities
from scorer.key import PreparedKey
from scorer.links import scored_layer
from scorer.result import DocumentScore

from ..pipeline.inputs import PreparedDocument
from ..plugins.output import Output
from ..plugins.systems import System


class AlignedOutput:
    """An output and its key. Each alignment, with or without singletons, is computed once."""

    def __init__(self, key: PreparedKey, output: Output) -> None:
        self.key, self.output = key, output
        self._alignments: dict[bool, Alignment] = {}

    @cached_property
    def headed(self) -> HeadedEntities:
        """The response's entities, with a head for each mention."""
        return self.key.heads_of(self.output.response)

    def alignment(self, singletons: bool | None = None) -> Alignment:
        """Match the mentions. `singletons` overrides the setting."""
        singletons = self.key.settings.singletons if singletons is None else singletons
        if singletons not in self._alignments:
            alignment = self.key.align(self.output.response, self.headed, singletons)
            self._alignments[singletons] = alignment
        return self._alignments[singletons]

    def score(self, singletons: bool | None = None) -> DocumentScore:
        """Count every metric. `singletons` overrides the setting."""
        score = self.key.score(self.output.response, self.headed, self.alignment(singletons))
        return score._replace(failed=self.output.failed)


def align_output(document: PreparedDocument, system: System) -> AlignedOutput:
    """Run a system on a document, and pair its output with the key."""
    output, scoring = document.output(system), document.scoring
    if scoring.deixis:
        key, response = (scored_layer(side, scoring) for side in (output.document, output.response))
        output = replace(output, document=key, response=response)
    return AlignedOutput(document.key_for(output), output)


def align_outputs(document: PreparedDocument, systems: Sequence[System]) -> list[AlignedOutput]:
    """Align several systems, and check that they have the same words.

    The words can differ, because a key with character offsets takes them from each response.
    """
    outputs = [align_output(document, system) for system in systems]
    if len({tuple(aligned.key.document.forms) for aligned in outputs}) > 1:
        cause = "the files split this text into different words, so they cannot be set side by side"
        raise InputError(f"{cause}. Use a key that has words.", document.document.place)
    return outputs
