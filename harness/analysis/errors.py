"""A system's errors by type, with their cost, and what a second system changed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from scorer import Document, Mention
from scorer.error_types import ERROR_TYPES, Error, ErrorAnalysis
from scorer.result import DocumentScore
from scorer.traits import mention_type

from ..evaluation.aligned_output import AlignedOutput, align_output
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import System
from .places import in_context, place_of, shortened

ALL = "all"


class Located(NamedTuple):
    place: str
    # In words, the end excluded. The head is None for a zero.
    start: int
    end: int
    head: int | None
    text: str


class Found(NamedTuple):
    type: str
    mention_type: str
    document: str
    # Of the mention's head in the key's file, where that has a line for each word.
    line: int | None
    mention: Located
    # The wrong span, or a mention that the first should or should not go with.
    other: Located | None
    context: str

    def shown(self, relation_to_other: str) -> str:
        return self.context + (f" ({relation_to_other} [{self.other.text}])" if self.other else "")

    def to_dict(self) -> dict[str, Any]:
        other = self.other and self.other._asdict()
        return self._asdict() | {"mention": self.mention._asdict(), "other": other}


class Diagnosed(NamedTuple):
    """One system on one document."""

    score: DocumentScore
    # Keyed by type and span, which is what makes two systems' errors the same error.
    errors: Mapping[tuple[str, tuple[float, ...]], Found]
    repaired: Mapping[str, DocumentScore]


class ErrorProfile(NamedTuple):
    """One system on the corpus."""

    system: str
    conll: float
    errors: Sequence[Found]
    # In CoNLL, if one type were repaired, or all.
    gains: Mapping[str, float]


class Errors(NamedTuple):
    profiles: Sequence[ErrorProfile]
    # The errors that only the first of two systems makes, and those that only the second does.
    fixed: Sequence[Found]
    broken: Sequence[Found]
    signature: str
    warnings: Sequence[str]


def _located(document: Document, mention: Mention) -> Located:
    head = mention.head if isinstance(mention.head, int) else None
    place = place_of(document, mention)
    return Located(place, mention.start, mention.end, head, shortened(document, mention))


def _found(document: Document, name: str, error: Error) -> Found:
    kind, mention, other = error
    line = document.place_of(max(0, int(mention.head))).line if document.word_lines else None
    return Found(
        *(kind, mention_type(document, mention), name, line, _located(document, mention)),
        other and _located(document, other),
        in_context(document, mention),
    )


def diagnose(prepared: PreparedDocument, aligned: AlignedOutput) -> Diagnosed:
    score, tagged = aligned.score(), prepared.tagged(aligned.key.document)
    has_heads = "first-node" not in score.head_sources
    diagnosis = ErrorAnalysis(aligned.alignment(), aligned.key.settings.singletons, has_heads)
    repairs = {kind: [kind] for kind in ERROR_TYPES} | {ALL: list(ERROR_TYPES)}
    return Diagnosed(
        score,
        {(e.type, e.mention.nodes): _found(tagged, prepared.name, e) for e in diagnosis.errors()},
        {
            kind: score._replace(counts=diagnosis.counts_if_repaired(kinds))
            for kind, kinds in repairs.items()
        },
    )


def _examine(systems: Sequence[System], prepared: PreparedDocument) -> list[Diagnosed]:
    return [diagnose(prepared, align_output(prepared, system)) for system in systems]


def find_errors(run: Evaluator, systems: Sequence[System]) -> Errors:
    each = list(zip(*run.each(systems, partial(_examine, systems)), strict=True))
    return Errors(
        [profile_of(run, system, own) for system, own in zip(systems, each, strict=True)],
        _only_in(each[0], each[-1]),
        _only_in(each[-1], each[0]),
        run.signature([one.score for one in chain(*each)]),
        run.log.warnings,
    )


def profile_of(run: Evaluator, system: System, documents: Sequence[Diagnosed]) -> ErrorProfile:
    def conll(scores: Iterable[DocumentScore]) -> float:
        return run.result(list(scores)).metrics["conll"].f1

    own = conll(one.score for one in documents)
    return ErrorProfile(
        system.name,
        own,
        [found for one in documents for found in one.errors.values()],
        {
            kind: conll(one.repaired[kind] for one in documents) - own
            for kind in (*ERROR_TYPES, ALL)
        },
    )


def _only_in(these: Sequence[Diagnosed], those: Sequence[Diagnosed]) -> list[Found]:
    return [
        found
        for one, other in zip(these, those, strict=True)
        for error, found in one.errors.items()
        if error not in other.errors
    ]
