"""Which line of a file is taken for a document's answer."""

import pytest

import scorer
from scorer import Document

FIRST, SECOND = "Ann saw Bo and she met him", "The boat sank so it was sold"
ANSWER = "Ann|[e1] saw Bo|[e2] and she|[e1] met him|[e2]"
DRAFT = "Ann|[e1] saw|[e1] Bo|[e1] and she|[e1] met him|[e1]"
SECOND_ANSWER = "The boat|[e1] sank so it|[e1] was sold"
SECOND_DRAFT = "The|[e1] boat|[e1] sank|[e1] so it was sold"
ENTITIES = [[(0, 1), (4, 5)], [(2, 3), (6, 7)]]


def recall_by_document(write, lines, second=SECOND, second_entities=([(1, 2), (4, 5)],)):
    key = [
        Document.from_words([FIRST.split()], ENTITIES, "a"),
        Document.from_words([second.split()], second_entities, "b"),
    ]
    result = scorer.score(key, write("answers.txt", "\n".join(lines) + "\n"), repair=True)
    counts = [document.counts["lea"] for document in result.documents]
    return [count.recall_numerator / count.recall_denominator for count in counts], result


@pytest.mark.parametrize(
    "lines",
    [
        [FIRST, ANSWER, SECOND_ANSWER],
        [FIRST, "With tags:", ANSWER, SECOND, SECOND_ANSWER],
        [ANSWER, FIRST, SECOND_ANSWER, SECOND],
        [f"{DRAFT} </think> {ANSWER}", SECOND_ANSWER],
        [DRAFT, "</think>", ANSWER, SECOND_DRAFT, f"</think>{SECOND_ANSWER}"],
        ["<think>", DRAFT, FIRST, DRAFT, "</think>", FIRST, ANSWER, SECOND_ANSWER],
        [ANSWER, "<think>", SECOND_DRAFT, "</think>", SECOND_ANSWER],
        [*["Hmm."] * 15, DRAFT, *["Hmm."] * 15, "</think>", ANSWER, SECOND_ANSWER],
    ],
)
def test_echoes_and_drafts_are_passed_over_and_listed(write, lines):
    _, result = recall_by_document(write, lines)
    assert result.metrics["conll"].f1 == 1
    assert len(result.repairs) == len(lines) - 2


@pytest.mark.parametrize(
    "second", [FIRST, FIRST.replace("met", "left"), f"{FIRST} at the old mill"]
)
def test_an_answer_without_tags_does_not_take_that_of_a_similar_document(write, second):
    answer = second.replace("Ann", "Ann|[e1]").replace("she", "she|[e1]")
    assert recall_by_document(write, [FIRST, answer], second, ENTITIES[:1])[0] == [0, 1]


def test_a_closing_tag_that_the_text_has_is_a_word(write):
    second = "Ann typed </think> and she left"
    answer = "Ann|[e1] typed </think> and she|[e1] left"
    recalls, result = recall_by_document(write, [ANSWER, answer], second, ENTITIES[:1])
    assert (recalls, result.repairs) == ([1, 1], [])
