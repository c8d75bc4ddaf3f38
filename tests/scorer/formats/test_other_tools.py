"""Files as other tools write them: the rest of each format, and what must not be misread."""

import gc
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scorer
from scorer import InputError, limits

from ...support import REPORTED, cases_in

WORDS = ["Ada", "Berg", "said", "she", "and", "Bo", "left"]
RIGHT, WRONG = [[[0, 1], [3, 3]]], [[[0, 1], [5, 5]]]


@pytest.fixture
def read(write):
    def entities(name, content, format=None, gold=False):
        records = content if isinstance(content, list) else [content]
        text = content if isinstance(content, str) else "\n".join(map(json.dumps, records))
        documents = scorer.read(write(name, text), format, gold=gold)
        return [[one.text_of(m) for m in entity] for one in documents for entity in one.entities]

    return entities


@pytest.mark.parametrize(
    ("fields", "gold", "format"),
    [
        ({"clusters": WRONG, "predictions": RIGHT}, False, None),
        ({"clusters": RIGHT, "predictions": WRONG}, True, None),
        ({"gold_clusters": WRONG, "clusters": RIGHT}, False, None),
        ({"gold_clusters": RIGHT, "clusters": WRONG}, True, None),
        ({"clusters": WRONG, "mine": RIGHT}, False, "json:field=mine"),
        ({"clusters": RIGHT, "ner": [[0, 1, "PERSON"]], "predicted_antecedents": []}, False, None),
    ],
)
def test_the_right_field_is_scored(read, fields, gold, format):
    assert read("a.jsonl", {"sentences": [WORDS], **fields}, format, gold) == [["Ada Berg", "she"]]


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([{"clusters": WRONG, "mine": RIGHT}], "'clusters' and 'mine'.*json:field=mine"),
        ([{"pred_a": WRONG, "pred_b": RIGHT}], "'pred_a' and 'pred_b'"),
        ([{"gold_clusters": RIGHT}], "cannot be told"),
        ([{"clusters": RIGHT, "predictions": []}, {"clusters": RIGHT}], "only some.*'predictions'"),
    ],
)
def test_a_doubtful_field_is_asked_for(read, records, cause):
    with pytest.raises(InputError, match=cause):
        read("a.jsonl", [{"sentences": [WORDS], **fields} for fields in records])


def test_whether_an_end_is_included_is_decided_by_evidence_or_asked(read):
    unclear = {"tokens": WORDS, "clusters": [[[0, 1], [3, 5]]]}
    included, excluded = ["Ada Berg", "she and Bo"], ["Ada", "she and"]
    with pytest.raises(InputError, match="tokens:end=included"):
        read("a.jsonl", unclear)
    assert read("a.jsonl", unclear, "tokens:end=excluded") == [excluded]
    assert read("a.jsonl", unclear | {"clusters_strings": [included]}) == [included]
    for span, expected in ([6, 6], included), ([6, 7], excluded):
        assert read("a.jsonl", [unclear, unclear | {"clusters": [[span]]}]) == [expected, ["left"]]
    with pytest.raises(InputError, match=r"line 1.*outside"):
        read("a.jsonl", unclear | {"clusters": [[[6, 6], [6, 7]]]})


def test_uncased_pieces_in_several_segments(write):
    record = {
        "sentences": [["[CLS]", "zo", "##e", "[UNK]", "[SEP]"], ["[CLS]", "she", "ran", "[SEP]"]],
        "subtoken_map": [0, 0, 0, 1, 1, 1, 2, 3, 3],
        "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1, 1],
        "clusters": [[[1, 2], [6, 6]]],
    }
    path = write("a.jsonlines", json.dumps(record))
    key = scorer.Document.from_words([["Zoë", "☃"], ["She", "ran"]], [[(0, 1), (2, 3)]])
    assert scorer.score(key, path, strict=True).metrics["conll"].f1 == 1
    assert next(scorer.read(path)).sentences == key.sentences


def test_precos_paragraph_breaks_are_no_words(read):
    record = {
        "sentences": [["Ada"], [" "], ["She", "ran"]],
        "mention_clusters": [[[0, 0, 1], [2, 0, 1]]],
    }
    assert read("a.jsonl", record) == [["Ada", "She"]]


def stanza(*marks, comment=""):
    rows = (
        f"{at}\t{form}\t_\t_\t_\t_\t{at - 1}\t_\t_\t{misc}\n"
        for at, (form, misc) in enumerate(zip(WORDS, marks, strict=False), 1)
    )
    return comment + "".join(rows) + "\n"


def test_stanzas_nested_chains_beside_the_gold(read):
    chains = "start-id0,unit-repr-id1", "middle-id0", "end-id0", "unit-id1|Entity=(e1)"
    text = stanza(*(f"start_char=0|coref_chains={one}" for one in chains))
    assert read("a.conllu", text) == [["Ada Berg said"], ["Ada", "she"]]
    assert read("a.conllu", text, gold=True) == [["she"]]
    with pytest.raises(InputError, match=r"line 1.*no start"):
        read("a.conllu", stanza("coref_chains=middle-id0"))


