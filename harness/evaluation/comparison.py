"""The result of comparing systems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from statistics import stdev
from typing import Any, NamedTuple

from scorer import Result, Score
from scorer.macro_average import macro_average
from scorer.metrics import CONLL, METRICS
from scorer.notebook import html_table, percent
from scorer.result import Interval, json_header, mean_score, metrics_to_dict

SIGNIFICANCE_LEVEL = 0.05
# The fields that a `SystemResult` copies from its `Pair` with the reference system.
TEST_FIELDS = ("difference", "difference_interval", "p_value", "p_uncorrected")


def _is_significant(p_value: float | None) -> bool:
    return p_value is not None and p_value < SIGNIFICANCE_LEVEL


def _fields_to_dict(record: object, names: Sequence[str]) -> dict[str, Any]:
    """Return some of a record's fields, with each interval as a list, as JSON has it."""
    values = {name: getattr(record, name) for name in names}
    return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}


@dataclass(frozen=True)
class SystemResult:
    """One system's figures in a comparison. A figure that was not computed is None.

    Attributes:
        name: The system's label.
        results: Its results, by run and then by corpus.
        conll_other_singletons: CoNLL with singletons if `results` are without, and the reverse.
        seconds: The time spent in the resolver, or None for a file of predictions.
        run_names: The name of each run, if the system was given as a pattern.
        difference: Its CoNLL minus the reference system's.
        interval: The 95% interval of its CoNLL.
        difference_interval: The 95% interval of `difference`.
        p_value: The p-value of `difference`, after Holm's correction.
        p_uncorrected: The p-value before that correction.
    """

    name: str
    results: Sequence[Sequence[Result]]
    conll_other_singletons: float
    seconds: float | None
    run_names: Sequence[str] = ()
    difference: float | None = None
    interval: Interval | None = None
    difference_interval: Interval | None = None
    p_value: float | None = None
    p_uncorrected: float | None = None

    @property
    def result(self) -> Result:
        """The result of a system that has one run on one corpus."""
        if len(self.results) > 1 or len(self.results[0]) > 1:
            raise ValueError("there are several runs or corpora. Use `metrics` or `results`.")
        return self.results[0][0]

    @cached_property
    def run_metrics(self) -> Sequence[Mapping[str, Score]]:
        """Each run's macro-average over the corpora."""
        return [macro_average([result.metrics for result in run]) for run in self.results]

    @cached_property
    def metrics(self) -> Mapping[str, Score]:
        """The mean over the runs. A score that is undefined in a run counts there as 0."""
        runs = self.run_metrics
        return {key: mean_score([run[key] for run in runs]) for key in runs[0]}

    @cached_property
    def sd(self) -> dict[str, dict[str, float]] | None:
        """Each figure's sample standard deviation over the runs, if there are several."""
        if len(self.results) == 1:
            return None
        runs = [metrics_to_dict(metrics) for metrics in self.run_metrics]
        return {
            key: {part: stdev(run[key][part] for run in runs) for part in parts}
            for key, parts in runs[0].items()
        }

    @property
    def failed(self) -> list[str]:
        """The names of the documents for which some run gave no output."""
        names = (name for result in chain(*self.results) for name in result.failed)
        return list(dict.fromkeys(names))

    @property
    def repairs(self) -> list[dict[str, Any]]:
        """Each change that was made to a language model's answers."""
        return [repair for result in chain(*self.results) for repair in result.repairs]

    @property
    def differs(self) -> bool:
        """Whether it differs significantly from the reference system."""
        return _is_significant(self.p_value)

    def to_dict(self) -> dict[str, Any]:
        """Return this system's entry in the JSON of a comparison."""
        data: dict[str, Any] = {"name": self.name, "metrics": metrics_to_dict(self.metrics)}
        data |= _fields_to_dict(self, ("conll_other_singletons", "difference", "interval"))
        data |= _fields_to_dict(self, (*TEST_FIELDS, "failed"))
        if self.repairs:
            data["repairs"] = self.repairs
        if self.run_names:
            runs = zip(self.run_names, map(metrics_to_dict, self.run_metrics), strict=False)
            data |= {"sd": self.sd, "runs": [{"name": name, "metrics": run} for name, run in runs]}
        return data


