"""Which mention each error is blamed on, worked by hand."""

import pytest

from scorer.error_types import ErrorAnalysis
from scorer.key import PreparedKey
from scorer.problems import Log
from scorer.settings import Settings

from ..support import conllu_text, parse


def errors(key, response, match="head", has_heads=True):
    key = PreparedKey(parse(conllu_text(key)), Settings(match), Log())
    response = parse(conllu_text(response))
    found = ErrorAnalysis(key.align(response, key.heads_of(response)), False, has_heads).errors()
    return [(kind, *(m and response.text_of(m) for m in mentions)) for kind, *mentions in found]


def entities(*groups):
    owners = {word: number for number, group in enumerate(groups, 1) for word in group}
    return " ".join(f"{word}=({owners[word]}--1)" for word in sorted(owners))


def test_the_main_part_is_the_largest_and_then_the_earliest():
    whole, parted = entities("abcde"), entities("ab", "cde")
    assert errors(whole, parted) == [("divided entity", "a", "c")]
    assert errors(parted, whole) == [("conflated entities", "a", "c")]
    assert errors(entities("abcd"), entities("ad", "bc")) == [("divided entity", "b", "a")]


@pytest.mark.parametrize(
    ("response", "is_near"),
    [
        ("a b=(1--2 c=1) d e=(1--1)", True),
        ("a b c=(1--1) d e=(1--1)", False),
        ("a b=(1--3 c d=1) e=(1--1)", False),
    ],
)
def test_a_near_miss_holds_the_keys_head_and_has_its_own_in_the_key(response, is_near):
    kinds = [kind for kind, *_ in errors("a=(1--2 b c=1) d e=(1--1)", response)]
    assert kinds == (["wrong span"] if is_near else ["missing mention", "extra mention"])


@pytest.mark.parametrize(
    ("response", "is_near"),
    [
        ("a b=(1 c=1) d e=(1)", True),
        ("a=(1 b c d=1) e=(1)", True),
        ("a b=(1) c d e=(1)", False),
        ("a b c=(1 d=1) e=(1)", False),
    ],
)
def test_without_heads_a_near_miss_shares_over_half_of_the_words(response, is_near):
    kinds = [kind for kind, *_ in errors("a=(1 b c=1) d e=(1)", response, "exact", False)]
    assert kinds == (["wrong span"] if is_near else ["missing mention", "extra mention"])
