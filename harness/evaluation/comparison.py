"""What a comparison of systems gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import stdev
from typing import TYPE_CHECKING, Any, NamedTuple

from scorer import Result, Score
from scorer.metrics import CONLL
from scorer.result import JSON_VERSION, TITLES, mean_score, metrics_to_dict

if TYPE_CHECKING:
    from scorer.significance import Interval

SIGNIFICANCE_LEVEL = 0.05


def _is_significant(p_value: float | None) -> bool:
    return p_value is not None and p_value < SIGNIFICANCE_LEVEL


def mean_metrics(each: Sequence[Mapping[str, Score]]) -> Mapping[str, Score]:
    """The plain mean of each recall, precision and F1."""
    if not each[1:]:
        return each[0]
    return {name: mean_score([metrics[name] for metrics in each]) for name in each[0]}


@dataclass(frozen=True)
class SystemResult:
    name: str
    # For each run, one for each corpus.
    results: Sequence[Sequence[Result]]
    # CoNLL with singletons if the results are without them, and the other way round.
    conll_other_singletons: float
    # Spent in the resolver itself; None for a file of predictions.
    seconds: float | None
    # Empty, unless the system was given as a pattern.
    run_names: Sequence[str] = ()
    # Of CoNLL, from the reference system. The rest are None where they were not computed.
    difference: float | None = None
    interval: "Interval | None" = None
    difference_interval: "Interval | None" = None
    p_value: float | None = None
    p_uncorrected: float | None = None

    @property
    def result(self) -> Result:
        """Of a system with one run on one corpus."""
        if self.results[1:] or self.results[0][1:]:
            raise ValueError("there are several runs or corpora. Use `metrics` or `results`.")
        return self.results[0][0]

    @cached_property
    def run_metrics(self) -> Sequence[Mapping[str, Score]]:
        """Each run's macro-averages over corpora."""
        return [mean_metrics([result.metrics for result in run]) for run in self.results]

    @cached_property
    def metrics(self) -> Mapping[str, Score]:
        return mean_metrics(self.run_metrics)

    @cached_property
    def sd(self) -> dict[str, dict[str, float]] | None:
        """Over runs, with n - 1, if there are several."""
        runs = [metrics_to_dict(metrics) for metrics in self.run_metrics]
        if not runs[1:]:
            return None
        return {
            name: {part: stdev(run[name][part] for run in runs) for part in parts}
            for name, parts in runs[0].items()
        }

    @property
    def failed(self) -> list[str]:
        each = (result.failed for run in self.results for result in run)
        return list(dict.fromkeys(name for failed in each for name in failed))

    @property
    def repairs(self) -> list[dict[str, Any]]:
        return [repair for run in self.results for result in run for repair in result.repairs]

    @property
    def differs(self) -> bool:
        """From the reference system."""
        return _is_significant(self.p_value)

    def to_dict(self) -> dict[str, Any]:
        runs = zip(self.run_names, map(metrics_to_dict, self.run_metrics), strict=False)
        more = {"sd": self.sd, "runs": [{"name": name, "metrics": own} for name, own in runs]}
        return {
            "name": self.name,
            "metrics": metrics_to_dict(self.metrics),
            "conll_other_singletons": self.conll_other_singletons,
            "difference": self.difference,
            "interval": self.interval and list(self.interval),
            "difference_interval": self.difference_interval and list(self.difference_interval),
            "p_value": self.p_value,
            "p_uncorrected": self.p_uncorrected,
            "failed": self.failed,
            **({"repairs": self.repairs} if self.repairs else {}),
        } | (more if self.run_names else {})


class Pair(NamedTuple):
    """A system set against a reference. Wins, ties and losses count documents."""

    system: str
    reference: str
    difference: float
    wins: int
    ties: int
    losses: int
    difference_interval: "Interval | None" = None
    p_value: float | None = None
    p_uncorrected: float | None = None

    @property
    def holds(self) -> bool:
        return _is_significant(self.p_value)


@dataclass(frozen=True)
class Comparison:
    """Each system's figures, in the order given. Over several corpora, they are macro-averages."""

    systems: Sequence[SystemResult]
    signature: str
    warnings: Sequence[str]
    pairs: Sequence[Pair] = ()
    # By name, if there are several.
    corpora: "Mapping[str, Comparison]" = field(default_factory=dict)
    # By resolver, the requests and tokens of this run.
    usage: Mapping[str, Mapping[str, int]] = field(default_factory=dict, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `compare --format json` prints. Times are left out, so that it is repeatable."""
        corpora = [{"name": name, **one._figures()} for name, one in self.corpora.items()]
        head = {
            "version": JSON_VERSION,
            "signature": self.signature,
            "warnings": list(self.warnings),
        }
        return head | self._figures() | ({"corpora": corpora} if corpora else {})

    def _figures(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "systems": [system.to_dict() for system in self.systems],
            "pairs": [
                pair._asdict()
                | {
                    "difference_interval": pair.difference_interval
                    and list(pair.difference_interval)
                }
                for pair in self.pairs
            ],
        }

    def _repr_html_(self) -> str:
        from scorer.notebook import html_table, percent

        metrics = *CONLL, "conll"
        rows = [
            [
                system.name,
                *(percent(one.systems[at].metrics["conll"].f1) for one in self.corpora.values()),
                *(percent(system.metrics[name].f1) for name in metrics),
                " to ".join(map(percent, system.interval or [None])),
                percent(system.difference),
                "–" if system.p_value is None else f"{system.p_value:.4f}",
            ]
            for at, system in enumerate(self.systems)
        ]
        header = (
            "system",
            *self.corpora,
            *(TITLES[name] for name in metrics),
            "95% interval",
            "Δ",
            "p",
        )
        return html_table(header, rows, self.signature, self.warnings)


LEVEL = SIGNIFICANCE_LEVEL  # TEMP-ALIAS
