"""Cutting CoNLL-U into documents, and reading its sentences and brackets."""

import pytest

from scorer import InputError
from scorer.formats import conllu

from ...support import conllu_text, parse

WORD = "1\ta\t_\t_\t_\t_\t0\t_\t_\t_\n"


def mentions(*sentences, **options):
    return [a[:3] for a in parse(conllu_text(*sentences, **options)).annotations]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        (f"# note\n# newdoc id = a\n{WORD}\n# note\n# newdoc id = b\n{WORD}", [("a", 1), ("b", 5)]),
        (f"# doc_id = a\n{WORD}\n# doc_id = a\n{WORD}\n# doc_id = b\n{WORD}", [("a", 1), ("b", 7)]),
        (f"# newdoc id = a\n{WORD}\n# doc_id = b\n{WORD}", [("a", 1)]),
        (f"{WORD}\n# newdoc\n{WORD}", [(None, 1), (None, 3)]),
        ("# note\n\n", []),
    ],
)
def test_where_documents_start(text, starts):
    chunks = conllu.split(text.splitlines(keepends=True), "a")
    assert [(conllu.document_id(chunk.lines), chunk.place.line) for chunk in chunks] == starts


def test_a_header_holds_for_later_documents():
    text = f"# newdoc\n# global.Entity = eid-head\n{WORD}\n# newdoc\n{WORD}"
    assert list(conllu.split(text.splitlines(keepends=True), "a"))[1].fields == "eid-head"


def test_comments_belong_to_the_next_sentence_only():
    text = f"# newpar\n# sent_id = s\n# speaker = Ada\n# addressee = Bo\n{WORD}\n{WORD}"
    assert parse(text).sentences == [
        (0, 1, "s", "Ada", "Bo", True),
        (1, 2, None, None, None, False),
    ]


def test_a_closing_bracket_ends_its_entitys_latest_mention():
    assert mentions("a=(e1--3 b=(e1--1 c=e1) d=e1)") == [("e1", (0, 1, 2, 3), 2), ("e1", (1, 2), 1)]


def test_the_header_locates_the_fields():
    assert mentions("a=(2-x-e9 b=e9)", header="head-other-eid") == [("e9", (0, 1), 1)]


def test_a_discontinuous_mentions_head_counts_over_all_its_parts():
    assert mentions("a=(e1[1/2]--3) b c=(e1[2/2]--3 d=e1[2/2])") == [("e1", (0, 2, 3), 3)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a=(e1--2)", "line 4.*head 2, outside its 1 nodes"),
        ("a=(e1--0)", "head 0, outside"),
        ("a=(e1--x)", "'x' of 'e1' is no number"),
        ("a b=(e1[1/2])", "line 5.*lacks its part 2/2"),
        ("a=(e1[2/2])", "no part 1 before it"),
        ("a=(e1[3/2])", "is not a part"),
        ("a=(-x)", "has no entity id"),
        ("a #x", "DEPS 'x'"),
    ],
)
def test_a_fault_is_named_and_located(words, message):
    with pytest.raises(InputError, match=message):
        mentions(words)
