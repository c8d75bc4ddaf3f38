"""The chart of scores with their intervals."""

from math import ceil, floor
from typing import NamedTuple

from ..evaluation.comparison import Comparison

# Ticks are a multiple of this many points apart, chosen so that the scores span few steps.
_TICK, _MAX_STEPS = 5, 5


class Bar(NamedTuple):
    """One system's row. Positions are percentages of the plot's width."""

    name: str
    score: float
    at: float
    ends: tuple[float, float] | None
    # Each run's position, if there are several runs.
    runs: list[float]


class Plot(NamedTuple):
    bars: list[Bar]
    ticks: list[tuple[int, float]]


def plot_of(comparison: Comparison) -> Plot:
    systems = comparison.systems
    runs = [[metrics["conll"].f1 for metrics in system.run_metrics] for system in systems]
    ends = (end for system in systems for end in system.interval or ())
    values = [*(score for scores in runs for score in scores), *ends]
    step = _TICK * ceil((max(values) - min(values)) / (_TICK * _MAX_STEPS / 100) or 1)
    low = step * floor(100 * min(values) / step)
    high = max(low + step, step * ceil(100 * max(values) / step))

    def position(fraction: float) -> float:
        return round(100 * (100 * fraction - low) / (high - low), 2)

    bars = [
        Bar(
            system.name,
            100 * system.metrics["conll"].f1,
            position(system.metrics["conll"].f1),
            system.interval and (position(system.interval[0]), position(system.interval[1])),
            list(map(position, scores)) if len(scores) > 1 else [],
        )
        for system, scores in zip(systems, runs, strict=True)
    ]
    ticks = [(tick, position(tick / 100)) for tick in range(low, high + 1, step) if tick <= 100]
    return Plot(bars, ticks)