@pytest.mark.parametrize(
    ("comments", "ids"),
    [
        (["doc_id = a", "doc_id = a", "doc_id = b"], ["a", "b"]),
        (["newdoc_id = a", "sent_id = 2", "newdoc_id = b"], ["a", "b"]),
        (["doc_id = 1\n# newdoc id = a", "doc_id = 2", "doc_id = 3\n# newdoc id = b"], ["a", "b"]),
    ],
)
def test_what_starts_a_document(write, comments, ids):
    text = "".join(stanza("_", "_", comment=f"# {comment}\n") for comment in comments)
    documents = list(scorer.read(write("a.conllu", text)))
    assert [(one.id, len(one.sentences)) for one in documents] == list(
        zip(ids, [2, 1], strict=True)
    )
    assert not any(one.has_tree for one in documents)


def test_brats_whole_format(read, write):
    write("a.txt", "Ada and Bo Berg left.\r\nShe waved. It was sad.\r\n")
    lines = [
        *("T1\tPerson 0 3;11 15\tAda Berg", "T2\tPerson 22 25\tShe", "T3\tPerson 8 15\tBo Berg"),
        *(
            "T4\tGo 16 20\tleft",
            "E1\tGo:T4 Agent:T1",
            "T5\tThing 33 35\tIt",
            "T6\tAct 26 31\twaved",
        ),
        *(
            "E2\tAct:T6",
            "A1\tNegated E1",
            "N1\tReference T1 Wiki:1\tAda",
            "#1\tAnnotatorNotes T1\tnote",
        ),
        *("R1\tCoref Anaphor:T2 Antecedent:T1\t", "*\tEquiv E1 T5"),
    ]
    expected = [["Ada Berg", "She"], ["left", "It"], ["Bo Berg"]]
    assert read("a.ann", "\n".join(lines)) == expected
    with pytest.warns(UserWarning, match="'Sibling' are not taken"):
        assert read("a.ann", "\n".join([*lines, "R2\tSibling Arg1:T1 Arg2:T3"])) == expected
    renamed = "\n".join(lines[:3]) + "\nR1\tSame_person Arg1:T2 Arg2:T1"
    assert read("a.ann", renamed, "brat:field=Same_person") == [expected[0], expected[2]]
    for text, cause in (renamed, "brat:field="), ("T1\tPerson 0 3\tBob", "line 1.*changed"):
        with pytest.raises(InputError, match=cause):
            read("a.ann", text)


def test_a_folder_of_brat_is_one_corpus(write):
    for ending in ".ann", ".txt":
        path = write(f"brat/bees{ending}", (REPORTED / f"brat{ending}").read_bytes())
    write("brat/annotation.conf", "[entities]")
    assert scorer.score(REPORTED / "key.conll", path.parent, strict=True).metrics["conll"].f1 == 1


def test_a_small_file_that_expands_meets_a_limit(write, monkeypatch):
    path = write("a.json.gz", gzip.compress(b'{"clusters": [' + b"[]," * 16_000_000))
    with pytest.raises(InputError, match=r"a\.json\.gz.*decompressed size.*limit"):
        list(scorer.read(path))
    monkeypatch.setattr(limits, "JSON_CONTAINERS", 100)
    with pytest.raises(InputError, match=r"a\.json, line 1.*lists and objects.*limit"):
        list(scorer.read(write("a.json", '{"clusters": [' + "[]," * 100 + "[]]}")))


JUNK = st.sampled_from(
    [
        b"",
        b"-1",
        b"99",
        b"0",
        b"[]",
        b"null",
        b'"',
        b"\t",
        b"\n",
        b" ",
        b"[",
        b"{}",
        b"1.5",
        b'"\\ud800"',
    ]
)


@pytest.mark.parametrize(
    "case", cases_in(REPORTED / "cases.jsonl"), ids=lambda case: case["response"]
)
@settings(max_examples=60)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), JUNK), min_size=1, max_size=3))
def test_a_damaged_file_gives_only_located_errors(tmp_path_factory, case, edits):
    content = (REPORTED / case["response"]).read_bytes()
    for share, length, junk in edits:
        at = int(share * len(content))
        content = content[:at] + junk + content[at + length :]
    path = tmp_path_factory.getbasetemp() / case["response"]
    path.with_name("brat.txt").write_bytes((REPORTED / "brat.txt").read_bytes())
    path.write_bytes(content)
    try:
        scorer.score(REPORTED / case["key"], path, case["match"])
    except InputError as error:
        assert case["response"] in str(error)


def test_reading_stanzas_file_makes_no_reference_cycles(read):
    text = stanza("_") * 600 + stanza("coref_chains=unit-id0")
    gc.collect()
    gc.disable()
    try:
        assert read("a.conllu", text) == [["Ada"]]
        assert gc.collect() == 0
    finally:
        gc.enable()
