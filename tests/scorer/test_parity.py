"""The official scorers' own results, and the cases of files saved right and wrong."""

import pytest

import scorer

from ..support import DATA, INPUTS, REPORTED, cases_in, conllu_text, real_data, run

SUITES = ("corefud-scorer", "real", "conll-scorer")
PARITY = [case for suite in SUITES for case in cases_in(DATA / "parity" / f"{suite}.jsonl")]
SAVED = [
    {"folder": one, **case} for one in (INPUTS, REPORTED) for case in cases_in(one / "cases.jsonl")
]


def name_of(case):
    return case and "-".join(str(case.get(part)) for part in ("response", "match", "singletons"))


@pytest.mark.parametrize("case", PARITY, ids=name_of)
def test_official_figures(case):
    real_data("parity")
    files = real_data(case["key"]), real_data(case["response"])
    result = scorer.score(*files, case["match"], case["singletons"], case["zeros"])
    for metric, expected in case["expected"].items():
        assert result.metrics[metric][:3] == pytest.approx(expected, abs=1e-9), metric


@pytest.mark.parametrize("case", SAVED, ids=name_of)
def test_files_as_people_and_tools_save_them(case):
    arguments = case["folder"] / case["key"], case["folder"] / case["response"], case["match"]
    if "error_names" in case:
        with pytest.raises(scorer.InputError) as refusal:
            scorer.score(*arguments)
        message = str(refusal.value).replace(str(INPUTS), "")
        assert all(name in message for name in (case["response"], *case["error_names"]))
        return
    result = scorer.score(*arguments)
    assert result.metrics["conll"].f1 == pytest.approx(case["conll_f1"], abs=1e-9)
    assert bool(result.warnings) == case.get("warns", False)
    if result.warnings:
        with pytest.raises(scorer.InputError, match="--strict"):
            scorer.score(*arguments, strict=True)


@pytest.mark.parametrize(
    ("options", "sample"),
    [([], "stdout"), (["-s", "-x", "-m", "muc", "lea", "--"], "s-x-muc-lea.stdout")],
)
def test_drop_in_prints_the_official_output(options, sample):
    folder = real_data("parity/real")
    files = folder / "gum-dev.key.conllu", folder / "gum-dev.noisy.conllu"
    assert run(*options, *files, module="scorer").stdout == (
        (folder / f"gum-dev.noisy.{sample}").read_text()
    )


def test_drop_in_warns_of_undeclared_heads():
    done = run(INPUTS / "key.conllu", INPUTS / "no-head-field.conllu", module="scorer")
    assert done.returncode == 0
    assert "declares no head" in done.stderr
    assert "declares no head" not in done.stdout


def test_drop_in_names_partial_matching_as_the_official_scorer_does():
    done = run("-a", "partial", INPUTS / "key.conllu", INPUTS / "clean.conllu", module="scorer")
    assert "using partial-corefud match evaluation" in done.stdout


@pytest.mark.parametrize(
    ("response", "differs"),
    [
        ("a=(1--1) b=(2--1) c #3:nsubj=(1--1) #3:obj=(2--1) d", False),
        ("a=(1--1) b=(2--1) c #3:obj=(2--1) #3:nsubj=(1--1) d", False),
        ("a=(1--1) b=(2--1) c d #3:nsubj=(1--1) #3:obj=(2--1)", False),
        ("a=(1--1) b=(2--1) c #3:obl #3:nsubj=(1--1) #3:obj=(2--1) d", True),
    ],
)
def test_drop_in_says_where_renumbered_zeros_confuse_the_official_scorer(write, response, differs):
    key = write("key.conllu", conllu_text("a=(1--1) b=(2--1) c #3:nsubj=(1--1) #3:obj=(2--1) d"))
    done = run(key, write("response.conllu", conllu_text(response)), module="scorer")
    assert done.stdout.endswith("CoNLL score: 100.00\n")
    assert ("official scorer's figures may differ" in done.stderr) == differs


def test_heads_derived_from_released_gum():
    key = real_data("gum/en_gum-ud-dev.conllu")
    xrenner = scorer.score(key, real_data("gum/xrenner-dev.conllu"))
    assert xrenner.metrics["conll"].f1 == pytest.approx(0.591, abs=0.002)
    first_words = scorer.score(key, real_data("parity/real/gum-dev.key.conllu"), heads="declared")
    assert first_words.metrics["conll"].f1 == pytest.approx(0.5480, abs=5e-5)
