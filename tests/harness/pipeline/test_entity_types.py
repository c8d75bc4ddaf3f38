"""A resolver's types reach the output and the cast, also from the cache."""

import pytest

import harness
import scorer
from tests.support import assert_refused, conllu_text, run

RESOLVER = """
from resolvers import Mention, Resolution
NEEDS = set()
def resolve(document, mentions):
    a, b, c, d, e = (Mention.span(at, at + 1, at) for at in range(5))
    return Resolution([[a, b, c], [d]], types={types})
"""


@pytest.fixture
def words(write):
    return write("a.conllu", conllu_text("Rex it it Oslo rains"))


def test_an_entity_gets_its_mentions_commonest_type(write, words, tmp_path):
    resolver = write("typed.py", RESOLVER.format(types="{a: 'ORG', b: 'SHIP', c: 'SHIP'}"))
    for name in "new.conllu", "cached.conllu":
        run("resolve", words, "--resolver", resolver, "--cache", tmp_path, "-o", tmp_path / name)
        (document,) = scorer.read(tmp_path / name)
        assert [annotation.type for annotation in document.annotations] == [*["SHIP"] * 3, None]


@pytest.mark.parametrize(("given", "shown"), [("SHIP", "SHIP"), ("PER", "person")])
def test_the_cast_takes_the_type_and_guesses_where_there_is_none(write, words, given, shown):
    resolver = write("typed.py", RESOLVER.format(types=f"{{a: {given!r}}}"))
    (record,) = harness.resolve(words, resolver)
    assert [entry["type"] for entry in record["cast"]] == [shown, "place"]


@pytest.mark.parametrize(
    ("types", "cause"),
    [("[a]", "types must map"), ("{e: 'x'}", "is in no entity"), ("{a: 1}", "is not a name")],
)
def test_faulty_types_are_refused(write, words, types, cause):
    resolver = write("typed.py", RESOLVER.format(types=types))
    assert_refused(run("resolve", words, "--resolver", resolver), cause)
