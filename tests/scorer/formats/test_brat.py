"""Entities and types in brat's standoff format."""

from itertools import permutations

import pytest

import scorer

TEXT = "Ada she her herself Bo\n"
BOUNDS = "T1\tPerson 0 3\tAda\nT2\tPerson 4 7\tshe\nT3\tMention 8 11\ther\n"
BOUNDS += "T4\tOrg 12 19\therself\nT5\tMention 20 22\tBo\n"


def read(write, relations=()):
    write("a.txt", TEXT)
    lines = (f"R{n}\tCoref Arg1:T{a} Arg2:T{b}\n" for n, (a, b) in enumerate(relations))
    return next(scorer.read(write("a.ann", BOUNDS + "".join(lines))))


@pytest.mark.parametrize("relations", list(permutations([(1, 2), (3, 4), (2, 3)])), ids=str)
def test_a_relation_joins_whole_entities(write, relations):
    document = read(write, relations)
    texts = [[document.text_of(mention) for mention in entity] for entity in document.entities]
    assert texts == [["Ada", "she", "her", "herself"], ["Bo"]]


@pytest.mark.parametrize("name", ["b.ann", "b.conllu"])
def test_each_mentions_type_is_read_and_written(write, tmp_path, name):
    scorer.write(read(write), tmp_path / name)
    types = [annotation.type for annotation in next(scorer.read(tmp_path / name)).annotations]
    assert types == ["Person", "Person", None, "Org", None]
