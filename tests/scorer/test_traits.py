from scorer import Mention
from scorer.traits import Bins, anaphors, length_of


def test_a_number_falls_in_the_range_that_starts_at_or_below_it():
    labels = [Bins((1, 2, 5, 1000)).label(number) for number in (1, 2, 4, 5, 999, 1000)]
    assert labels == ["1", "2–4", "2–4", "5–999", "5–999", "1,000+"]


def test_empty_nodes_add_nothing_to_a_length():
    assert (length_of(Mention((1, 1.5, 2), 1)), length_of(Mention((1.5,), 1.5))) == (2, 0)


def test_an_anaphor_is_measured_from_the_start_of_the_mention_before_it():
    first, second, third = Mention((0, 1), 1), Mention((4,), 4), Mention((9, 10), 10)
    assert list(anaphors((third, first, second))) == [(second, first, 4), (third, second, 5)]
