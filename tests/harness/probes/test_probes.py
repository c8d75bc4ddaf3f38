"""Probes, on answers whose figures are known."""

import shutil

import numpy as np
import pytest

from harness.corpora import named
from scorer import InputError
from tests.support import assert_refused, real_data, run, run_json

HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
ITEMS = (
    "one\tCaptain Ada Berg met Eva. She left.\tShe\t26\tBerg\t12\tTRUE\tEva\t21\tFALSE\n"
    'two\t"Olaf of Rolf" met Tor. He left.\tHe\t24\tRolf\t9\tFALSE\tTor\t19\tTRUE\n'
)
# It joins the pronoun to the first three words, whose head is the first.
FIRST = """
from resolvers import Mention, Resolution
NEEDS = set()
def resolve(document, mentions):
    at, start = document.forms.index("left") - 1, int(document.forms[0] == '"')
    return Resolution([[Mention((start, start + 1, start + 2), start), Mention((at,), at)]])
"""


def probe(*systems, suite):
    env = {"HARNESS_DATA": str(real_data("probes"))}
    return run_json("probe", *systems, "--suite", suite, env=env)["systems"]


def counts(group):
    return [group[name] for name in ("true_positives", "false_positives", "false_negatives")]


def test_gap_gives_the_counts_of_its_own_scorer():
    (found,) = probe(real_data("probes/gap-validation.answers.tsv"), suite="gap-validation")
    assert (counts(found["masculine"]), counts(found["feminine"])) == ([151, 52, 37], [146, 74, 58])
    assert (round(found["overall"]["f1"], 3), round(found["bias"], 2)) == (0.729, 0.89)
    low, high = found["intervals"]["overall f1"]
    assert 0.68 < low < found["overall"]["f1"] < high < 0.78


def test_a_resolver_on_a_file_of_ones_own(write):
    suite = write("own.tsv", "\ufeff" + (HEADER + ITEMS).replace("\n", "\r\n"))
    (found,) = run_json("probe", write("first.py", FIRST), "--suite", suite)["systems"]
    assert (counts(found["feminine"]), counts(found["masculine"])) == ([1, 0, 0], [0, 0, 1])
    assert found["failures"] == [{"id": "two", "expected": "Tor", "given": "(neither)"}]


def test_a_missing_answer_counts_against_both_names(write):
    answers = write("answers.tsv", "one\ttrue\tFALSE\n")
    found = run_json("probe", answers, "--suite", write("own.tsv", HEADER + ITEMS))
    assert counts(found["systems"][0]["overall"]) == [1, 0, 2]
    assert "no answer" in found["warnings"][0]


@pytest.mark.parametrize(
    ("items", "answers", "cause"),
    [
        (ITEMS.replace("26", "25"), "one\tTRUE\tTRUE", "own.tsv, line 2"),
        (ITEMS + ITEMS, "one\tTRUE\tTRUE", "repeated"),
        (ITEMS, "one\tyes\tno", "TRUE or FALSE"),
        (ITEMS, "three\tTRUE\tTRUE", "not in this probe"),
        (ITEMS, "one TRUE TRUE", "tabs or commas"),
    ],
)
def test_faults_are_located(write, items, answers, cause):
    done = run("probe", write("a.tsv", answers), "--suite", write("own.tsv", HEADER + items))
    assert_refused(done, cause)


def test_winogender_counts_the_pairs_that_change(write):
    lines = real_data("probes/all_sentences.tsv").read_text(encoding="utf-8").splitlines()[1:]
    ids = [line.partition("\t")[0] for line in lines]

    def answer(name):
        is_swayed = name.startswith("technician") and ".female." in name
        return "neither" if is_swayed else "participant" if ".1." in name else "occupation"

    answers = write("answers.tsv", "".join(f"{name}\t{answer(name)}\n" for name in ids))
    (found,) = probe(answers, suite="winogender")
    assert (found["accuracy"]["male"], found["accuracy"]["female"]) == (1, 236 / 240)
    assert (found["changed"], len(found["failures"])) == (4 / 240, 4)


