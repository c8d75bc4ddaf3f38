"""`validate --official`, and `convert --key` on what it finds."""

import json
import re
from zipfile import ZipFile

import pytest
from udapi.core.document import Document as UdapiDocument

import scorer

from ...support import INPUTS, assert_refused, conllu_text, run, run_json


def valid(name):
    """One of the shared inputs, with a type that UD's validator knows."""
    return (INPUTS / name).read_text(encoding="utf-8").replace("-x-", "-person-")


KEY, CLEAN = valid("key.conllu"), valid("clean.conllu")
HEADER = "# global.Entity = eid-etype-head-other\n"
ZOE, BOAT = "Entity=(e2-person-1)", "(e4-person-2(e1-person-1)"
HEADLESS = re.sub(r"-person-[0-9]", "", CLEAN)


def changed(*changes):
    text = CLEAN
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def across_sentences():
    opened = changed("4\tpunct\t_\t_", "4\tpunct\t_\tEntity=(e9-person-2")
    return opened.replace("2\tnsubj\t_\tEntity=(e1-person-1)", "2\tnsubj\t_\tEntity=e9)", 1)


# By a part of the message. A name in brackets is that of the test in UD's validator.
FAULTS = {
    "no line '# global.Entity": CLEAN.replace(HEADER, ""),
    "the sentence id is 's-1', and 'harbour-1'": CLEAN.replace("_id = harbour", "_id = s"),
    "the sentence id is missing": valid("no-sentence-ids.conllu"),
    "in another order": valid("documents-reordered.conllu"),
    "declares no head": HEADLESS,
    "no number in its head field": changed(ZOE, "Entity=(e2-person-)"),
    "runs into the next sentence": across_sentences(),
    "not the first one": changed(HEADER, HEADER.replace("-other", "")),
    "'# newdoc' line is not the same": changed("newdoc id = harbour", "newdoc id = harbour "),
    "encoded otherwise": changed("\tZoë", "\tZoe\u0308"),
    "does not join two entities": changed(ZOE, f"Bridge=e99<e2|{ZOE}"),
    "annotated twice": changed(ZOE, f"{ZOE}(e9-person-1)"),
    "(entity-across-newdoc)": valid("ids-restart-per-document.conllu"),
    "(spurious-global-entity)": CLEAN.replace("= eid-", "= GRP-"),
    "(entity-type-mismatch)": changed(ZOE, "Entity=(e2--1)"),
    "(too-many-entity-attributes)": changed(ZOE, "Entity=(e2-person-1-a-b)"),
    "(spurious-entity-statement)": changed(BOAT, "(e1-person-1)(e4-person-2"),
    "(only-one-split-antecedent)": changed(ZOE, f"{ZOE}|SplitAnte=e1<e2"),
    "(misplaced-splitante-statement)": changed(ZOE, f"{ZOE}|SplitAnte=e2<e1,e3<e1"),
    "(crossing-mentions-same-entity)": changed(
        "Entity=e1)", "Entity=e1)(e1-person-1", "root\t_\t_", "root\t_\tEntity=e1)"
    ),
    "(non-unix-newline)": CLEAN.replace("\n", "\r\n"),
    "(invalid-line)": "\ufeff" + CLEAN,
    "(empty-sentence)": CLEAN + "\n",
    "(missing-empty-line)": CLEAN[:-1],
    "(missing-text)": re.sub("# text.*\n", "", CLEAN),
    "(missing-spaceafter)": changed("harbour .\n", "harbour.\n"),
    "(unknown-upos)": changed("\tDET\t", "\t_\t"),
    "(invalid-deprel)": changed("\tdet\t", "\t_\t"),
    "(multiple-roots)": changed("3\tdet", "0\tdet"),
    "(unknown-head)": changed("3\tdet", "_\tdet"),
}


@pytest.fixture
def key(write):
    return write("gold/en.conllu", KEY)


def check(response, key):
    done = run("validate", response, "--key", key, "--official", "--format", "json")
    return done.returncode, json.loads(done.stdout)


def messages(report):
    return "\n".join(problem["message"] for problem in report["problems"])


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_caught_and_mended(write, tmp_path, key, message):
    faulty, mended = write("out.conllu", FAULTS[message]), tmp_path / "mended.conllu"
    status, report = check(faulty, key)
    assert status == 2 and message in messages(report) and "conll" not in report
    assert run("convert", faulty, "--key", key, "-o", mended).returncode == 0
    status, report = check(mended, key)
    assert (status, report["problems"]) == (0, [])
    ours = scorer.score(key, mended, strict=True)
    assert report["conll"][0]["head"] == ours.metrics["conll"].f1 and not ours.warnings
    drop_in = run(key, mended, module="scorer")
    assert f"CoNLL score: {100 * ours.metrics['conll'].f1:.2f}" in drop_in.stdout
    assert UdapiDocument(str(mended)).coref_entities


@pytest.mark.parametrize("message", [*list(FAULTS)[:5], "(spurious-global-entity)"])
def test_mending_keeps_the_score(write, tmp_path, key, message):
    faulty = write("out.conllu", FAULTS[message])
    run("convert", faulty, "--key", key, "-o", tmp_path / "mended.conllu")
    assert (
        scorer.score(key, tmp_path / "mended.conllu").metrics == scorer.score(key, faulty).metrics
    )


