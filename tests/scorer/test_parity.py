"""The official scorers' own results, and the cases of files saved right and wrong."""

import pytest

import scorer

from ..support import DATA, INPUTS, cases_in, real_data, run

SUITES = ("corefud-scorer", "random", "real", "conll-scorer")
PARITY = [case for suite in SUITES for case in cases_in(DATA / "parity" / f"{suite}.jsonl")]


def name_of(case):
    return case and "-".join(str(case.get(part)) for part in ("response", "match", "singletons"))


@pytest.mark.parametrize("case", PARITY, ids=name_of)
def test_official_figures(case):
    real_data("parity")
    files = real_data(case["key"]), real_data(case["response"])
    result = scorer.score(*files, case["match"], case["singletons"], case["zeros"])
    for metric, expected in case["expected"].items():
        assert result.metrics[metric][:3] == pytest.approx(expected, abs=1e-9), metric


@pytest.mark.parametrize("case", cases_in(INPUTS / "cases.jsonl"), ids=name_of)
def test_files_as_people_save_them(case):
    arguments = INPUTS / case["key"], INPUTS / case["response"], case["match"]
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


def test_heads_derived_from_released_gum():
    key = real_data("gum/en_gum-ud-dev.conllu")
    xrenner = scorer.score(key, real_data("gum/xrenner-dev.conllu"))
    assert xrenner.metrics["conll"].f1 == pytest.approx(0.591, abs=0.002)
    first_words = scorer.score(key, real_data("parity/real/gum-dev.key.conllu"), heads="declared")
    assert first_words.metrics["conll"].f1 == pytest.approx(0.5480, abs=5e-5)
