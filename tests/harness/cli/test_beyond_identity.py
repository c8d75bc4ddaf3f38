"""Split antecedents, bridging, deixis and pools, through the commands."""

import re

import pytest

import harness
import scorer

from ...anaphora_files import HEADER, story
from ...support import assert_refused, conllu_text, real_data, run, run_json

RESOLVER = """
from resolvers import Link, Mention, Resolution

NEEDS = set()


def resolve(document, mentions):
    ada, _, bo, she, they, hands, it, that, them = (Mention.span(n, n + 1, n) for n in range(9))
    print("called")
    return Resolution(
        [[ada, she], [bo], [they, them], [hands]],
        bridges=[Link(hands, she)],
        split_antecedents=[Link(they, ada), Link(they, bo)],
        non_referring=[it],
        deixis=[[Mention.span(0, 3, 1), that]],
    )
"""


def stories(count, **changes):
    document = story(**changes).removeprefix(HEADER)
    topics = (f"id = d{n}\n# meta::topic = t{n // 2}\n" for n in range(count))
    return HEADER + "".join(document.replace("id = d\n", topic) for topic in topics)


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("key.conllua", stories(10))
    write("same.conllu", stories(10))
    write("less.conllua", stories(10, members="1", anchor="c", expletive=False, passage="2-DD"))


def test_score_shows_the_keys_metrics_and_what_it_left_out(files):
    output = run("score", "key.conllua", "less.conllua").stdout
    assert re.search(r"bridging mentions +0.00.*\nbridging entities +100.00", output)
    assert "split antecedents (10) are not scored" in output
    found = run_json("score", "key.conllua", "less.conllua", "--split-antecedents")
    assert found["metrics"]["muc"]["recall"] == pytest.approx((2 + 1 / 2) / 3)
    assert run_json("score", "key.conllua", "less.conllua", "--deixis")["metrics"]["muc"]["f1"] == 0


def test_compare_tests_the_links_and_stores_them(files):
    options = "--corpus", "key.conllua", "--split-antecedents"
    found = run_json("compare", "same.conllu", "less.conllua", *options, "--save", "run.json")
    expected = scorer.score("key.conllua", "less.conllua", split_antecedents=True)
    assert found["systems"][1]["metrics"] == expected.to_dict()["metrics"]
    assert found["systems"][1]["p_value"] == 2 / 2**10
    tests = {test["metric"]: test for test in found["link_tests"] if test["difference"] is not None}
    mentions, entities = tests["bridging_mentions"], tests["bridging_entities"]
    assert (mentions["difference_interval"], mentions["p_value"]) == ([-1, -1], 2 / 2**10)
    assert (entities["interval"], entities["p_value"]) == ([1, 1], 1)
    assert run_json("compare", "run.json", *options) == found
    assert "Beyond identity" in run("compare", "run.json", *options).stdout
    assert_refused(run("compare", "run.json", *options[:2], "-s"), "split-antecedents yes, not no")


@pytest.mark.parametrize("across", ["all", "topic"])
def test_compare_resamples_topics_or_nothing(files, across):
    options = "--corpus", "key.conllua", "--across-documents", across, "--deixis"
    found = run_json("compare", "same.conllu", "less.conllua", *options, "--save", "run.json")
    expected = scorer.score("key.conllua", "less.conllua", deixis=True, across_documents=across)
    assert found["systems"][1]["metrics"] == expected.to_dict()["metrics"]
    (pair,) = found["pairs"]
    assert (pair["losses"], pair["p_value"]) == {"all": (1, None), "topic": (5, 2 / 2**5)}[across]
    note = {"all": "No intervals or tests", "topic": "needs 10 topics"}[across]
    assert note in run("compare", "run.json", *options).stdout


def test_folders_are_one_pool(write):
    documents = [conllu_text("x=(e1)").replace("id = d", f"id = {name}") for name in "abc"]
    write("keys/1.conllu", documents[0])
    keys = write("keys/2.conllu", "".join(documents[1:])).parent
    out = write("out/all.conllu", "".join(documents[:2]) + documents[2].replace("e1", "e2")).parent
    scored = run_json("score", keys, out, "--across-documents", "all")
    compared = run_json("compare", out, "--corpus", keys, "--across-documents", "all")
    assert scored["metrics"] == compared["systems"][0]["metrics"]
    assert scored["metrics"]["muc"]["recall"] == 0.5


