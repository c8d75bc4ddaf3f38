"""The scores equal the Universal Anaphora scorer's."""

from pathlib import Path

import pytest

import scorer

from ..support import DATA, cases_in, real_data

HERE = Path(__file__).parent


def check(folder, case):
    options = {name: case[name] for name in ("match", "split_antecedents", "deixis")}
    result = scorer.score(
        folder / case["key"], folder / case["response"], singletons=True, **options
    )
    for metric, expected in case["expected"].items():
        assert result.metrics[metric][:3] == pytest.approx(expected, abs=1e-9), metric


@pytest.mark.parametrize("case", cases_in(HERE / "anaphora.jsonl"))
def test_generated_pairs(case):
    check(HERE, case)


@pytest.mark.parametrize("case", cases_in(DATA / "anaphora" / "cases.jsonl"))
def test_that_scorers_own_files_too(case):
    check(real_data("anaphora/cases.jsonl").parent, case)
