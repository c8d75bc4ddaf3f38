"""Each self-check, broken on purpose."""

import pytest

import scorer
from scorer import SelfCheckError
from scorer.counts import Counts
from scorer.metrics import METRICS, overlap

from ..support import INPUTS


def score():
    return scorer.score(INPUTS / "key.conllu", INPUTS / "clean.conllu")


@pytest.mark.parametrize(
    ("check", "response_entities"),
    [("Pradhan example", 3), ("one giant entity", 1), ("all singletons", 7)],
)
def test_a_wrong_metric_stops_the_run(monkeypatch, check, response_entities):
    def broken(table):
        is_hit = len(table.response_sizes) == response_entities
        return Counts(1, 2, 1, 2) if is_hit else overlap.muc(table)

    monkeypatch.setitem(vars(METRICS["muc"]), "count", broken)
    with pytest.raises(SelfCheckError, match=check):
        score()


def test_a_key_that_is_not_perfect_against_itself_stops_the_run(monkeypatch):
    monkeypatch.setitem(vars(METRICS["mor"]), "count", lambda alignment: Counts(1, 2, 1, 1))
    with pytest.raises(SelfCheckError, match=r"key against itself.*mor.*harbour"):
        score()
