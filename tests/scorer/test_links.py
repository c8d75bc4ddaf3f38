"""The mentions that CorefUD's links join, groups' members, deixis, and notes on the unscored."""

import pytest

import scorer
from scorer.links import bridges_of, with_members

from ..anaphora_files import story
from ..support import conllu_text, parse


@pytest.mark.parametrize(
    ("words", "bridges"),
    [
        ("a=(e1) b=(e1) c=(e2) d=(e2)|Bridge=e1<e2 e=(e1)", {(3,): (1,)}),
        ("a=(e2)|Bridge=e1<e2 b=(e1) c=(e1)", {(0,): (1,)}),
        ("a=(e1) b=(e2(e1)|Bridge=e1<e2 c=e2)", {(1, 2): (0,)}),
        ("a=(e1) b=(e3) c=(e2)|Bridge=e1<e2,e3<e2", {(2,): (1,)}),
        ("a=(e1) b=(e2) c=(e2 d=e2)|Bridge=e1<e2", {(2, 3): (0,)}),
        ("a=(e1) #1:dep=(e2)|Bridge=e1<e2", {(2**-20,): (0,)}),
        ("a=(e2)|Bridge=e9<e2", {}),
    ],
)
def test_a_bridge_joins_its_anaphor_to_the_latest_mention_before(words, bridges):
    assert bridges_of(parse(conllu_text(words))) == bridges


def test_groups_that_hold_each_other_have_their_other_members():
    words = "a=(e1) b=(e2)|SplitAnte=e1<e2,e3<e2 c=(e3)|SplitAnte=e2<e3 d=(e4)|SplitAnte=e4<e4"
    document = parse(conllu_text(words))
    a, b, c, d = document.entities
    assert with_members(document.entities, document) == ([a, b + c, d], {1: [a]})


def test_without_singletons_members_and_groups_stay():
    document = parse(conllu_text("x=(e0) a=(e1) b=(e2) c=(e3)|SplitAnte=e1<e3,e2<e3"))
    _, a, b, c = document.entities
    grouped = with_members(document.entities, document).without_singletons()
    assert grouped == ([a, b, c], {2: [a, b]})


def test_by_default_links_change_no_figure_and_get_a_note(write):
    key, response = write("key", story()), write("response", story(members=(), passage="2-DD"))
    result = scorer.score(key, response, strict=True)
    assert result.metrics["conll"].f1 == 1
    assert result.signature.startswith("match:exact|singletons:no|zeros:dependent|heads:none|key:")
    split, deixis = result.to_dict()["notes"]
    assert "(1) are not scored. --split-antecedents" in split
    assert "(2) are not scored. --deixis" in deixis


def test_the_options_score_their_links_and_are_in_the_signature(write):
    key, response = write("key", story()), write("response", story(members=(), passage="2-DD"))
    split = scorer.score(key, response, split_antecedents=True)
    assert split.metrics["muc"][:2] == (2 / 3, 1)
    assert "singletons:yes|zeros:dependent|heads:none|split-antecedents:yes|key" in split.signature
    deixis = scorer.score(key, response, deixis=True)
    assert (deixis.metrics["muc"].f1, deixis.metrics["mention"].f1) == (0, 1)
    assert "|deixis:yes|" in deixis.signature
    assert (len(split.notes), deixis.notes, "non_referring" in deixis.metrics) == (1, [], False)


def test_the_keys_hash_covers_the_links_only_if_they_are_scored(write):
    files = write("a", story()), write("b", story(members="1", passage="2-DD"))
    for options, hashes in ({}, 1), ({"split_antecedents": True}, 2), ({"deixis": True}, 2):
        assert len({scorer.score(f, f, **options).inputs["key"] for f in files}) == hashes


def test_what_cannot_be_scored_is_refused():
    document = parse(conllu_text("a=(e1)"))
    with pytest.raises(scorer.InputError, match="format conllu has none"):
        scorer.score(document, document, deixis=True)
    with pytest.raises(scorer.InputError, match="cannot be broken down by distance"):
        scorer.score(document, document, split_antecedents=True, by="distance")
