"""Describing a mention's place, text and context."""

from harness.analysis.places import in_context, place_of, short_text
from scorer import Document, Mention

DOCUMENT = Document.from_words([list("abc"), list("defghijklmnopqrs")])


def span(start, end):
    return Mention(tuple(range(start, end)), end - 1)


def test_a_place_is_the_heads_sentence_and_word_from_one():
    assert [place_of(DOCUMENT, span(*ends)) for ends in ((0, 3), (3, 4))] == ["1:3", "2:1"]


def test_only_a_mention_of_over_twelve_words_loses_its_middle():
    assert short_text(DOCUMENT, span(3, 15)) == "d e f g h i j k l m n o"
    assert short_text(DOCUMENT, span(3, 16)) == "d e f g h i … k l m n o p"


def test_the_context_is_six_words_on_each_side_within_the_document():
    assert in_context(DOCUMENT, span(7, 8)) == "b c d e f g [h] i j k l m n"
    assert in_context(DOCUMENT, span(1, 2)) == "a [b] c d e f g h"
