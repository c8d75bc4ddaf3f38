from scorer import Score
from scorer.macro_average import macro_average, matching_warnings
from scorer.settings import Settings

UNDEFINED = Score(0, 0, 0, False, False)


def test_each_figure_is_averaged_by_itself():
    corpora = [{"muc": Score(1, 0.5, 0.75)}, {"muc": Score(0.5, 0.5, 0.25)}]
    assert macro_average(corpora) == {"muc": Score(0.75, 0.5, 0.5)}


def test_a_metric_is_left_out_where_it_is_undefined_or_absent():
    corpora = [{"zero": Score(1, 0.5, 0.75), "muc": UNDEFINED}, {"zero": UNDEFINED}, {}]
    assert macro_average(corpora) == {"muc": UNDEFINED, "zero": Score(1, 0.5, 0.75)}


def test_an_empty_response_counts_as_0():
    corpora = [{"muc": Score(1, 1, 1)}, {"muc": Score(0, 0, 0, True, False)}]
    assert macro_average(corpora)["muc"] == Score(0.5, 0.5, 0.5)


def test_a_key_without_mentions_has_no_kind_of_matching():
    assert not matching_warnings([Settings("head"), Settings(None), Settings("head")])
    assert matching_warnings([Settings("head"), Settings("exact")])
