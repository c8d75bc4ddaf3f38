"""Reasons in a reader's words."""

import pytest

from harness.report.wording import SENTENCES, objection_for, sentence_for
from resolvers.learned.pair_features import GROUPS
from resolvers.sieve import PASSES


def test_every_rule_of_the_sieve_and_of_learned_is_put_in_words():
    assert {*PASSES, *GROUPS} <= SENTENCES.keys()


@pytest.mark.parametrize(
    ("rule", "evidence", "expected"),
    [
        ("name", "both are named Ada", "Both are named Ada."),
        ("speaker", "the speech tag 'said Ada' names her", "“said Ada” names her."),
        ("mine", "", "The rule “mine” linked it."),
        ("pronoun", "points: distance -3, subject +2", "just mentioned: the one who acts."),
    ],
)
def test_a_link_s_reason(rule, evidence, expected):
    assert sentence_for(rule, evidence).endswith(expected)


@pytest.mark.parametrize(
    ("why", "expected"),
    [("probability 0.12", "12% likely"), ("outranked, with x", "fits less well"), ("no", "no")],
)
def test_a_rival_s_reason(why, expected):
    assert objection_for(why) == expected
