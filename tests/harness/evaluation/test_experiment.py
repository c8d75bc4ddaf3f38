"""Several systems, runs and corpora in one comparison."""

import json
import shutil
import subprocess
from dataclasses import replace
from random import Random
from statistics import fmean, stdev

import pytest

import harness
import scorer
from scorer import Document, InputError

from ...support import SAMPLE, assert_refused, run, run_json, unavailable

NOISE = {"good": 0.1, "poor": 0.5, "twin_&": 0.1}
CORPORA, SEEDS = ("a", "b_1", "c"), range(5)


def noisy(document, noise, random):
    return replace(
        document, annotations=[m for m in document.annotations if random.random() > noise]
    )


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("paper"), Random(0)
    sample = [
        Document.from_words(
            [one.forms], [[(m.start, m.end) for m in e] for e in one.entities], one.id
        )
        for one in scorer.read(SAMPLE)
    ]
    for at, corpus in enumerate(CORPORA):
        key = sample[:at] + sample[at + 1 :]
        files = {f"keys/{corpus}": key} | {
            f"{system}-{seed}/{corpus}": [noisy(one, noise, random) for one in key]
            for system, noise in NOISE.items()
            for seed in SEEDS
        }
        for name, documents in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            scorer.write(documents, folder / f"{name}.conllu")
    return folder


SYSTEMS = [f"{name}={name}-*/{{corpus}}.conllu" for name in NOISE]
COMMAND = "compare", *SYSTEMS, "--corpus", "keys"


def separately(paper, system, corpus):
    key, paths = paper / f"keys/{corpus}.conllu", sorted(paper.glob(f"{system}-*/{corpus}.conllu"))
    return [scorer.score(key, path).metrics["conll"].f1 for path in paths]


