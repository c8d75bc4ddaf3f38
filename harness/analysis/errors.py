"""Finds a system's errors, what each type costs, and what a second system changes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from statistics import fmean
from typing import Any, NamedTuple

from scorer import Document, Mention
from scorer.error_types import ERROR_TYPES, Error, ErrorAnalysis
from scorer.link_errors import link_errors
from scorer.result import DocumentScore
from scorer.traits import mention_type

from ..evaluation.aligned_output import AlignedOutput, align_output
from ..evaluation.evaluator import Evaluator
from ..pipeline.inputs import PreparedDocument
from ..plugins.systems import System
from .places import in_context, place_of, short_text

ALL = "all"


class LocatedMention(NamedTuple):
    place: str
    # Word offsets, with the end excluded. The head is None for a zero.
    start: int
    end: int
    head: int | None
    text: str


class LocatedError(NamedTuple):
    type: str
    mention_type: str
    document: str
    # The line of the mention's head in the key's file, if that format has a line per word.
    line: int | None
    mention: LocatedMention
    # The wrong span, or a mention that this one should or should not corefer with.
    other: LocatedMention | None
    context: str

    def describe(self, relation_to_other: str) -> str:
        return self.context + (f" ({relation_to_other} [{self.other.text}])" if self.other else "")

    def to_dict(self) -> dict[str, Any]:
        other = self.other and self.other._asdict()
        return self._asdict() | {"mention": self.mention._asdict(), "other": other}


class DocumentErrors(NamedTuple):
    """One system on one document."""

    score: DocumentScore
    # Keyed by type and span. Two systems make the same error if these are equal.
    errors: Mapping[tuple[str, tuple[float, ...]], LocatedError]
    # The score after repairing each type of error, and after repairing all.
    repaired: Mapping[str, DocumentScore]


class ErrorProfile(NamedTuple):
    """One system on the corpus."""

    system: str
    conll: float
    errors: Sequence[LocatedError]
    # The rise in CoNLL from repairing each type of error, and from repairing all.
    gains: Mapping[str, float]
    # If there are several, `conll` and `gains` are their means, and `errors` are those of them all.
    runs: Sequence["ErrorProfile"] = ()


class CorpusErrors(NamedTuple):
    profiles: Sequence[ErrorProfile]
    # The errors that only the first of two systems makes, and those that only the second does.
    fixed: Sequence[LocatedError]
    broken: Sequence[LocatedError]
    signature: str
    warnings: Sequence[str]


def _locate_mention(document: Document, mention: Mention) -> LocatedMention:
    head = mention.head if isinstance(mention.head, int) else None
    place = place_of(document, mention)
    return LocatedMention(place, mention.start, mention.end, head, short_text(document, mention))


def _locate_error(document: Document, name: str, error: Error) -> LocatedError:
    kind, mention, other = error
    line = document.place_of(max(0, int(mention.head))).line if document.word_lines else None
    return LocatedError(
        *(kind, mention_type(document, mention), name, line, _locate_mention(document, mention)),
        other and _locate_mention(document, other),
        in_context(document, mention),
    )


def document_errors(prepared: PreparedDocument, aligned: AlignedOutput) -> DocumentErrors:
    score, tagged = aligned.score(), prepared.tagged(aligned.key.document)
    has_heads = "first-node" not in score.head_sources
    analysis = ErrorAnalysis(aligned.alignment(), aligned.key.settings.singletons, has_heads)
    repairs = {kind: [kind] for kind in ERROR_TYPES} | {ALL: list(ERROR_TYPES)}
    return DocumentErrors(
        score,
        {
            (e.type, e.mention.nodes): _locate_error(tagged, prepared.name, e)
            for e in analysis.errors()
        },
        {
            kind: score._replace(counts=analysis.counts_if_repaired(kinds))
            for kind, kinds in repairs.items()
        },
    )


def _examine(systems: Sequence[System], prepared: PreparedDocument) -> list[DocumentErrors]:
    return [document_errors(prepared, align_output(prepared, system)) for system in systems]


def _examine_with_links(
    systems: Sequence[System], prepared: PreparedDocument
) -> list[DocumentErrors]:
    examined = []
    for aligned in (align_output(prepared, system) for system in systems):
        found, tagged = document_errors(prepared, aligned), prepared.tagged(aligned.key.document)
        links = {
            # One anaphor may lack several links.
            (f"{e.type} {n}", e.mention.nodes): _locate_error(tagged, prepared.name, e)
            for n, e in enumerate(link_errors(aligned.alignment()))
        }
        examined.append(found._replace(errors={**found.errors, **links}))
    return examined


def find_errors(
    run: Evaluator, systems: Sequence[tuple[str, Sequence[System]]], links: bool = False
) -> CorpusErrors:
    """Find each system's errors in one pass over `run`'s corpus.

    Args:
        run: The corpus.
        systems: Each system's name, with its one or more runs. An error is fixed if every run of
            the first system makes it, and no run of the last.
        links: Whether to list errors in bridges, split antecedents and non-referring expressions.
    """
    runs = [system for _, group in systems for system in group]
    examine = partial(_examine_with_links if links else _examine, runs)
    by_run = zip(*run.each(runs, examine), strict=True)
    found = [list(islice(by_run, len(group))) for _, group in systems]
    profiles = []
    for (name, group), documents in zip(systems, found, strict=True):
        each = [error_profile(run, *pair) for pair in zip(group, documents, strict=True)]
        conll = fmean(profile.conll for profile in each)
        gains = {kind: fmean(profile.gains[kind] for profile in each) for kind in each[0].gains}
        shared = _only_in(documents, [])
        profiles.append(ErrorProfile(name, conll, shared, gains, each if len(each) > 1 else ()))
    return CorpusErrors(
        profiles,
        _only_in(found[0], found[-1]),
        _only_in(found[-1], found[0]),
        run.signature([document.score for document in chain(*chain(*found))]),
        run.log.warnings,
    )


def error_profile(
    run: Evaluator, system: System, documents: Sequence[DocumentErrors]
) -> ErrorProfile:
    def conll(scores: Iterable[DocumentScore]) -> float:
        return run.result(list(scores)).metrics["conll"].f1

    base = conll(doc.score for doc in documents)
    errors = [error for doc in documents for error in doc.errors.values()]
    kinds = *ERROR_TYPES, ALL
    gains = {kind: conll(doc.repaired[kind] for doc in documents) - base for kind in kinds}
    return ErrorProfile(system.name, base, errors, gains)


def _only_in(
    runs: Sequence[Sequence[DocumentErrors]], others: Sequence[Sequence[DocumentErrors]]
) -> list[LocatedError]:
    """Return the errors that all of `runs` make, and none of `others`."""
    return [
        error
        for at, document in enumerate(runs[0])
        for key, error in document.errors.items()
        if all(key in documents[at].errors for documents in runs)
        and not any(key in documents[at].errors for documents in others)
    ]
