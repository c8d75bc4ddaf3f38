"""The counts of each document, and the scores that are computed from them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum
from typing import Any, NamedTuple, TypeAlias
from warnings import warn

from .counts import Counts, f1
from .fingerprint import short_hash
from .metrics import CONLL, METRICS, PARTS
from .notebook import html_table, percent
from .problems import InputError, quoted
from .repair.record import Repair
from .settings import Average, Settings
from .version import __version__

JSON_VERSION = 1
Interval: TypeAlias = tuple[float, float]


class Score(NamedTuple):
    """One metric's recall, precision and F1, as fractions from 0 to 1.

    Attributes:
        recall: The recall, or 0 if it is undefined.
        precision: The precision, or 0 if it is undefined.
        f1: Their harmonic mean. For CoNLL, BLANC and macro-averages, it is a mean of F1 scores.
        recall_defined: False if the key has nothing to recall, so that recall is 0/0.
        precision_defined: False if the response has nothing to score, so that precision is 0/0.
    """

    recall: float
    precision: float
    f1: float
    recall_defined: bool = True
    precision_defined: bool = True

    @property
    def defined(self) -> bool:
        """Whether recall or precision is defined."""
        return self.recall_defined or self.precision_defined

    def has(self, part: str) -> bool:
        """Tell whether one of the three figures is defined.

        Args:
            part: "recall", "precision" or "f1".

        Returns:
            False if the figure is 0/0. F1 is defined if recall or precision is.
        """
        return self.defined if part == "f1" else bool(getattr(self, f"{part}_defined"))


class DocumentScore(NamedTuple):
    """One document's counts for each metric, with what signatures and breakdowns need of it."""

    id: str | None
    genre: str | None
    counts: Mapping[str, Counts]
    # Where the mentions' heads came from: "declared", "tree" or "first-node".
    head_sources: frozenset[str] = frozenset()
    # See `Alignment.by_component`.
    by_component: bool = False
    # The system gave no output for this document, so an empty response was scored.
    failed: bool = False
    # See `Alignment.confuses_official_scorer`.
    zeros_renumbered: bool = False
    words: int = 0
    # The counts for each class of the trait `Settings.by`.
    classes: Mapping[str, Mapping[str, Counts]] = {}
    repairs: Sequence[Repair] = ()


def _mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values) if values else 0.0


def mean_score(scores: Sequence[Score]) -> Score:
    """Average recall, precision and F1, each by itself."""
    return Score(
        _mean([score.recall for score in scores]),
        _mean([score.precision for score in scores]),
        _mean([score.f1 for score in scores]),
        any(score.recall_defined for score in scores),
        any(score.precision_defined for score in scores),
    )


def micro_average(documents: Sequence[Mapping[str, Counts]]) -> dict[str, Score]:
    """Sum each metric's counts over the documents, and then divide them. CoNLL is not included."""
    scores = {}
    for key in documents[0]:
        total = Counts(*map(fsum, zip(*(counts[key] for counts in documents), strict=True)))
        in_key, in_response = total.recall_denominator, total.precision_denominator
        recall = total.recall_numerator / in_key if in_key else 0.0
        precision = total.precision_numerator / in_response if in_response else 0.0
        scores[key] = Score(recall, precision, f1(recall, precision), in_key > 0, in_response > 0)
    for key, metric in METRICS.items():
        if key != "conll" and metric.mean_of and all(part in scores for part in metric.mean_of):
            parts = [scores[part] for part in metric.mean_of]
            scores[key] = mean_score([part for part in parts if part.defined])
    return scores


def _document_average(documents: Sequence[Mapping[str, Counts]]) -> dict[str, Score]:
    """Average recall and precision over the documents where each is defined."""
    by_document = [micro_average([counts]) for counts in documents]
    means = {}
    for key in by_document[0]:
        scores = [document[key] for document in by_document]
        recalls = [score.recall for score in scores if score.recall_defined]
        precisions = [score.precision for score in scores if score.precision_defined]
        pair = _mean(recalls), _mean(precisions)
        means[key] = Score(*pair, f1(*pair), bool(recalls), bool(precisions))
    return means