def test_agree_has_a_column_for_what_either_annotator_marked(files):
    (overall,) = run_json("agree", "less.conllua", "key.conllua")["overall"]
    assert (overall["conll_f1"], overall["bridging_anaphors_f1"]) == (1, 1)
    assert (overall["bridging_mentions_f1"], overall["non_referring_f1"]) == (0, 0)
    for option in "--split-antecedents", "--deixis":
        assert (
            run_json("agree", "less.conllua", "key.conllua", option)["overall"][0]["conll_f1"] < 1
        )


def differences(*arguments):
    found = run_json("diff", *arguments)["differences"]
    return [(d["type"], d["mention"]["text"], d["other"] and d["other"]["text"]) for d in found]


def test_diff_lists_links(files):
    assert differences("key.conllua", "less.conllua") == 10 * [
        ("split antecedent only in the first", "they", "Bo"),
        ("bridge only in the first", "hands", "Ada"),
        ("bridge only in the second", "hands", "she"),
        ("non-referring only in the first", "it", None),
    ]
    assert differences("key.conllua", "same.conllu", "--across-documents", "topic") == []
    deixis = differences("key.conllua", "less.conllua", "--deixis")
    assert deixis == 10 * [("joined only in the first", "that", "Ada met Bo")]


def test_diff_finds_one_bridge_and_one_member_removed_from_gum(write):
    path = real_data("gum/en_gum-ud-dev.conllu")
    text = re.sub(r"Bridge=[^|]*\|", "", path.read_text(encoding="utf-8"), count=1)
    text = re.sub(r"SplitAnte=[^,]*,", "SplitAnte=", text, count=1)
    kinds = sorted(kind for kind, *_ in differences(path, write("less.conllu", text)))
    assert kinds == ["bridge only in the first", "split antecedent only in the first"]


def test_a_resolvers_links_are_scored_cached_and_written(files, write):
    write("mine.py", RESOLVER)
    arguments = "compare", "mine.py", "--corpus", "key.conllua", "--cache", "cache"
    fresh, cached = (run(*arguments, "--split-antecedents", "--format", "json") for _ in range(2))
    assert ("called" in fresh.stderr, "called" in cached.stderr) == (True, False)
    assert fresh.stdout == cached.stdout
    f1 = {"conll": 1, "bridging_entities": 1, "bridging_mentions": 0, "non_referring": 1}
    compared = harness.compare("mine.py", "key.conllua", cache="cache", split_antecedents=True)
    assert {metric: compared.systems[0].metrics[metric].f1 for metric in f1} == f1
    assert harness.compare("mine.py", "key.conllua", deixis=True).systems[0].metrics["muc"].f1 == 1
    written = run("resolve", "key.conllua", "--resolver", "mine.py").stdout
    assert "Bridge=d1.e1<d1.e4|" in written
    assert "SplitAnte=d1.e1<d1.e3,d1.e2<d1.e3" in written


def test_across_documents_a_resolver_answers_for_each_document(files, write):
    write("mine.py", RESOLVER)
    comparison = harness.compare("mine.py", "key.conllua", across_documents="topic")
    assert comparison.systems[0].result.documents[0].counts["muc"] == (4, 8, 4, 4)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Link(hands, she)", "Link(hands, it)", "has a mention in no entity"),
        ("Link(they, bo)", "(they, bo)", "is not a Link"),
        ("non_referring=[it]", "non_referring=[bo]", "is given twice"),
        ("span(0, 3, 1)", "span(0, 30, 1)", "needs rising word positions"),
    ],
)
def test_a_resolvers_faulty_link_is_refused(files, write, old, new, fault):
    write("mine.py", RESOLVER.replace(old, new))
    assert_refused(run("compare", "mine.py", "--corpus", "key.conllua"), fault)


def test_convert_keeps_ids_across_documents_and_announces_other_losses(files, write):
    done = run("convert", "key.conllua", "-o", "out.conllu")
    for loss in "non-referring expressions (10)", "deixis (20)", "antecedents of bridges (10)":
        assert loss in done.stderr
    assert (
        scorer.score("key.conllua", "out.conllu", across_documents="topic").metrics["muc"].f1 == 1
    )
    assert "topics, with any links" in run("convert", "key.conllua", "-o", "out.conll").stderr
