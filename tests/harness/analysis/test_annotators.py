"""`agree` on annotators who marked different mentions, documents and types."""

from itertools import permutations

import pytest

from ...support import assert_refused, run, run_json


def annotate(write, name, types=("M", "M"), more=False):
    """Write a brat file. With `more`, it has a mention that ends within a run of characters."""
    write(f"{name}.txt", "Ann met Bo. She thanked him.")
    lines = f"T1\t{types[0]} 0 3\tAnn\nT2\t{types[1]} 12 15\tShe\n*\tCoref T1 T2\n"
    write(f"{name}.ann", lines + "T3\tM 8 10\tBo\nT4\tM 24 27\thim\n*\tCoref T3 T4\n" * more)


def test_annotators_agree_in_any_order(write, tmp_path):
    for name in "ann", "bo", "cy":
        annotate(write, f"{name}/d", more=name == "cy")
    for order in permutations(["ann", "bo", "cy"]):
        (overall,) = run_json("agree", *order, cwd=tmp_path)["overall"]
        assert overall["mention_f1"] == pytest.approx((1 + 2 / 3 + 2 / 3) / 3)
    assert run("report", "bo", "cy", "--corpus", "ann", cwd=tmp_path).returncode == 0


def test_each_pair_is_compared_on_the_documents_that_it_shares(write, tmp_path):
    for name in "ann/a", "ann/b", "bo/b", "bo/c", "bo/alone", "di/d":
        annotate(write, name)
    annotate(write, "cy/c", more=True)
    found = run_json("agree", "ann", "bo", "cy", cwd=tmp_path)
    assert [pair["mention_f1"] for pair in found["pairs"]] == [1, None, pytest.approx(2 / 3)]
    assert [row["document"] for row in found["documents"]] == ["c", "b"]
    assert "ann: this lacks 2 of the 4 documents" in found["warnings"][0]
    assert_refused(run("agree", "ann", "di", cwd=tmp_path), "no two of the files")


def test_agreement_on_types(write, tmp_path):
    annotate(write, "ann", ("Person", "Person"), more=True)
    annotate(write, "bo", ("Org", "Person"), more=True)
    annotate(write, "cy", ("Mention", "Mention"))
    (overall,) = run_json("agree", "ann.ann", "bo.ann", cwd=tmp_path)["overall"]
    # By chance they would agree on (2 * 1 + 2 * 2) / 16.
    assert (overall["conll_f1"], overall["same_type"], overall["type_kappa"]) == (1, 0.75, 0.6)
    assert "same_type" not in run_json("agree", "ann.ann", "cy.ann", cwd=tmp_path)["overall"][0]
