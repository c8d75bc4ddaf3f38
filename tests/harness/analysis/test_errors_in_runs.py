"""`errors` on several runs of a system."""

import pytest

from tests.support import conllu_text, run_json

WORDS = "Ann=(e1--1) met Bo=(e2--1) . She={} left him={} and her={}"
RIGHT = "(e1--1)", "(e2--1)", "(e1--1)"


@pytest.fixture
def errors(write, tmp_path):
    # Both runs miss *him*, and the second also misses *her*.
    files = {"key": RIGHT, "seed-1": (RIGHT[0], "", RIGHT[2]), "seed-2": (RIGHT[0], "", "")}
    for name, brackets in files.items():
        write(f"{name}.conllu", conllu_text(WORDS.format(*brackets)))
    return lambda *systems: run_json("errors", *systems, "--corpus", "key.conllu", cwd=tmp_path)


def test_counts_and_gains_are_summarised_over_the_runs(errors):
    found = errors("mine=seed-*.conllu")
    gains = [errors(f"seed-{seed}.conllu")["errors"][-1]["gain"] for seed in (1, 2)]
    assert found["errors"][-1] == pytest.approx(
        {"type": "all", "mean": 1.5, "fewest": 1, "most": 2, "shared": 1, "gain": sum(gains) / 2}
    )
    assert [error["system"] for error in found["all_errors"]] == ["mine (1)", *["mine (2)"] * 2]


def test_only_what_every_run_does_is_fixed_or_broken(errors):
    assert errors("seed-*.conllu", "key.conllu")["changes"][-1]["fixed"] == 1
    assert errors("key.conllu", "seed-*.conllu")["changes"][-1]["broken"] == 1
    assert errors("seed-2.conllu", "seed-*.conllu")["changes"][-1]["fixed"] == 0
