"""Answers in CRAC's text format, aligned back to the words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scorer
from scorer.repair.recovery import recover

from ...noise import garbled, tagged
from ...support import INPUTS, SAMPLE, assert_refused, real_data, run, run_json

WORDS = "Ada Berg sold her old boat , and she does n't miss it .".split()  # noqa: SIM905
CLEAN = "Ada|[e1 Berg|e1] sold her|[e2,[e1] old boat|e2] , and she|[e1] does n't miss it|[e2] ."
RIGHT = {(0, 1): "e1", (3, 3): "e1", (3, 5): "e2", (8, 8): "e1", (12, 12): "e2"}
AROUND = "text around the answer"


@pytest.mark.parametrize(
    ("answer", "kinds"),
    [
        (CLEAN, set()),
        (CLEAN.replace(" , ", " ,\n"), set()),
        (CLEAN.replace(" ", "\u00a0", 3), set()),
        (CLEAN.replace(" old", ""), {"dropped word"}),
        (CLEAN.replace(" boat|e2]", ""), {"dropped word", "bracket left open"}),
        (CLEAN.replace("Ada|[e1 ", ""), {"dropped word", "bracket not opened"}),
        (CLEAN.replace(" old", " very old"), {"added word"}),
        (CLEAN.replace("boat", "ship"), {"changed word"}),
        (CLEAN.replace("Ada", "Eda"), {"changed word"}),
        (CLEAN.replace("does n't", "doesn’t"), {"changed word"}),
        (CLEAN.replace("boat|e2] ,", "boat|e2],"), {"malformed tag"}),
        (CLEAN.replace("] .", "]."), {"malformed tag"}),
        (CLEAN.replace("she|[e1]", "she [e1]"), {"malformed tag"}),
        (CLEAN.replace("she|[e1]", "she|e1"), {"malformed tag"}),
        (CLEAN.replace("[e2,[e1]", "[e2|[e1]"), {"malformed tag"}),
        (CLEAN.replace("she|[e1]", "she|[e1],[e2]"), {"repeated mention"}),
        (CLEAN.replace("and", "and then|[e3]"), {"added word", "mention of added words"}),
        (f"Here it is , and gladly : {CLEAN} I hope that she likes it .", {AROUND}),
        (f"Sure!\n```text\n{CLEAN}\n```\nHere e1 is Ada|[e1] .", {AROUND}),
        (f"You wrote:\n{' '.join(WORDS)}\nSo:\n{CLEAN}", {AROUND}),
        (f"<think>{CLEAN.replace('e2', 'e1')}</think>{CLEAN}", set()),
    ],
)
def test_each_fault_is_undone_and_named(answer, kinds):
    recovered = recover(answer, WORDS)
    assert recovered.mentions == RIGHT
    assert {repair.kind for repair in recovered.repairs} == kinds


def test_a_cut_off_answer_keeps_only_its_whole_mentions():
    recovered = recover(CLEAN[: CLEAN.index(" does")] + " does|[e4", WORDS)
    assert recovered.mentions == {span: own for span, own in RIGHT.items() if span[0] < 9}
    assert (recovered.reached, recovered.repairs[-1].kind) == (10, "cut-off answer")


@pytest.mark.parametrize(
    "answer", ["", "I cannot help with it .", "Ada|[e1 Berg|e1]", "it|[e1] " * 40]
)
def test_what_is_no_copy_is_not_taken_for_one(answer):
    assert recover(answer, WORDS) is None


@given(st.lists(st.sampled_from([*CLEAN.split(), "|", "[e1", "e2]", "##|[e1]", "##", "```", "\n"])))
def test_any_answer_gives_sound_mentions_or_none(pieces):
    for answer in " ".join(pieces), " ".join([*pieces[:3], CLEAN, *pieces[3:]]):
        if recovered := recover(answer, WORDS):
            assert all(-1 < first <= last < len(WORDS) for first, last in recovered.mentions)
            assert all(0 <= repair.word < len(WORDS) for repair in recovered.repairs)


@pytest.mark.parametrize("name", ["crac-plaintext.txt", "crac-plaintext-empty-node.txt"])
def test_a_sound_file_is_scored_as_without_repair(name):
    files = INPUTS / "key.conllu", INPUTS / name
    assert scorer.score(*files, repair=True).to_dict() == scorer.score(*files).to_dict()


def test_zeros_survive(tmp_path):
    key, answers = real_data("czech/pdtc.conllu"), tmp_path / "answers.txt"
    assert run("convert", key, "-o", answers).returncode == 0
    sound = scorer.score(key, answers).metrics
    answers.write_text(
        "".join(f"Answer: {line}" for line in answers.open(encoding="utf-8")), "utf-8"
    )
    assert sound["zero"].f1 > 0.9
    assert scorer.score(key, answers, repair=True).metrics == sound


@pytest.fixture
def lines():
    return [" ".join(garbled(tagged(document), 0.03)) for document in scorer.read(SAMPLE)]


def test_a_faulty_file_is_refused_without_the_flag_and_listed_with_it(write, lines, tmp_path):
    answers = write("answers.txt", "\r\n".join(["\ufeffSure:", "```", *lines, "```", ""]))
    assert_refused(run("score", SAMPLE, answers), "answers.txt", "line 1", "--repair")
    assert run("compare", answers).returncode == 2
    done, scored = (
        run("score", SAMPLE, answers, "--repair"),
        run_json("score", SAMPLE, answers, "--repair"),
    )
    assert done.stderr.count("repaired: ") == len(scored["repairs"]) > 20
    assert f"|repairs:{len(scored['repairs'])}|" in scored["signature"]
    assert "is scored after" in done.stdout
    assert scored["metrics"]["conll"]["f1"] > 0.9
    stored = tmp_path / "run.json"
    compared = run_json("compare", answers, SAMPLE, "--repair", "--save", stored, "-j", 2)
    assert compared["systems"][0]["metrics"] == scored["metrics"]
    assert compared["systems"][0]["repairs"] == scored["repairs"]
    assert run_json("compare", stored)["signature"] == compared["signature"]
    assert "zebra" in done.stderr and "zebra" not in stored.read_text()


@pytest.mark.parametrize("stand_in", [[], [""], ["I|[e1] cannot do that ."]])
def test_an_unanswered_document_is_named_and_shifts_no_other(write, lines, stand_in):
    answers = write("answers.txt", "\n".join([lines[0], *stand_in, *lines[2:]]))
    name = list(scorer.read(SAMPLE))[1].id
    assert_refused(run("score", SAMPLE, answers, "--repair"), name, "--keep-going")
    assert scorer.score(SAMPLE, answers, repair=True, keep_going=True).failed == [name]


def test_an_answer_to_no_document_is_refused(write, lines):
    answers = write("answers.txt", "\n".join([*lines, CLEAN]))
    assert_refused(run("score", SAMPLE, answers, "--repair"), "line 6", "answers no document")