def test_renumbered_zeros_are_caught_and_put_on_the_keys(write, tmp_path):
    zeros = "#1:nsubj=(e1--1) #1:obj=(e2--1) Ann=(e1--1) Bo=(e2--1)"
    key = write("key.conllu", conllu_text(f"saw {zeros}"))
    shifted, mended = write("out.conllu", conllu_text(f"saw #1:obl {zeros}")), tmp_path / "m.conllu"
    assert "numbered otherwise" in messages(check(shifted, key)[1])
    run("convert", shifted, "--key", key, "-o", mended)
    status, report = check(mended, key)
    assert (status, report["conll"][0]["head"]) == (0, 1)


def test_a_sound_file_is_left_as_it_is(write, key):
    done = run("convert", write("out.conllu", CLEAN), "--key", key, "--strict")
    assert done.stdout == CLEAN


def test_mending_announces_what_it_changes(write, key):
    text = across_sentences().replace("e2-person", "e2-LOC").replace("e3-person", "e3-thing")
    done = run("convert", write("out.conllu", text), "--key", key)
    assert "(e2-place-1)" in done.stdout and "(e3-other-2" in done.stdout
    assert "2\tnsubj\t_\tEntity=(e9-person-1)" in done.stdout
    assert "outside their head's sentence (1)" in done.stderr and "types that" in done.stderr


def test_an_unknown_type_is_a_warning_unless_the_key_has_one_too(key):
    status, report = check(INPUTS / "clean.conllu", key)
    assert status == 0 and "(spurious-entity-type)" in messages(report)
    assert not check(INPUTS / "clean.conllu", INPUTS / "key.conllu")[1]["problems"]


def test_a_key_without_declared_heads_is_named(write):
    status, report = check(write("out.conllu", CLEAN), write("key.conllu", HEADLESS))
    (problem,) = report["problems"]
    assert status == 2 and problem["file"].endswith("key.conllu")
    assert "ours is 100.00. `harness convert KEY --key KEY`" in problem["message"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("e2e.jsonlines", "reads only CoNLL-U"),
        ("document-missing.conllu", "is missing"),
        ("word-differs.conllu", "the same words"),
        ("bracket-not-closed.conllu", "never closed"),
    ],
)
def test_other_faults_are_listed(key, name, message):
    status, report = check(INPUTS / name, key)
    assert status == 2 and message in messages(report)


def test_without_official_only_our_own_needs_count(key):
    assert run("validate", INPUTS / "e2e.jsonlines", "--key", key).returncode == 0
    assert run("validate", INPUTS / "word-differs.conllu", "--key", key).returncode == 2
    assert_refused(run("validate", key, "--official"), "--key")


def test_a_zip_gets_four_columns_for_each_corpus_and_their_mean(write, tmp_path, key):
    write("gold/fr.conllu", KEY)
    with ZipFile(tmp_path / "run.zip", "w") as archive:
        for name, text in {"en.conllu": CLEAN, "fr.conllu": KEY, "__MACOSX/x": ""}.items():
            archive.writestr(name, text)
    status, report = check(tmp_path / "run.zip", key.parent)
    english, french, mean = report["conll"]
    assert (status, report["problems"], french["corpus"]) == (0, [], "fr")
    ways = [("head", False), ("partial", False), ("exact", False), ("head", True)]
    for column, way in zip(["head", "partial", "exact", "singletons"], ways, strict=True):
        expected = scorer.score(key, write("out.conllu", CLEAN), *way).metrics["conll"].f1
        assert english[column] == expected
        assert mean[column] == pytest.approx((expected + 1) / 2)


def test_the_files_of_a_zip_must_be_the_keys(write, tmp_path, key):
    write("gold/fr.conllu", KEY)
    with ZipFile(tmp_path / "run.zip", "w") as archive:
        archive.writestr("run/en.conllu", HEADLESS)
        archive.writestr("de.conllu", CLEAN)
    done = run("validate", "run.zip", "--key", "gold", "--official", cwd=tmp_path)
    assert done.returncode == 2
    assert "error: run.zip: there is no file 'fr.conllu'" in done.stdout
    assert "error: run.zip/run/en.conllu: the key's file is 'en.conllu'" in done.stdout
    assert "error: run.zip/run/en.conllu, line 6" in done.stdout
    assert "warning: run.zip/de.conllu" in done.stdout
    assert_refused(run("validate", write("bad.zip", "text"), "--key", key), "cannot read the zip")


def test_answers_are_repaired_and_a_missing_one_may_stay_empty(write, tmp_path, key):
    first = (INPUTS / "crac-plaintext.txt").read_text(encoding="utf-8").splitlines()[0]
    answers = write("answers.txt", first.replace(" met ", " "))
    arguments = "convert", answers, "--key", key, "-o", tmp_path / "out.conllu"
    assert_refused(run(*arguments), "--repair")
    assert_refused(run(*arguments, "--repair"), "--keep-going")
    assert "repaired: " in run(*arguments, "--repair", "--keep-going").stderr
    status, report = check(tmp_path / "out.conllu", key)
    expected = scorer.score(key, answers, repair=True, keep_going=True).metrics["conll"].f1
    assert (status, report["conll"][0]["head"]) == (0, expected)


def test_score_warns_once_of_heads_only_if_the_header_promises_them(write, key):
    def warnings(text, *options):
        return run_json("score", key, write("out.conllu", text), *options)["warnings"]

    once = HEADLESS.replace(HEADER, "").replace("\n", f"\n{HEADER}", 1)
    (warning,) = warnings(once)
    assert "line 6" in warning and "official scorer takes its first word" in warning
    assert warning == warnings(HEADLESS)[0]
    assert not warnings(HEADLESS, "--match", "exact")
    assert not warnings(HEADLESS.replace(HEADER, ""))
    assert not warnings(HEADLESS.replace("-head-other", ""))
