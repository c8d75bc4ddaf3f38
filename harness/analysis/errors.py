"""A system's errors by type, with their cost, and what a second system changed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from scorer import Document, errors
from scorer.errors import ERROR_TYPES, Diagnosis, Error
from scorer.key import Key
from scorer.result import DocumentScore, signature

from ..evaluation import Evaluation, Trial
from ..running import Output
from ..systems import System
from ..tables.model import Column, Sheet, Table
from .judging import MENTION_TYPES, mention_type
from .places import in_context, place_of, shortened

_ALL = "all"
_RELATION_TO_OTHER = {
    errors.WRONG_SPAN: "found as",
    errors.MISSING_MENTION: "belongs with",
    errors.EXTRA_MENTION: "put with",
    errors.MISSING_ENTITY: "with",
    errors.EXTRA_ENTITY: "with",
    errors.DIVIDED_ENTITY: "parted from",
    errors.CONFLATED_ENTITIES: "joined to",
}
_TYPE = Column("type", "error", "text")


class Found(NamedTuple):
    type: str
    mention_type: str
    place: str
    example: str


class Profile(NamedTuple):
    """One system on one document."""

    score: DocumentScore
    # Keyed by type and span, which is what makes two systems' errors the same error.
    errors: Mapping[tuple[str, tuple[float, ...]], Found]
    repaired: Mapping[str, DocumentScore]


def _found(document: Document, error: Error) -> Found:
    example = in_context(document, error.mention)
    if error.other:
        example += f" ({_RELATION_TO_OTHER[error.type]} [{shortened(document, error.other)}])"
    kind = mention_type(document, error.mention)
    return Found(error.type, kind, place_of(document, error.mention), example)


def profile(trial: Trial, key: Key, output: Output) -> Profile:
    headed = key.heads_of(output.response)
    score = key.score(output.response, headed)
    tagged = trial.tagged(key)
    has_heads = "first-node" not in score.head_sources
    diagnosis = Diagnosis(key.align(output.response, headed), key.settings.singletons, has_heads)
    repairs = {kind: [kind] for kind in ERROR_TYPES} | {_ALL: list(ERROR_TYPES)}
    return Profile(
        score,
        {(e.type, e.mention.nodes): _found(tagged, e) for e in diagnosis.errors()},
        {
            name: score._replace(counts=diagnosis.counts_if_repaired(kinds))
            for name, kinds in repairs.items()
        },
    )


def _examine(systems: Sequence[System], trial: Trial) -> list[Profile]:
    return [profile(trial, *trial.run(system)) for system in systems]


def errors_sheet(evaluation: Evaluation, systems: Sequence[System], examples: int) -> Sheet:
    each = list(zip(*evaluation.each(partial(_examine, systems)), strict=True))
    tables = [
        profile_table(evaluation, system.name, own, name)
        for system, own, name in zip(systems, each, ("errors", "second_errors"), strict=False)
    ]
    groups = {"Examples": [found for one in each[0] for found in one.errors.values()]}
    if each[1:]:
        groups = {"Fixed": _only_in(*each), "Broken": _only_in(*reversed(each))}
        tables.append(_changes(systems, groups))
    if examples:
        tables += [_examples(title, found, examples) for title, found in groups.items()]
    scores = [one.score for one in chain(*each)]
    signed = signature(evaluation.task.settings, scores, evaluation.inputs)
    note = "Gain is in CoNLL, if that type alone were repaired. Gains do not add up."
    return Sheet(tables, signed, [note], evaluation.log.warnings)


def profile_table(
    evaluation: Evaluation, system: str, documents: Sequence[Profile], name: str = "errors"
) -> Table:
    def conll(scores: Iterable[DocumentScore]) -> float:
        return evaluation.result(list(scores)).metrics["conll"].f1

    counts = Counter(
        (kind, found.mention_type)
        for one in documents
        for found in one.errors.values()
        for kind in (found.type, _ALL)
    )
    own = conll(one.score for one in documents)
    rows = []
    for kind in (*ERROR_TYPES, _ALL):
        split = [counts[kind, mentions] for mentions in MENTION_TYPES]
        rows.append(
            [kind, sum(split), *split, conll(one.repaired[kind] for one in documents) - own]
        )
    columns = [_TYPE, *(Column(kind, kind, "count") for kind in ("count", *MENTION_TYPES))]
    columns.append(Column("gain", "gain", "difference"))
    return Table(name, columns, rows, f"Errors of {system}, whose CoNLL is {100 * own:.2f}")


def _only_in(these: Sequence[Profile], those: Sequence[Profile]) -> list[Found]:
    return [
        found
        for one, other in zip(these, those, strict=True)
        for error, found in one.errors.items()
        if error not in other.errors
    ]


def _changes(systems: Sequence[System], groups: Mapping[str, Sequence[Found]]) -> Table:
    columns = [_TYPE, *(Column(title.lower(), title.lower(), "count") for title in groups)]
    rows = [
        [kind, *(sum(kind in (one.type, _ALL) for one in found) for found in groups.values())]
        for kind in (*ERROR_TYPES, _ALL)
    ]
    return Table("changes", columns, rows, f"From {systems[0].name} to {systems[1].name}")


def _examples(title: str, found: Sequence[Found], most: int) -> Table:
    rows = []
    for kind in ERROR_TYPES:
        own = [one for one in found if one.type == kind]
        # Spread over the corpus, so that they are not all from its first document.
        spread = own[:: max(1, len(own) // most)][:most]
        rows += [[kind, f"{one.place}: {one.example}"] for one in spread]
    return Table(title.lower(), [_TYPE, Column("example", "in context", "text")], rows, title)
