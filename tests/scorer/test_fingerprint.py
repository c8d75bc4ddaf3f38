"""Signatures and stored results carry a key's digest, so it must stay what the releases gave."""

import pytest

import scorer
from scorer.fingerprint import digest, short_hash

from ..support import INPUTS


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("key.conllu", "7b239286a5"),
        ("conll-2012.conll", "0990b20cef"),
        ("e2e.jsonlines", "03ee004926"),
    ],
)
def test_a_keys_digest_is_the_released_one(name, released):
    assert short_hash(map(digest, scorer.read(INPUTS / name))) == released
