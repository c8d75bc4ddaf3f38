"""Heads, kinds of matching and zeros, on files small enough to check by eye."""

import pytest

import scorer
from scorer import assignment

from ..support import INPUTS, conllu_text

KEY = "the=(e1--3 old pilot=e1) and he=(e1--1)"


@pytest.fixture
def score(write):
    def score_texts(key, response, **options):
        files = write("key.conllu", conllu_text(key)), write("out.conllu", conllu_text(response))
        return scorer.score(*files, **options)

    return score_texts


@pytest.mark.parametrize(
    ("response", "matched_by"),
    [
        (KEY, {"head", "partial", "exact"}),
        ("the old=(e1--2 pilot=e1) and he=(e1--1)", {"head", "partial"}),
        ("the old pilot=(e1--1 and=e1) he=(e1--1)", {"head"}),
        ("the=(e1--1 old pilot=e1) and he=(e1--1)", {"partial", "exact"}),
        ("the=(e1--2 old=e1) pilot and he=(e1--1)", set()),
        ("the=(e1[1/2]--2) old pilot=(e1[2/2]--2) and he=(e1--1)", {"head", "partial"}),
    ],
)
@pytest.mark.parametrize("match", ["head", "partial", "exact"])
def test_kinds_of_matching(score, response, matched_by, match):
    assert score(KEY, response, match=match).metrics["muc"].f1 == (match in matched_by)


def test_singletons_count_only_if_kept(score):
    response = "the=(e1--3 old pilot=e1) and=(e2--1) he=(e1--1)"
    assert score(KEY, response).metrics["mention"].precision == 1
    assert score(KEY, response, singletons=True).metrics["mention"].precision == 2 / 3


@pytest.mark.parametrize(("zeros", "expected"), [("dependent", 1), ("linear", 0)])
def test_a_moved_zero_matches_by_its_dependency(score, zeros, expected):
    key, response = "Ada=(e1--1) #2:nsubj=(e1--1) left", "Ada=(e1--1) left #2:nsubj=(e1--1)"
    assert score(key, response, zeros=zeros).metrics["zero"].f1 == expected


def test_matching_by_component_is_signed(monkeypatch):
    files = INPUTS / "key.conllu", INPUTS / "clean.conllu"
    whole = scorer.score(*files)
    monkeypatch.setattr(assignment, "LARGEST_MATRIX", 0)
    parts = scorer.score(*files)
    assert parts.metrics == whole.metrics
    assert "ties:by-component" in parts.signature
    assert "ties" not in whole.signature


def test_the_key_hash_follows_content_and_not_line_ends(write):
    def key_hash(text):
        path = write("key.conllu", text)
        return scorer.score(path, path).inputs["key"]

    text = conllu_text(KEY)
    assert key_hash(text) == key_hash("\ufeff" + text.replace("\n", "\r\n"))
    assert key_hash(text) != key_hash(text.replace("(e1--3", "(e1--2"))


def test_a_long_document_has_the_key_hash_that_the_first_release_gave_it(write):
    rows = (f"1\tw{n}\t_\t_\t_\t_\t0\troot\t_\tEntity=(e{n % 7}--1)\n\n" for n in range(700))
    path = write("key.conllu", "".join(rows))
    assert scorer.score(path, path).inputs["key"] == "1a33ae5a21"
