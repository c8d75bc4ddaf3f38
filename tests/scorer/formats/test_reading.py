"""Faults of one kind in every format, the limits, and fuzzing."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scorer
from scorer import InputError, limits
from scorer.validation import validate

from ...support import INPUTS, conllu_text

KEY = INPUTS / "key.conllu"
SAMPLES = [
    *("clean.conllu", "conll-2012.conll", "crac.json", "crac-plaintext.txt", "e2e.jsonlines"),
    *("fastcoref.jsonlines", "wl-coref.jsonlines"),
]
SAVED_AS = {
    "byte-order mark": lambda text: ("\ufeff" + text).encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
    "blank lines after": lambda text: (text + "\n\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
SPOILT_BY = {
    "not UTF-8": lambda text: text.encode("utf-16"),
    "empty": lambda text: b"",
    "damaged": lambda text: gzip.compress(text.encode())[:-20],
}


def text_of(name):
    return (INPUTS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_how_a_file_was_saved_changes_nothing(write, name, saved):
    result = scorer.score(KEY, write(name.upper(), SAVED_AS[saved](text_of(name))))
    assert result.to_dict() == scorer.score(KEY, INPUTS / name).to_dict()


@pytest.mark.parametrize("cause", SPOILT_BY)
@pytest.mark.parametrize("name", SAMPLES)
def test_an_unreadable_file_is_named_with_its_cause(write, name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        scorer.score(KEY, write(name, SPOILT_BY[cause](text_of(name))))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_truncated_response_is_refused(write, name):
    text = text_of(name)
    with pytest.raises(InputError, match=name):
        scorer.score(KEY, write(name, text[: len(text) * 2 // 3]))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_differing_word_never_passes_silently(write, name):
    with pytest.raises(InputError, match=name):
        scorer.score(KEY, write(name, text_of(name).replace("boat", "ship")), strict=True)


@pytest.mark.parametrize("response", SAMPLES)
@pytest.mark.parametrize("key", [name for name in SAMPLES if not name.startswith("e2e")])
def test_any_format_is_a_key_for_any_other(key, response):
    assert scorer.score(INPUTS / key, INPUTS / response, "exact").metrics["conll"].f1 == 1


@pytest.mark.parametrize("inside", "\v\f\x1c\x85\u2028\u2029")
def test_only_line_ends_end_a_line(write, inside):
    text = conllu_text("one=(e1--1) two").replace("two", f"t{inside}o")
    (document,) = scorer.read(write("a.conllu", text))
    assert document.forms == ["one", f"t{inside}o"]


def test_validate_lists_every_problem(write):
    text = conllu_text("a=e1) b=(e2--9)", "c=(e3--1 d")
    problems = validate(write("bad.conllu", text))
    assert [problem.place.line for problem in problems] == [4, 5, 8]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("COLUMN_LINE_LENGTH", 5, "line's length"),
        ("NESTING", 1, "limit of 1"),
        ("MENTIONS_PER_HEAD", 1, "on one head"),
        ("DOCUMENT_LINES", 3, "limit of 3"),
        ("DECOMPRESSED_SIZE", 50, "decompressed size"),
    ],
)
def test_past_a_limit_a_file_is_refused(write, monkeypatch, limit, value, cause):
    text = conllu_text("a=(e1--3 b=(e2--2 c=e2)e1)").rstrip()
    path = write("big.conllu.gz", gzip.compress(text.encode()))
    assert scorer.score(path, path, singletons=True).metrics["bcub"].f1 == 1
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"big.conllu.gz.*{cause}"):
        scorer.score(path, path)


def test_deeply_nested_json_is_refused(write):
    with pytest.raises(InputError, match=r"deep\.json"):
        scorer.score(KEY, write("deep.json", "[" * 200_000))


def scores_or_locates(path):
    """Any exception but our own fails the test."""
    validate(path)
    for pair in (KEY, path), (path, path):
        try:
            assert 0 <= scorer.score(*pair).metrics["conll"].f1 <= 1
        except InputError as error:
            assert error.place


JUNK = st.sampled_from([*'()[]{}|-_/.,:="#\t\n 019e²٣\0é', "##", "null", "1e999", "9" * 5000])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 30) | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
)


@pytest.mark.parametrize("name", [*SAMPLES, "multiword-token.conllu"])
@settings(max_examples=150)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), JUNK), min_size=1, max_size=3))
def test_fuzzed_text(tmp_path_factory, name, edits):
    text = text_of(name)
    for share, cut, junk in edits:
        at = int(share * len(text))
        text = text[:at] + junk + text[at + cut :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text, encoding="utf-8")
    scores_or_locates(path)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith("jsonlines")])
@given(field=st.integers(0, 4), value=JSON)
def test_fuzzed_json_fields(tmp_path_factory, name, field, value):
    first, *rest = text_of(name).splitlines()
    record = json.loads(first)
    record[list(record)[field % len(record)]] = value
    path = tmp_path_factory.getbasetemp() / name
    path.write_text("\n".join([json.dumps(record), *rest]), encoding="utf-8")
    scores_or_locates(path)


@pytest.mark.parametrize(
    ("text", "strings", "fault"),
    [
        ("Zoe\u0308 left. She ran.", {}, "' Sh' has a space at its edge"),
        ("Zo\u00eb went. It ran..", {"clusters_strings": [["Zo\u00eb", "She"]]}, "'It ' differs"),
    ],
)
def test_a_fastcoref_text_that_moved_under_its_offsets_gets_a_warning(write, text, strings, fault):
    record = {"text": "Zo\u00eb left. She ran.", "clusters": [[[0, 3], [10, 13]]], **strings}
    key = write("key.jsonl", json.dumps(record))
    assert not scorer.score(key, key).warnings
    edited = write("edited.jsonl", json.dumps(record | {"text": text}))
    assert fault in str(scorer.score(edited, edited).warnings[0])