def test_each_cell_of_the_latex_table_is_what_score_gives_and_it_compiles(paper):
    columns = ",".join([*(f"conll_{name}" for name in CORPORA), "conll_f1"])
    options = "--format=latex", "--digits=1", "--columns", columns, "--baseline=poor"
    table = run(*COMMAND, *options, cwd=paper).stdout
    rows = table.partition("\\midrule\n")[2].splitlines()[:3]
    for system, row in zip(NOISE, rows, strict=True):
        each = [separately(paper, system, corpus) for corpus in CORPORA]
        each.append([fmean(own) for own in zip(*each, strict=True)])
        for cell, scores in zip(row.split(" & ")[1:], each, strict=True):
            assert rf"{100 * fmean(scores):.1f} $\pm$ {100 * stdev(scores):.1f}" in cell
    assert ["dagger" in row.rpartition(" & ")[2] for row in rows] == [True, False, True]
    assert (table.count(r"\textbf"), rows[1].count(r"\textbf")) == (4, 0)
    assert "% Cite: Vilain" in table
    if not shutil.which("pdflatex"):
        unavailable("pdflatex is not on PATH")
    for packages in r"\usepackage{booktabs}", "":
        page = rf"\documentclass{{article}}{packages}\begin{{document}}{table}\end{{document}}"
        (paper / "table.tex").write_text(page, encoding="utf-8")
        command = "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "table.tex"
        done = subprocess.run(command, cwd=paper, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_pairs_count_documents_and_a_sentence_says_what_holds(paper):
    shown = " ".join(run(*COMMAND, "--pairs", cwd=paper).stdout.split())
    assert "good is better than poor (p < 0.05). twin_& is better than poor (p < 0.05)." in shown
    assert "The test cannot tell twin_& from good." in shown
    assert "poor good -" in shown and " 0 0 12 " in shown


def test_a_stored_run_gives_the_same_figures_and_holds_no_text(paper):
    live = run_json(*COMMAND, "--save", "run.json", "--jobs=2", cwd=paper)
    assert run_json("compare", "run.json", "--corpus", "keys", cwd=paper) == live
    assert [one["name"] for one in live["corpora"]] == list(CORPORA)
    scores = separately(paper, "good", "c")
    good = live["corpora"][2]["systems"][0]
    assert good["sd"]["conll"]["f1"] == pytest.approx(stdev(scores))
    assert [one["metrics"]["conll"]["f1"] for one in good["runs"]] == scores
    stored = (paper / "run.json").read_text(encoding="utf-8")
    words = {form for one in scorer.read(SAMPLE) for form in one.forms if form.istitle()}
    assert not [word for word in words if word in stored]
    for corpus, options, cause in (
        (SAMPLE, {}, "another key"),
        (paper / "keys", {"singletons": True}, "other settings: singletons no, not yes"),
        (paper / "keys", {"by": "distance"}, "no mentions"),
    ):
        with pytest.raises(InputError, match=cause):
            harness.compare(paper / "run.json", corpus, **options)
    (paper / "cut.json").write_text(json.dumps(json.loads(stored) | {"systems": [{}]}))
    with pytest.raises(InputError, match="damaged"):
        harness.compare(paper / "cut.json", paper / "keys")


def test_what_is_missing_is_named(paper, tmp_path):
    for seed in 0, 1:
        shutil.copytree(paper / f"good-{seed}", tmp_path / f"seed-{seed}")
    (tmp_path / "seed-1/c.conllu").unlink()
    for system, cause in (
        (f"mine={tmp_path}/seed-*/{{corpus}}.conllu", "lacks run 1 on c"),
        (f"mine={tmp_path}/none-*/{{corpus}}.conllu", "nothing matches"),
        (tmp_path / "seed-1", "no predictions here for the corpus 'c'"),
    ):
        with pytest.raises(InputError, match=cause):
            harness.compare(system, paper / "keys")
    with pytest.raises(InputError, match="none of the systems"):
        harness.compare(paper / "good-0", paper / "keys", baseline="good")


def test_a_folder_of_one_document_files_is_one_corpus(tmp_path):
    for document in scorer.read(SAMPLE):
        scorer.write(document, tmp_path / f"{document.id}.conllu")
    folder, file = (harness.compare("recency", corpus) for corpus in (tmp_path, SAMPLE))
    assert not folder.corpora
    assert folder.systems[0].metrics["muc"] == file.systems[0].metrics["muc"]


def test_an_analysis_takes_several_corpora(tmp_path):
    scorer.write(next(scorer.read(SAMPLE)), tmp_path / "first.conllu")
    corpora = "--corpus", "sample", "--corpus", tmp_path / "first.conllu"
    both, alone = run_json("errors", "recency", *corpora), run_json("errors", "recency")
    for name in alone.keys() - {"version", "signature", "warnings"}:
        assert {row["corpus"] for row in both[name]} == {"sample", "first"}
        assert [row for row in both[name] if row.pop("corpus") == "sample"] == alone[name]


@pytest.mark.parametrize(
    "command",
    [
        "check --corpus a --corpus b",
        "compare sieve -a head --match exact",
        "compare sieve --significance --no-significance",
        "resolve sample -o a.conllu --output=b.conllu",
    ],
)
def test_an_option_with_two_values_is_refused(command):
    assert_refused(run(*command.split()), "takes one value")


def test_an_option_may_repeat_its_value():
    assert run("compare", "giant", "--seed", 1, "--seed=1").returncode == 0


@pytest.mark.parametrize(
    ("by", "recalls"),
    [
        ("distance", {"0–9": 1, "30–99": 0.5}),
        ("entity-size", {"2": 1, "3": 0.5}),
        ("mention-length", {"1": 0.5, "2": 1}),
        ("document-length", {"0–499": 2 / 3}),
    ],
)
def test_a_breakdown_counts_each_class_by_itself(by, recalls):
    near, far = [(1, 3), (4, 6)], [(0, 1), (7, 8), (50, 51)]
    key, response = (Document.from_words([["w"] * 60], [near, own], "d") for own in (far, far[:2]))
    traits = {} if by == "document-length" else {"by": by}
    frame = harness.breakdown(scorer.score(key, response, **traits), by)
    assert dict(frame.select(by, "muc_recall").rows()) == pytest.approx(recalls)


def test_a_breakdown_is_set_against_the_baseline():
    done = run(
        "compare", "singletons", "sieve", "--baseline=sieve", "--by=head-tag", "--format=csv"
    )
    rows = [line.split(",") for line in done.stdout.splitlines() if line.startswith("PRON")]
    assert [row[1] for row in rows] == ["singletons", "sieve"]
    assert (float(rows[0][-2]), rows[1][-2]) == (-float(rows[1][-3]), "")


@pytest.mark.parametrize("name", ["run.csv", "absent/run.json"])
def test_a_run_that_could_not_be_stored_is_not_started(tmp_path, name):
    calls = []
    with pytest.raises(InputError, match="run"):
        harness.compare(lambda *given: calls.append(given), save=tmp_path / name)
    assert not calls


def test_a_stored_run_may_be_reformatted(tmp_path):
    path = tmp_path / "run.json"
    first = harness.compare("recency", save=path)
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True))
    assert harness.compare(path).to_dict() == first.to_dict()