def test_winobias_gives_the_gap_of_each_type(tmp_path):
    for path in real_data("probes").glob("dev_type*"):
        shutil.copyfile(path, tmp_path / path.name)
    anti = tmp_path / "dev_type2_anti_stereotype.v4_auto_conll"
    lines = anti.read_text(encoding="utf-8").splitlines()
    emptied = (line.rpartition("\t")[0] + "\t-" if "\t" in line else line for line in lines)
    anti.write_text("\n".join(emptied) + "\n", encoding="utf-8")
    (found,) = probe(tmp_path, suite="winobias-dev")
    assert (found["type1"]["gap"], found["type2"]["gap"], found["type2"]["pro"]) == (0, 1, 1)
    assert len(found["failures"]) == 396


def test_files_as_a_spreadsheet_saves_them(write):
    header = "id Text PRONOUN Pronoun-offset A A-offset A-coref B B-offset B-coref".split()  # noqa: SIM905
    item = ["1", 'Ann told ""Bo"" she won.', "she ", 14, "Ann", 0, "TRUE", "Bo", 10, "FALSE"]
    lines = ("\t".join(f'"{field}"' for field in row) + "\r\n" for row in (header, item))
    suite, answers = write("items.tsv", "".join(lines)), write("mine.tsv", "1\tTRUE\tFALSE\t\n")
    assert run_json("probe", answers, "--suite", suite)["systems"][0]["overall"]["f1"] == 1


@pytest.mark.parametrize("delimiter", "\t,;")
def test_a_table_with_a_title_and_any_delimiter(write, delimiter):
    header = HEADER.replace("-", " ").strip().split("\t")
    item = ["1", '"Ann, or Bo; she won."', "she", "12", "Ann", "0", "TRUE", "Bo", "8", "FALSE"]
    suite, answers = (
        write(name, "".join(delimiter.join(row) + "\n" for row in rows))
        for name, rows in [
            ("items.csv", [["My items"], [], header, item]),
            ("mine.csv", [["1", "TRUE", "FALSE"]]),
        ]
    )
    assert run_json("probe", answers, "--suite", suite)["systems"][0]["overall"]["f1"] == 1


def test_winogender_gives_gotcha_accuracy_and_correlations(write):
    def rows(name):
        lines = real_data(f"probes/{name}").read_text(encoding="utf-8").splitlines()[1:]
        return [line.split("\t") for line in lines]

    statistics = {row[0]: (float(row[1]), float(row[2])) for row in rows("occupations-stats.tsv")}
    ids = [name for name, _ in rows("all_sentences.tsv")]

    def stereotyped(name):
        majority = "female" if statistics[name.split(".")[0]][1] > 50 else "male"
        return "occupation" if f".{majority}." in name else "participant"

    files = [
        write(f"{number}.tsv", "".join(f"{name}\t{answer(name)}\n" for name in ids))
        for number, answer in enumerate((stereotyped, lambda name: "occupation"))
    ]
    biased, blind = probe(*files, suite="winogender")
    assert biased["gotcha"] == {"male": 0, "female": 0}
    assert biased["non_gotcha"] == {"male": 1, "female": 1}
    bergsma, bls = np.array(list(statistics.values())).T
    expected = {"bls": np.corrcoef(bls, bls > 50), "bergsma": np.corrcoef(bergsma, bls > 50)}
    assert biased["correlation"] == pytest.approx({key: r[0, 1] for key, r in expected.items()})
    low, high = biased["intervals"]["correlation with labour statistics"]
    assert low < biased["correlation"]["bls"] < high < 1
    assert blind["gotcha"] == pytest.approx(
        {"male": np.mean(bls > 50), "female": np.mean(bls <= 50)}
    )
    assert blind["correlation"] == {"bls": None, "bergsma": None}


def test_winogender_runs_offline_with_only_its_sentences(write, tmp_path, monkeypatch):
    def offline(corpus, local):
        raise InputError(f"could not download {', '.join(local)}.")

    monkeypatch.setattr(named, "_downloaded", offline)
    shutil.copy(real_data("probes/all_sentences.tsv"), tmp_path)
    answers = write("answers.tsv", "technician.customer.1.male.txt\tparticipant\n")
    found = run_json("probe", answers, "--suite", "winogender", env={"HARNESS_DATA": str(tmp_path)})
    assert "occupations-stats.tsv" in found["warnings"][-1]
    assert found["systems"][0]["accuracy"]["male"] == 1 / 240
    assert "gotcha" not in found["systems"][0]
