"""Speakers in the JSON formats."""

import json

import pytest

import scorer

PIECES = {"sentences": [["[CLS]", "a", "##b", "c"]], "subtoken_map": [0, 0, 0, 1]}


@pytest.mark.parametrize(
    ("record", "speakers"),
    [
        ({"sentences": [["a"], [" ", "b"]], "speakers": [["Ada"], ["-", "Bo"]]}, ["Ada", "Bo"]),
        ({"cased_words": ["a", "b"], "speaker": [0, None]}, ["0", None]),
        ({"tokens": ["a", "b"], "speakers": ["-", "Bo"]}, [None, "Bo"]),
        (PIECES | {"speakers": [["[SPL]", "Ada", "Ada", "Bo"]]}, ["Ada", "Bo"]),
        ({"tokens": ["a", "b"], "speakers": ["Ada"]}, ()),
        ({"tokens": ["a", "b"], "speakers": "Bo"}, ()),
    ],
)
def test_speakers_are_read_where_each_token_has_one(write, record, speakers):
    (document,) = scorer.read(write("a.jsonl", json.dumps(record | {"clusters": []})))
    assert document.word_speakers == speakers
