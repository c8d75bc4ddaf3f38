"""The schema of a stored run. A field that is added later needs a default."""

import sys
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from scorer.metrics import CONLL
from scorer.schema import Count, NonEmpty, Proportion

# The upper bound keeps infinity out.
_Amount: TypeAlias = Annotated[float, Meta(ge=0, le=sys.maxsize)]
# A numerator that is a sum of fractions may pass its denominator by a rounding error.
_ROUNDING = 1 + 1e-9


class StoredDocument(Struct):
    """What a run keeps of a `DocumentScore`."""

    id: str | None
    genre: str | None
    words: Count
    counts: dict[str, tuple[_Amount, _Amount, _Amount, _Amount]]
    failed: bool
    heads: frozenset[str]
    by_component: bool
    # The kind and the word of each.
    repairs: list[tuple[str, int]] = []

    def __post_init__(self) -> None:
        # A metric that is newer than the file is absent, but CoNLL's were always stored.
        if missing := [key for key in CONLL if key not in self.counts]:
            raise ValueError(f"the counts of {missing[0]} are missing")
        for key, (recalled, in_key, right, in_response) in self.counts.items():
            if recalled > in_key * _ROUNDING or right > in_response * _ROUNDING:
                raise ValueError(f"{key} has more hits than there are to find")


class StoredResult(Struct):
    """One run of a system on one corpus."""

    inputs: dict[str, str]
    conll_other_singletons: Proportion
    documents: NonEmpty[StoredDocument]


class SystemRecord(Struct):
    name: str
    run_names: list[str]
    # By run and then by corpus.
    runs: NonEmpty[list[StoredResult]]

    def __post_init__(self) -> None:
        if self.run_names and len(self.run_names) != len(self.runs):
            raise ValueError(f"there are {len(self.run_names)} names for {len(self.runs)} runs")
        for corpus in zip(*self.runs, strict=False):
            documents = (document for result in corpus for document in result.documents)
            if len({frozenset(document.counts) for document in documents}) > 1:
                raise ValueError("some documents lack a metric that others have")


class StoredCorpus(Struct):
    name: str
    # The hash of the key.
    key: str
    # Every option that the counts depend on.
    conditions: dict[str, str]
    # See `Evaluator.links_hash`. Runs from before such links were scored lack it.
    links: str | None = None


class StoredRun(Struct):
    kind: Literal["coref-harness run"]
    corpora: NonEmpty[StoredCorpus]
    systems: NonEmpty[SystemRecord]

    def __post_init__(self) -> None:
        keys = [corpus.key for corpus in self.corpora]
        for system in self.systems:
            if any([result.inputs.get("key") for result in run] != keys for run in system.runs):
                raise ValueError(f"the results of {system.name} are not one for each corpus")
