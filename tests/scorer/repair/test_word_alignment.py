"""Which of a text's words each token of a model's copy stands for."""

import pytest

import scorer
from scorer.repair.recovery import recover
from scorer.repair.word_alignment import align

TEXT = "Ada Berg sold her old boat to a young sailor from Oslo"
WORDS = TEXT.split()


def aligned(answer):
    """Each token's words, with `-` for none."""
    alignment = align(answer.split(), WORDS)
    return " ".join("+".join(WORDS[at] for at in words) or "-" for words in alignment.words)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (TEXT.replace("old boat", "oldboat"), TEXT.replace("old boat", "old+boat")),
        (TEXT.replace("sailor", "sai lor"), TEXT.replace("sailor", "sailor sailor")),
        (TEXT.replace("old boat", "new ship"), TEXT),
        (TEXT.replace("her", "her very"), TEXT.replace("her", "her -")),
        (TEXT.replace("Ada Berg", "x y"), TEXT),
        (TEXT.replace("from Oslo", "x y"), TEXT),
        (TEXT.replace("Ada Berg", "AdaBerg"), TEXT.replace("Ada Berg", "Ada+Berg")),
        (TEXT.replace("from Oslo", "fromOslo"), TEXT.replace("from Oslo", "from+Oslo")),
    ],
)
def test_joined_split_replaced_and_added_words(answer, expected):
    assert aligned(answer) == expected


def test_a_word_of_the_text_in_the_prose_around_it_is_no_part_of_the_copy():
    middle, prose = " ".join(WORDS[1:-1]), "1 2 3 4 5 6 7 8 9"
    nothing = " ".join("-" * 10)
    assert aligned(f"Ada {prose} {middle} Oslo") == f"{nothing} {middle} Oslo"
    assert aligned(f"Ada {middle} {prose} Oslo") == f"Ada {middle} {nothing}"


def test_similarity_is_the_share_of_right_words_up_to_the_last_one_answered():
    assert recover(TEXT, WORDS).similarity == 1
    assert recover(TEXT.replace("old boat to", "1 2 3"), WORDS).similarity == 9 / 12


def test_lines_around_an_answer_are_reported_at_the_first_and_the_last_word(write):
    key = scorer.Document.from_words([WORDS], [[(0, 2), (3, 4)]])
    answer = TEXT.replace("Ada Berg", "Ada|[e1 Berg|e1]").replace("her", "her|[e1]")
    result = scorer.score(
        key, write("a.txt", f"Sure:\n{answer}\nBye\n"), match="exact", repair=True
    )
    assert [repair["word"] for repair in result.repairs] == [0, len(WORDS) - 1]


@pytest.mark.parametrize("tag", ["[e2", "[e2]", "e2]"])
def test_a_tag_on_a_word_after_the_text_gives_no_mention(tag):
    recovered = recover(TEXT.replace("her", "her|[e1]") + f" thanks|{tag}", WORDS)
    assert recovered.mentions == {(3, 3): "e1"}
