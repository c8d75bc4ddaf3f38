"""Reasons in a reader's words."""

import json
import re

import pytest

from harness.report.wording import SENTENCES, objection_for, sentence_for
from resolvers.learned.pair_features import GROUPS
from resolvers.sieve import PASSES
from tests.support import run


def test_every_rule_of_the_sieve_and_of_learned_is_put_in_words():
    assert {*PASSES, *GROUPS} <= SENTENCES.keys()


def test_the_sieve_s_reasons_on_the_sample_have_no_jargon():
    """The rewording goes by the start of a reason, so it must follow the resolver's phrasing."""
    page = run("resolve", "sample", "--format", "html").stdout
    documents = json.loads(re.search('id="data">(.*?)</script>', page)[1])["documents"]
    rows = [row for document in documents for row in document["mentions"] if len(row) > 7]
    said = {why for row in rows for *_, why in row[7]}
    said |= {sentence for document in documents for sentence in document["sentences"]}
    said |= {row[4] for document in documents for row in document["quotations"]}
    jargon = r"outranked|points [+-]|[+-]\d|animacy|predicate|candidate|speech tag|apposition"
    assert len(said) > 20 and [reason for reason in said if re.search(jargon, reason)] == []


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
    [
        ("probability 0.12", "possible"),
        ("Bo is not Al: their titles differ", "is not Al, since their titles differ"),
        ("outranked, with x", "fits less well"),
        ("no", "no"),
    ],
)
def test_a_rival_s_reason(why, expected):
    assert objection_for(why) == expected