def compute_scores(
    documents: Sequence[Mapping[str, Counts]], average: Average = "corpus"
) -> dict[str, Score]:
    """Return the score of each metric that the documents have counts for."""
    scores = micro_average(documents) if average == "corpus" else _document_average(documents)
    # Unlike BLANC, CoNLL averages the final scores, and counts an undefined one as 0.
    scores["conll"] = mean_score([scores[key] for key in CONLL])
    return {
        key: scores[key]
        for key, metric in METRICS.items()
        if key in scores and (scores[key].recall_defined or not metric.only_if_annotated)
    }


def metrics_to_dict(metrics: Mapping[str, Score]) -> dict[str, dict[str, float]]:
    """Return the scores as JSON has them."""
    return {
        key: {part: getattr(score, part) for part in METRICS[key].parts}
        for key, score in metrics.items()
    }


def value_of(metrics: Mapping[str, Score], key: str, part: str = "f1") -> float | None:
    """Return one figure, or None if it is absent, undefined or not reported."""
    has_value = key in metrics and part in METRICS[key].parts and metrics[key].has(part)
    return getattr(metrics[key], part) if has_value else None


def matching_of(corpora: Iterable[Settings]) -> str:
    """Name the corpora's kinds of matching, as in "head" or "exact+head"."""
    return "+".join(sorted({settings.match for settings in corpora if settings.match})) or "exact"


def signature(results: Sequence["Result"], inputs: Mapping[str, str]) -> str:
    """Return one line that names everything the results depend on. `inputs` are further parts."""
    settings, match = results[0].settings, matching_of(result.settings for result in results)
    documents = [document for result in results for document in result.documents]
    sources = sorted(frozenset().union(*(document.head_sources for document in documents)))
    if match == "exact" and sources == ["first-node"]:
        sources = []
    parts = {
        "match": match,
        "singletons": "yes" if settings.singletons else "no",
        "zeros": settings.zeros,
        "heads": "+".join(sources) or "none",
    }
    parts |= settings.extensions
    if settings.average != "corpus":
        parts["average"] = settings.average
    if any(document.by_component for document in documents):
        parts["ties"] = "by-component"
    if failed := sum(document.failed for document in documents):
        parts["failed"] = str(failed)
    if repairs := sum(len(document.repairs) for document in documents):
        parts["repairs"] = str(repairs)
    parts |= {**inputs, "version": __version__}
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def json_header(signature: str, warnings: Sequence[str]) -> dict[str, Any]:
    """Return the keys with which the JSON of every result starts."""
    return {"version": JSON_VERSION, "signature": signature, "warnings": list(warnings)}


