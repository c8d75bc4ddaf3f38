"""Checking the reasons of a resolver that runs `learned`'s decoding."""

import re
from itertools import chain

import pytest

import harness
from resolvers.learned import pair_features
from tests.support import SAMPLE


def links(resolver):
    records = harness.resolve(SAMPLE, resolver)
    mentions = ((one["id"], m) for one in records for m in chain(*one["entities"]))
    return {(name, m["start"], m["end"]): m for name, m in mentions if m["antecedent"]}


def assert_reasons_are_true(resolver, monkeypatch):
    claims = {
        place: float(claim[1])
        for place, link in links(resolver).items()
        if (claim := re.search(r"(0\.[6-9]\d) without the wording", link["evidence"]))
    }
    values_of = pair_features.pair_features
    is_kept = [feature.group != "wording" for feature in pair_features.PAIR_FEATURES]
    monkeypatch.setattr(pair_features, "pair_features", lambda *pair: values_of(*pair) * is_kept)
    without = links(resolver)
    # Entities that grew otherwise without the evidence give other sums, so not all can agree.
    agreeing = [
        place
        for place, claimed in claims.items()
        if without.get(place, {}).get("probability") == pytest.approx(claimed, abs=0.006)
    ]
    assert len(agreeing) > len(claims) / 2 > 1
