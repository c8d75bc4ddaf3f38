"""The official CorefUD scorer's figures for generated pairs. They need no outside data."""

from pathlib import Path

import pytest

import scorer

from ..support import cases_in

FOLDER = Path(__file__).parent
SETTINGS = "match", "singletons", "zeros"


def name_of(case):
    return "-".join(str(case[part]) for part in ("response", *SETTINGS))


@pytest.mark.parametrize("case", cases_in(FOLDER / "random.jsonl"), ids=name_of)
def test_official_figures(case):
    settings = {name: case[name] for name in SETTINGS}
    result = scorer.score(FOLDER / case["key"], FOLDER / case["response"], **settings)
    for metric, expected in case["expected"].items():
        assert result.metrics[metric][:3] == pytest.approx(expected, abs=1e-9), metric
