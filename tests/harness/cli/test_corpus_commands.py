"""`convert`, `stats`, `agree` and `diff`, run as a user runs them."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scorer
from scorer.krippendorff import alpha, disagreement
from tests.support import INPUTS, SAMPLE, assert_refused, conllu_text, real_data, run, run_json

KEY, CLEAN = INPUTS / "key.conllu", INPUTS / "clean.conllu"
annotators = st.dictionaries(st.integers(0, 9), st.integers(0, 3), min_size=6).map(
    lambda owners: [{m for m in owners if owners[m] == one} for one in set(owners.values())]
)


def nltk_alpha(documents):
    from nltk.metrics import AnnotationTask, masi_distance

    data = [
        (coder, (at, span), frozenset((at, one) for one in entity))
        for at, coders in enumerate(documents)
        for coder, entities in enumerate(coders)
        for entity in entities
        for span in entity
    ]
    return AnnotationTask(data, masi_distance).alpha()


def test_convert_says_what_is_lost_and_brat_goes_back_onto_the_key(tmp_path):
    done = run("convert", "sample", "-o", tmp_path / "brat", "--format", "brat")
    assert "left out of brat: trees (" in done.stderr
    run("convert", tmp_path / "brat", "--key", "sample", "-o", tmp_path / "back.conllu")
    for response in "brat", "back.conllu":
        assert run_json("score", SAMPLE, tmp_path / response, "-x")["metrics"]["conll"]["f1"] == 1


@pytest.mark.parametrize("command", ["convert", "resolve", "parse"])
def test_an_unknown_extension_gets_a_message(tmp_path, command):
    assert_refused(run(command, SAMPLE, "-o", tmp_path / "out.xlsx"), "out.xlsx", "extension")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["czech/pdtc.conllu", "parity/real/gum-dev.key.conllu"])
def test_stats_agrees_with_udapi(name):
    from udapi.core.document import Document

    (found,) = run_json("stats", real_data(name))["corpora"]
    document = Document(str(real_data(name)))
    entities, mentions = document.coref_entities, document.coref_mentions
    expected = {
        "documents": sum(bool(tree.newdoc) for tree in document.trees),
        "sentences": len(list(document.trees)),
        "words": len(list(document.nodes)),
        "mentions": len(mentions),
        "entities": len(entities),
        "singletons": sum(len(entity.mentions) == 1 for entity in entities),
        "zeros": sum(mention.head.is_empty() for mention in mentions),
        "gaps": sum("," in mention.span for mention in mentions),
        "bridges": sum(len(mention.bridging) for mention in mentions),
        "split_antecedents": sum(bool(entity.split_ante) for entity in entities),
        "head_tags": Counter("zero" if m.head.is_empty() else m.head.upos for m in mentions),
    }
    assert {key: found[key] for key in expected} == expected


def test_stats_worked_by_hand(write):
    text = conllu_text("his=(2--2(1--1) oar=2) " + "x " * 10 + "he=(1--1) him=(1--1)")
    (found, sample) = run_json("stats", write("a.conllu", text), "sample")["corpora"]
    assert (found["name"], found["nested"], found["singletons"]) == ("a", 1, 1)
    kept = {name: +Counter(found[name]) for name in ("mention_lengths", "antecedent_distances")}
    assert kept == {
        "mention_lengths": {"1": 3, "2": 1},
        "antecedent_distances": {"0–9": 1, "10–29": 1},
    }
    assert sum(genre["words"] for genre in sample["genres"]) == sample["words"]


@given(st.lists(st.lists(annotators, min_size=2, max_size=3), min_size=1, max_size=2))
def test_alpha_agrees_with_nltk(documents):
    assert alpha(map(disagreement, documents)) == pytest.approx(nltk_alpha(documents), abs=1e-9)


def test_agree():
    files = KEY, CLEAN, INPUTS / "fastcoref.jsonlines"
    found = run_json("agree", *files)
    first, _, same = found["pairs"]
    assert first["conll_f1"] == scorer.score(KEY, CLEAN).metrics["conll"].f1
    assert first["mention_f1"] == scorer.score(KEY, CLEAN, singletons=True).metrics["mention"].f1
    assert (same["conll_f1"], same["alpha"]) == (1, 1)
    documents = zip(*map(scorer.read, (KEY, CLEAN, CLEAN)), strict=True)
    spans = [[[[m.nodes for m in e] for e in one.entities] for one in own] for own in documents]
    assert found["overall"][0]["alpha"] == pytest.approx(nltk_alpha(spans), abs=1e-9)
    worst, best = found["documents"]
    assert worst["conll_f1"] < best["conll_f1"]


def test_diff_lists_each_disagreement_in_text_order(write):
    first = write("a.conllu", conllu_text("the=(1--2 oar=1) it=(1--1) Bo=(2--1) he=(2--1) sea"))
    second = write(
        "b.conllu", conllu_text("the oar=(1--1) it=(1--1) Bo=(2--1) he=(3--1) sea=(4--1)")
    )
    found = run_json("diff", first, second)["differences"]
    assert [(one["type"], one["mention"]["place"], one["line"]) for one in found] == [
        ("another span", "s1:2", 5),
        ("joined only in the first", "s1:5", 8),
        ("entity only in the second", "s1:6", 9),
    ]
    assert (found[1]["context"], found[1]["other"]["text"]) == ("the oar it Bo [he] sea", "Bo")
    assert "0 differences" in run("diff", first, first).stdout


def test_errors_gives_every_error_as_data():
    found = run_json("errors", "recency", "giant", "--examples", "0")
    counts = Counter((one["system"], one["type"]) for one in found["all_errors"])
    for system, table in ("recency", "errors"), ("giant", "second_errors"):
        assert all(counts[system, row["type"]] == row["count"] for row in found[table][:-1])
    assert found["all_errors"][0]["mention"].keys() == {"place", "start", "end", "head", "text"}