class Pair(NamedTuple):
    """A system compared with a reference system. Wins, ties and losses count documents."""

    system: str
    reference: str
    difference: float
    wins: int
    ties: int
    losses: int
    difference_interval: Interval | None = None
    p_value: float | None = None
    p_uncorrected: float | None = None

    @property
    def holds(self) -> bool:
        """Whether the difference is significant."""
        return _is_significant(self.p_value)


class LinkTest(NamedTuple):
    """A system's F1 on a metric of bridging or non-referring expressions, with its test."""

    metric: str
    system: str
    f1: float
    interval: Interval | None = None
    # Against the reference system.
    difference: float | None = None
    difference_interval: Interval | None = None
    p_value: float | None = None
    p_uncorrected: float | None = None


@dataclass(frozen=True)
class Comparison:
    """The figures of several systems. Over several corpora, they are macro-averages.

    Attributes:
        systems: Each system's figures, in the order given: `name`, `metrics`, `interval`,
            `difference`, `p_value` and more.
        signature: One line that names the settings, the keys and the version.
        warnings: Faults in the input that did not stop the comparison.
        pairs: Each tested pair of systems, with its difference and the documents won and lost.
        corpora: The comparison on each corpus, by name, if there are several.
        usage: The requests and tokens that each resolver used.
        link_tests: Each system's F1, interval and test on each metric of bridging and
            non-referring expressions that the key has and some system attempts.
    """

    systems: Sequence[SystemResult]
    signature: str
    warnings: Sequence[str]
    pairs: Sequence[Pair] = ()
    corpora: "Mapping[str, Comparison]" = field(default_factory=dict)
    usage: Mapping[str, Mapping[str, int]] = field(default_factory=dict, compare=False)
    link_tests: Sequence[LinkTest] = ()

    @property
    def notes(self) -> list[str]:
        """The kinds of link that the keys have and that were not scored."""
        return list(dict.fromkeys(n for result in self.systems[0].results[0] for n in result.notes))

    def to_dict(self) -> dict[str, Any]:
        """Convert the comparison to plain data. Times are left out, so that it is repeatable.

        Returns:
            What `harness compare --format json` prints.
        """
        corpora = [{"name": name, **corpus._figures()} for name, corpus in self.corpora.items()]
        data = json_header(self.signature, self.warnings) | self._figures()
        data |= {"notes": self.notes} if self.notes else {}
        return data | ({"corpora": corpora} if corpora else {})

    def _figures(self) -> dict[str, Any]:
        systems = [system.to_dict() for system in self.systems]
        pairs = [_fields_to_dict(pair, Pair._fields) for pair in self.pairs]
        links = [_fields_to_dict(test, LinkTest._fields) for test in self.link_tests]
        figures = {"signature": self.signature, "systems": systems, "pairs": pairs}
        return figures | ({"link_tests": links} if links else {})

    def _repr_html_(self) -> str:
        keys = *CONLL, "conll"
        rows = [
            [
                system.name,
                *(percent(c.systems[index].metrics["conll"].f1) for c in self.corpora.values()),
                *(percent(system.metrics[key].f1) for key in keys),
                " to ".join(map(percent, system.interval or [None])),
                percent(system.difference),
                "–" if system.p_value is None else f"{system.p_value:.4f}",
            ]
            for index, system in enumerate(self.systems)
        ]
        titles = [METRICS[key].title for key in keys]
        header = "system", *self.corpora, *titles, "95% interval", "Δ", "p"
        return html_table(header, rows, self.signature, self.warnings)
