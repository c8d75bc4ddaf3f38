"""The chart of scores with their intervals."""

from math import ceil, floor
from typing import NamedTuple

from ..evaluation.comparison import Comparison

_TICK = 5


class Bar(NamedTuple):
    """Places are in percent of the plot's width."""

    name: str
    score: float
    at: float
    ends: tuple[float, float] | None
    # Where there are several runs, each one's place.
    runs: list[float]


class Plot(NamedTuple):
    bars: list[Bar]
    ticks: list[tuple[int, float]]


def plot_of(comparison: Comparison) -> Plot:
    systems = comparison.systems
    runs = [[metrics["conll"].f1 for metrics in system.run_metrics] for system in systems]
    ends = (end for system in systems for end in system.interval or ())
    values = [*(score for own in runs for score in own), *ends]
    step = _TICK * ceil((max(values) - min(values)) / 0.25 or 1)
    low = step * floor(100 * min(values) / step)
    high = max(low + step, step * ceil(100 * max(values) / step))

    def place(fraction: float) -> float:
        return round(100 * (100 * fraction - low) / (high - low), 2)

    bars = [
        Bar(
            system.name,
            100 * system.metrics["conll"].f1,
            place(system.metrics["conll"].f1),
            system.interval and (place(system.interval[0]), place(system.interval[1])),
            list(map(place, own)) if own[1:] else [],
        )
        for system, own in zip(systems, runs, strict=True)
    ]
    return Plot(
        bars, [(tick, place(tick / 100)) for tick in range(low, high + 1, step) if tick <= 100]
    )
