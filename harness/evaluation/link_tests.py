"""Intervals and tests for the metrics of bridging and non-referring expressions."""

from collections.abc import Sequence

from scorer.metrics import OPTIONAL
from scorer.significance import significance

from .comparison import LinkTest, SystemResult


def link_tests(systems: Sequence[SystemResult], reference: int, seed: int | None) -> list[LinkTest]:
    """Compare each system with the reference, on each such metric that some system attempts."""
    others = [index for index in range(len(systems)) if index != reference]
    tests = []
    for metric in OPTIONAL:
        # A run that was stored before these metrics existed lacks them.
        scores = [system.metrics[metric] for system in systems if metric in system.metrics]
        if len(scores) < len(systems) or not any(score.precision_defined for score in scores):
            continue
        rows = [
            LinkTest(metric, s.name, score.f1) for s, score in zip(systems, scores, strict=True)
        ]
        for index in others:
            rows[index] = rows[index]._replace(difference=rows[index].f1 - rows[reference].f1)
        if seed is not None:
            runs, pairs = [system.results for system in systems], [(reference, i) for i in others]
            intervals, outcomes = significance(runs, pairs, seed, metric=metric)
            rows = [row._replace(interval=span) for row, span in zip(rows, intervals, strict=True)]
            for index, outcome in zip(others, outcomes, strict=True):
                rows[index] = rows[index]._replace(**outcome._asdict())
        tests += rows
    return tests