@dataclass(frozen=True, repr=False)
class Result:
    """The scores of one response against one key.

    The results of a corpus's shards can be added, with `+` or `sum`.

    Attributes:
        settings: The options with which it was scored.
        documents: Each document's counts, in the key's order. Across documents, each pool's.
        inputs: Further parts of the signature, such as the key's hash.
        warnings: Faults in the input that did not stop the scoring.
        notes: The kinds of link that the key has and that were not scored.
        key_digests: The hash of each of the key's documents, from which a sum gets its signature.
        ids_are_positions: Whether the documents' ids only number them, as for a list of clusters.
    """

    settings: Settings
    documents: Sequence[DocumentScore]
    inputs: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    key_digests: Sequence[bytes] = field(default=(), compare=False)
    ids_are_positions: bool = field(default=False, compare=False)

    def __add__(self, other: "Result") -> "Result":
        """Return the result for the documents of both, as if they had been scored together."""
        return _added(self, other) if isinstance(other, Result) else NotImplemented

    def __radd__(self, other: int) -> "Result":
        """Let `sum` start from 0."""
        return self if other == 0 else NotImplemented

    @cached_property
    def metrics(self) -> Mapping[str, Score]:
        """Each metric's `Score`, under a key such as "muc" or "conll"."""
        counts = [document.counts for document in self.documents]
        return compute_scores(counts, self.settings.average)

    @property
    def signature(self) -> str:
        """One line that names the settings, the key and the version, to quote with the scores."""
        return signature([self], self.inputs)

    @property
    def document_names(self) -> list[str]:
        """Each document's id, or else its number, as in "#3"."""
        return [document.id or f"#{number}" for number, document in enumerate(self.documents, 1)]

    @property
    def failed(self) -> list[str]:
        """The names of the documents that were scored as empty, as the system gave no output."""
        named = zip(self.document_names, self.documents, strict=True)
        return [name for name, document in named if document.failed]

    @property
    def repairs(self) -> list[dict[str, Any]]:
        """Each change that was made to a language model's answers before they were scored."""
        named = zip(self.document_names, (score.repairs for score in self.documents), strict=True)
        return [{"document": name, **repair._asdict()} for name, made in named for repair in made]

    def to_dict(self) -> dict[str, Any]:
        """Convert the result to plain data.

        Returns:
            What `harness score --format json` prints.
        """
        data = json_header(self.signature, self.warnings)
        data |= {"metrics": metrics_to_dict(self.metrics), "failed": self.failed}
        data |= {"notes": list(self.notes)} if self.notes else {}
        return data | ({"repairs": self.repairs} if self.repairs else {})

    def _repr_html_(self) -> str:
        rows = [
            [METRICS[key].title, *(percent(value_of(self.metrics, key, part)) for part in PARTS)]
            for key in self.metrics
        ]
        header = "metric", "recall", "precision", "F1"
        return html_table(header, rows, self.signature, [*self.warnings, *self.notes])

    def __repr__(self) -> str:
        return f"<Result CoNLL {self.metrics['conll'].f1:.2%} {self.signature}>"


def _added(first: Result, second: Result) -> Result:
    inputs = {**first.inputs, "key": ""}
    if first.settings != second.settings or inputs != {**second.inputs, "key": ""}:
        cause = f"results with the signatures {first.signature} and {second.signature}"
        raise InputError(f"{cause} cannot be added. Score each shard with the same options.")
    if first.settings.across_documents:
        raise InputError("results across documents cannot be added. Score all documents at once.")
    documents, others = _identified(first), _identified(second)
    known = {document.id: document for document in documents if document.id is not None}
    repeated = [document for document in others if document.id in known]
    problems = [*first.warnings, *second.warnings]
    for document in repeated:
        cause = f"document {quoted(document.id or '')} is in two of the results"
        if known[document.id or ""] != document:
            raise InputError(f"{cause}, with different counts. Give each document its own id.")
        # A distributed sampler repeats documents to fill its last batch.
        problems.append(f"{cause}, and is counted once.")
        warn(problems[-1], stacklevel=3)
    new = [at for at, document in enumerate(others) if document.id not in known]
    digests = []
    if first.key_digests and second.key_digests:
        digests = [*first.key_digests, *(second.key_digests[at] for at in new)]
    if keys := [
        result.inputs["key"].encode() for result in (first, second) if "key" in result.inputs
    ]:
        inputs = {**first.inputs, "key": short_hash(digests or keys)}
    return Result(
        first.settings,
        [*documents, *(others[at] for at in new)],
        inputs if keys else first.inputs,
        tuple(dict.fromkeys(problems)),
        tuple(dict.fromkeys([*first.notes, *second.notes])),
        digests,
    )


def _identified(result: Result) -> Sequence[DocumentScore]:
    """Return the documents, without ids that mean nothing outside this result."""
    if result.ids_are_positions:
        return [document._replace(id=None) for document in result.documents]
    return result.documents
