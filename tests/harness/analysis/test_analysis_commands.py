"""`explain`, `mentions`, `ablate` and `errors`."""

import pytest

import harness
from resolvers.sieve import PASSES
from tests.support import INPUTS, SAMPLE, assert_refused, real_data, run, run_json, tree_text

STORY = tree_text(
    "Mary/PROPN/2/nsubj sold/VERB/0/root boats/NOUNS/2/obj/boat",
    "She/PRON/2/nsubj thanked/VERB/0/root him/PRON/2/obj",
)


def conll(system, **options):
    return harness.compare(system, **options).systems[0].result.metrics["conll"].f1


@pytest.mark.parametrize("resolver", ["sieve", "arkref"])
def test_explain_gives_the_antecedent_and_why_others_lost(write, resolver):
    path = write("story.conllu", STORY)
    linked = run("explain", path, "--resolver", resolver, "--mention", "s2:1").stdout
    assert "pronoun → [Mary] s1:1" in linked
    assert "rejected [boats] s1:3" in linked
    unlinked = run("explain", path, "--resolver", resolver, "--mention", "s2:him").stdout
    assert "no antecedent" in unlinked
    assert "rejected [Mary] s1:1: its gender is female, not male" in unlinked


def test_explain_marks_links_against_gold():
    (document,) = run_json("explain", INPUTS / "key.conllu", "harbour", "--resolver", "giant",
                           "--mentions", "gold")["documents"]  # fmt: skip
    assert not any(mention["right"] for mention in document["entities"][0]["mentions"])
    assert "(right)" in run("explain", "sample", "ferry").stdout


def test_explain_refuses_unknown_places():
    assert_refused(run("explain", "sample", "fery"), "Did you mean 'ferry'")
    assert_refused(run("explain", "sample", "--mention", "ferry-1:99"), "SENT_ID:WORD")


def test_mentions_agrees_with_the_scorer():
    total = run_json("mentions")["detection"][-1]
    for match in "head", "exact":
        (system,) = harness.compare("sieve", match=match, singletons=True).systems
        found = total[f"{match}_recall"], total[f"{match}_precision"]
        assert found == system.result.metrics["mention"][:2]


def test_ablate_agrees_with_compare():
    passes = {row["pass"]: row for row in run_json("ablate", "sieve")["passes"]}
    assert list(passes) == list(PASSES)
    assert sum(row["gain"] or 0 for row in passes.values()) == pytest.approx(conll("sieve"))
    assert passes["pronoun"]["change_if_switched"] == conll("sieve:pronoun=off") - conll("sieve")
    assert (passes["strict_c"]["state"], passes["strict_c"]["gain"]) == ("off", None)


def test_ablate_counts_each_gold_mention_once():
    found = run_json("ablate", "arkref", "--mentions", "gold")
    key = run_json("mentions")["detection"][-1]["key"]
    assert sum(row["links"] for row in found["rules"]) + found["unlinked"][0]["unlinked"] == key
    assert len(found["ablations"]) == 12


def test_errors_of_two_systems():
    found = run_json("errors", "recency", SAMPLE)
    total = found["errors"][-1]
    assert total["gain"] == pytest.approx(1 - conll("recency"))
    assert found["second_errors"][-1]["count"] == 0
    assert found["changes"][-1] == {"type": "all", "fixed": total["count"], "broken": 0}


def test_errors_needs_no_trees():
    found = run_json("errors", INPUTS / "conll-2012.conll", "--corpus", INPUTS / "key.conll")
    assert found["errors"][0]["type"] == "wrong span"
    assert found["errors"][0]["count"] > 0


def test_errors_quotes_the_words_that_character_offsets_were_mapped_to():
    found = run_json("errors", INPUTS / "key.conllu", "--corpus", INPUTS / "fastcoref.jsonlines")
    assert any("the harbour with [her] ." in row["example"] for row in found["examples"])


def test_repairing_all_of_xrenners_errors_gives_100():
    key, response = real_data("gum/en_gum-ud-dev.conllu"), real_data("gum/xrenner-dev.conllu")
    gain = run_json("errors", response, "--corpus", key)["errors"][-1]["gain"]
    assert conll(response, corpus=key) + gain == pytest.approx(1)


def test_errors_are_counted_under_the_tag_of_their_head(write):
    tags = ["PRON"] * 3 + ["PROPN"] * 2 + ["NOUN", "VERB", "VERB"]
    rows = [f"1\tw\tw\t{tag}\t_\t_\t0\troot\t_\tEntity=(e1--1)\n\n" for tag in tags]
    key = write("key.conllu", "".join(rows))
    response = "".join(row.replace("Entity=(e1--1)", "_") for row in rows[:6]) + "".join(rows[6:])
    found = run_json("errors", write("out.conllu", response), "--corpus", key)["errors"][1]
    counts = [found[name] for name in ("type", "pronoun", "name", "noun", "other")]
    assert counts == ["missing mention", 3, 2, 1, 0]
