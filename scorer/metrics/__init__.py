"""The table of metrics, which every command, stored run and citation is driven by.

To add a metric, write a function that returns `Counts` in a module of this package, and add a row
to `_TABLE`. Counts are summed over documents before they are divided. A key scored against
itself must get 1 (or 0/0), as `selfcheck` requires.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from ..alignment import Alignment
from ..counts import Counts, Overlaps
from . import papers
from .split_antecedents import set_overlaps

PARTS = ("recall", "precision", "f1")
# The metrics whose F1 scores the CoNLL score averages.
CONLL = ("muc", "bcub", "ceafe")


@dataclass(frozen=True)
class Metric:
    """One row of the table of metrics.

    Attributes:
        key: Its name in JSON, in `--metrics` and in Python.
        title: Its name in tables. A metric without a title is counted but not reported.
        function: Where its counting function is, as "module.function" within this package.
        citation: The paper that defines it.
        needs_alignment: The function takes the `Alignment`, which has the mentions and both
            documents, in place of the `Overlaps`. Such a metric is absent for bare clusters.
        only_if_annotated: It is reported only if the key has something for it to recall.
        split_function: Its counting function for documents with split antecedents, if it scores
            them. That takes `SetOverlaps`.
        mean_of: It has no function, and is the mean of these metrics.
        parts: Which of recall, precision and F1 are reported.
    """

    key: str
    title: str = ""
    function: str = ""
    citation: str = ""
    needs_alignment: bool = False
    only_if_annotated: bool = False
    split_function: str = ""
    mean_of: tuple[str, ...] = ()
    parts: tuple[str, ...] = PARTS

    @cached_property
    def count(self) -> Callable[[Any], Counts]:
        """The counting function."""
        return _function(self.function)


def _function(path: str) -> Callable[[Any], Counts]:
    module, _, name = path.rpartition(".")
    function: Callable[[Any], Counts] = getattr(import_module(f".{module}", __name__), name)
    return function


def _of_links(key: str, title: str, function: str) -> Metric:
    """Return the row of a metric for an annotation that few corpora have."""
    paper = papers.UNIVERSAL_ANAPHORA
    return Metric(key, title, function, paper, needs_alignment=True, only_if_annotated=True)


_TABLE = (
    Metric("muc", "MUC", "overlap.muc", papers.MUC, split_function="split_antecedents.muc"),
    Metric("bcub", "B³", "overlap.bcub", papers.B_CUBED, split_function="split_antecedents.bcub"),
    Metric(
        "ceafe", "CEAF-e", "overlap.ceafe", papers.CEAF, split_function="split_antecedents.ceafe"
    ),
    Metric(
        "ceafm", "CEAF-m", "overlap.ceafm", papers.CEAF, split_function="split_antecedents.ceafm"
    ),
    Metric("blanc", "BLANC", citation=papers.BLANC, mean_of=("pairwise", "non_coreference")),
    Metric("lea", "LEA", "overlap.lea", papers.LEA, split_function="split_antecedents.lea"),
    Metric("mor", "MOR", "nodes.mor", papers.CRAC, needs_alignment=True),
    Metric("zero", "zero", "nodes.zero", papers.CRAC, needs_alignment=True),
    Metric("mention", "mention", "overlap.mention"),
    Metric("pairwise", "pairwise", "overlap.pairwise"),
    Metric("non_coreference", function="overlap.non_coreference"),
    _of_links("bridging_anaphors", "bridging anaphors", "bridging.anaphors"),
    _of_links("bridging_mentions", "bridging mentions", "bridging.mentions"),
    _of_links("bridging_entities", "bridging entities", "bridging.entities"),
    _of_links("non_referring", "non-referring", "bridging.non_referring"),
    Metric("conll", "CoNLL", citation=papers.CONLL, mean_of=CONLL, parts=("f1",)),
)
# The metrics that are reported, in the order in which they are shown.
METRICS = {metric.key: metric for metric in _TABLE if metric.title}
# The metrics that have counts of their own, which are stored for each document.
COUNTED = {metric.key: metric for metric in _TABLE if metric.function}
# The metrics of bridging and non-referring expressions, which CoNLL does not reflect.
OPTIONAL = tuple(metric.key for metric in _TABLE if metric.only_if_annotated)


def count_overlaps(overlaps: Overlaps, keys: Iterable[str] = COUNTED) -> dict[str, Counts]:
    """Return the counts of those metrics among `keys` that need only the entities' overlaps."""
    return {key: COUNTED[key].count(overlaps) for key in keys if not COUNTED[key].needs_alignment}


def count_all(alignment: Alignment, keys: Iterable[str] = COUNTED) -> dict[str, Counts]:
    """Return one document's counts for every metric, or for those of `keys`."""
    overlaps = alignment.overlaps()
    sets = set_overlaps(alignment, overlaps) if any(alignment.members) else None

    def count(metric: Metric) -> Counts:
        if sets and metric.split_function:
            return _function(metric.split_function)(sets)
        return metric.count(alignment if metric.needs_alignment else overlaps)

    return {key: count(COUNTED[key]) for key in keys}
