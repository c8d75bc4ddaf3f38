"""Scoring across documents."""

import json
import random
from dataclasses import replace

import pytest

import scorer

from ..support import conllu_text, parse


def text(name, words, topic=None):
    comment = f"# meta::topic = {topic}\n" if topic else ""
    return conllu_text(words).replace("id = d\n", f"id = {name}\n{comment}")


def random_sentence(rng):
    """Words with spans, heads and a zero, whose entities recur from one sentence to the next."""
    a, b, c, d = (f"e{rng.randrange(7)}" for _ in range(4))
    span = rng.choice([f"w=({a}--2 w={a})", f"w w=({a}--1)"])
    return f"#1:nsubj=({d}--1) {span} w=({b}--1) #2:obj=({c}--1)"


@pytest.mark.parametrize("singletons", [False, True])
def test_a_pool_scores_like_one_document_with_all_the_sentences(write, singletons):
    for seed in range(15):
        rng = random.Random(seed)
        sides = [[random_sentence(rng) for _ in range(4)] for _ in range(2)]
        apart = (
            write(str(n), "".join(text(f"d{i}", s) for i, s in enumerate(side)))
            for n, side in enumerate(sides)
        )
        found = scorer.score(*apart, singletons=singletons, across_documents="all")
        joined = (parse(conllu_text(*side)) for side in sides)
        assert found.metrics == scorer.score(*joined, singletons=singletons).metrics


KEY = text("a", "x=(e1)", "T") + text("c", "x=(e1) y=(e2)", "U") + text("b", "x=(e1) y=(e2)", "T")
RESPONSE = text("b", "x=(e5) y=(e6)") + text("c", "x=(e7) y=(e6)") + text("a", "x=(e5)")


@pytest.mark.parametrize(
    ("across", "pools", "links"),
    [("topic", ["T", "U"], (1, 1, 1, 1)), ("all", ["(all documents)"], (2, 3, 2, 2))],
)
def test_pools_follow_the_keys_topics(write, across, pools, links):
    result = scorer.score(write("key", KEY), write("response", RESPONSE), across_documents=across)
    assert result.document_names == pools
    assert result.documents[0].counts["muc"] == links
    assert f"|across-documents:{across}|" in result.signature
    assert not result.notes


def test_without_the_option_a_note_names_it(write):
    (note,) = scorer.score(write("key", KEY), write("response", RESPONSE)).notes
    assert "--across-documents" in note


def test_a_document_without_a_topic_is_refused(write):
    with pytest.raises(scorer.InputError, match="document 'b': this document has no topic"):
        scorer.score(write("key", RESPONSE), write("response", KEY), across_documents="topic")


def test_a_folder_is_one_pool_whatever_its_files_hold(write):
    write("keys/1.conllu", KEY)
    folder = write("keys/2.conllu", text("z", "x=(e1)")).parent
    response = write("response", RESPONSE + text("z", "x=(e5)"))
    result = scorer.score(folder, response, across_documents="all")
    assert result.documents[0].counts["muc"] == (3, 4, 3, 3)


def test_a_document_is_cut_where_its_topic_changes():
    document = parse(conllu_text("a=(e1) b=(e1) c=(e1) d=(e2 e=e2)"))
    key = replace(document, topics=[(0, "T"), (2, "U"), (3, "T")])
    result = scorer.score(key, document, across_documents="topic", singletons=True)
    assert [(pool.words, pool.counts["muc"][1]) for pool in result.documents] == [(4, 1), (1, 0)]
    with pytest.raises(scorer.InputError, match="runs on into another topic"):
        scorer.score(replace(key, topics=[(0, "T"), (4, "U")]), key, across_documents="topic")


def test_links_keep_their_mentions_and_may_reach_another_document(write):
    def file(name, anchor):
        second = f"x=(e2) y=(e3)|Bridge={anchor}<e3|SplitAnte=e1<e3,e2<e3"
        return write(name, text("a", "x=(e1) y=(e3)") + text("b", second))

    options = {"across_documents": "all", "split_antecedents": True}
    counts = scorer.score(file("key", "e1"), file("response", "e2"), **options).documents[0].counts
    assert (counts["bridging_anaphors"], counts["bridging_mentions"]) == ((1,) * 4, (0, 1, 0, 1))
    assert counts["muc"] == (2, 2, 2, 2)


def scico(*mentions):
    topic = {"tokens": [["deep", "nets", "work"], ["so", "do", "DNNs"]], "mentions": mentions}
    sentences = [[[0, 3]], [[0, 1], [1, 3]]]
    return "".join(json.dumps({"id": n, **topic, "sentences": sentences}) + "\n" for n in (7, 8))


def test_scico(write):
    key = write("key.jsonl", scico([0, 0, 1, 4], [1, 2, 2, 4], [1, 0, 0, 4]))
    response = write("response.jsonl", scico([0, 0, 1, 0], [1, 2, 2, 0], [1, 0, 0, 1]))
    first, second, *_ = scorer.read(key)
    assert (first.id, first.text_of(first.entities[0][0])) == ("7/0", "deep nets")
    assert [sentence[:2] for sentence in second.sentences] == [(0, 1), (1, 3)]
    for across in "topic", "all":
        assert scorer.score(key, response, across_documents=across).metrics["muc"][:2] == (0.5, 1)


@pytest.mark.parametrize("mention", [[2, 0, 0, 1], [0, 0, 3, 1], [0, 0, 0], "x"])
def test_a_faulty_mention_of_scico_is_located(write, mention):
    with pytest.raises(scorer.InputError, match=r"line 1, document '7': the (mention|span)"):
        list(scorer.read(write("a.jsonl", scico(mention))))


def ecb(*entities):
    """One block in ECB+'s columns, with two topics of two documents."""
    rows = [
        f"{topic}\t{topic}_0\t{topic}_{n}ecb.xml\t0\t1\tAda\tTrue\t({entity})\n"
        for n, (topic, entity) in enumerate(zip("7788", entities, strict=True))
    ]
    return f"#begin document test\n{''.join(rows)}#end document"


@pytest.mark.parametrize(("across", "precision"), [("all", 2 / 3), ("topic", 1)])
def test_ecb_takes_its_topics_from_the_first_column(write, across, precision):
    files = write("key.conll", ecb(1, 1, 2, 2)), write("response.conll", ecb(1, 1, 1, 1))
    assert scorer.score(*files, across_documents=across).metrics["muc"][:2] == (1, precision)
