"""`score` on two folders and `compare` on several corpora give one macro-average."""

import pytest

import scorer

from ...support import conllu_text, run_json

WITH_ZERO = conllu_text("Ann=(e1--1) left #2:nsubj=(e1--1) her=(e1--1)")
KEY = conllu_text("Ann=(e1--1) saw=(e1--1) her=(e1--1)")
RESPONSE = conllu_text("Ann=(e1--1) saw her=(e1--1)")


def both_commands(folder):
    score = run_json("score", "keys", "out", cwd=folder)
    corpora = [f"--corpus={path}" for path in sorted(folder.glob("keys/*"))]
    compare = run_json("compare", "out", *corpora, cwd=folder)
    assert score["metrics"] == compare["systems"][0]["metrics"]
    return score, compare


def test_a_corpus_without_zeros_is_left_out_of_the_zero_score(write, tmp_path):
    files = {"keys/a": WITH_ZERO, "out/a": WITH_ZERO, "keys/b": KEY, "out/b": RESPONSE}
    for name, text in files.items():
        write(f"{name}.conllu", text)
    score, _ = both_commands(tmp_path)
    assert score["metrics"]["zero"] == {"recall": 1, "precision": 1, "f1": 1}
    assert score["metrics"]["muc"] == pytest.approx({"recall": 0.75, "precision": 1, "f1": 5 / 6})
    assert score["signature"].startswith("match:head|")
    assert not [warning for warning in score["warnings"] if "--match exact" in warning]


def test_mixed_matching_gets_one_warning_and_shows_in_the_signature(write, tmp_path):
    headless = scorer.Document.from_words([["Ann", "saw", "her"]], [[(0, 1), (2, 3)]], "d")
    for side in "keys", "out":
        write(f"{side}/a.conllu", KEY)
        scorer.write(headless, tmp_path / side / "b.conll")
    for output in both_commands(tmp_path):
        assert output["signature"].startswith("match:exact+head|")
        assert sum("--match exact" in warning for warning in output["warnings"]) == 1
