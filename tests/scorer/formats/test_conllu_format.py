"""Entity ids, types, bridges and split antecedents, read from CoNLL-U and written from the data."""

from dataclasses import replace

from scorer import Document
from scorer.document import BRIDGE, SPLIT_ANTECEDENT, EntityLink
from scorer.formats.conllu_format import as_conllu, intact_links

from ...support import conllu_text, parse

TEXT = conllu_text(
    "Ada=(e1-person-1-new) Bo=(e7--1) they=(e3-group-1)|SplitAnte=e1<e3,e7<e3 "
    "#3:obj=(e4-thing-1)|Bridge=e3<e4:part"
)
DOCUMENT = parse(TEXT)


def links_of(document):
    return [link[:4] for link in document.entity_links]


def test_ids_types_and_links_are_data():
    assert DOCUMENT.entity_ids == ["e1", "e7", "e3", "e4"]
    assert DOCUMENT.entity_types == {"e1": "person", "e3": "group", "e4": "thing"}
    assert links_of(DOCUMENT) == [
        (SPLIT_ANTECEDENT, "e1", "e3", ""),
        (SPLIT_ANTECEDENT, "e7", "e3", ""),
        (BRIDGE, "e3", "e4", "part"),
    ]


def test_they_are_written_without_the_original_lines():
    found = parse(as_conllu(replace(DOCUMENT, chunk=None), 1))
    assert [a.bracket for a in found.annotations] == [a.bracket for a in DOCUMENT.annotations]
    assert links_of(found) == links_of(DOCUMENT)


def test_changes_to_the_data_are_written():
    assert as_conllu(DOCUMENT, 1) == TEXT
    assert "SplitAnte" not in as_conllu(replace(DOCUMENT, entity_links=()), 1)
    retyped = [a._replace(type="work-of-art") for a in DOCUMENT.annotations]
    text = as_conllu(replace(DOCUMENT, annotations=retyped), 1)
    assert "(e1-work_of_art-1-new)" in text and "(e7-work_of_art-1)" in text


def test_links_follow_new_ids():
    document = Document.from_words([["boat", "oar"]], [[(0, 1)], [(1, 2)]])
    linked = replace(document, entity_links=[EntityLink(BRIDGE, "e1", "e2")])
    assert "\tBridge=d5.e1<d5.e2|Entity=(d5.e2)\n" in as_conllu(linked, 5)


def test_a_split_antecedent_is_kept_whole_or_not_at_all():
    without_ada = replace(DOCUMENT, annotations=DOCUMENT.annotations[1:])
    assert [link.kind for link in intact_links(without_ada)] == [BRIDGE]


def test_other_annotations_bring_none_of_the_gold():
    blank = DOCUMENT.with_annotations()
    assert (blank.entity_ids, blank.entity_types, blank.entity_links) == ([], {}, ())
    assert blank.forms == DOCUMENT.forms
