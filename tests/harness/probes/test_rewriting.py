"""The probe of rewritten text."""

import pytest

from tests.harness.products.given import resolver_file
from tests.support import assert_refused, conllu_text, run, run_json

# The resolver takes every *she* and *her* for Ann Berg, but the second is Eva.
KEY = conllu_text(
    "Ann=(e1--1 Berg=e1) met Eva=(e2--1) .",
    "She=(e1--1) liked her=(e2--1) , and he=(e3--1) liked Tom=(e4--1) and his=(e4--1) .",
)
UNSURE = """
from dataclasses import replace
def resolve(document, mentions, plain=resolve):
    found = plain(document, mentions)
    return replace(found, sureness=dict(zip(found.entities[0], (1, 0.92, 0.75))))
"""


@pytest.fixture
def probe(write):
    key = write("key.conllu", KEY)
    return lambda system: run_json("probe", system, "--suite", "rewriting", "--corpus", key)


def test_each_threshold_has_its_shares(probe, write):
    (system,) = probe(resolver_file(write, UNSURE))["systems"]
    shares = {row["threshold"]: (row["precision"], row["coverage"]) for row in system["thresholds"]}
    # *He* has no name in the key, so three pronouns count.
    assert (shares[0.7], shares[0.9], shares[0.95]) == ((1 / 2, 2 / 3), (1, 1 / 3), (None, 0))
    assert [(wrong["replacement"], "[her]" in wrong["context"]) for wrong in system["wrong"]] == [
        ("Ann Berg", True)
    ]


def test_the_key_itself_is_all_right_and_has_no_threshold(probe, write):
    (system,) = probe(write("out.conllu", KEY))["systems"]
    assert [(r["threshold"], r["precision"], r["coverage"]) for r in system["thresholds"]] == [
        (None, 1, 1)
    ]


def test_the_table():
    done = run("probe", "sieve", "--suite", "rewriting")
    assert all(word in done.stdout for word in ("replaced", "none", "key:")), done.stderr
    assert_refused(run("probe", "sieve", "--suite", "winogender", "--corpus", "sample"), "--corpus")
