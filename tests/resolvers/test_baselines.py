"""The four trivial baselines."""

from tests.support import chains


def test_each_baseline():
    text = (
        "Mary/PROPN/2/nsubj sold/VERB/0/root boats/NOUNS/2/obj",
        "She/PRON/2/nsubj likes/VERB/0/root boats/NOUNS/2/obj",
    )
    assert chains("recency", *text) == [["Mary", "She"]]
    assert chains("string-match", *text) == [["boats", "boats"]]
    assert chains("giant", *text) == [["Mary", "boats", "She", "boats"]]
    assert chains("singletons", *text) == []


def test_recency_takes_the_nearest_mention_that_agrees():
    names = [f"{name}/PROPN/0/root" for name in ("Mary", "Linda", "John")]
    assert chains("recency", *names, "She/PRON/0/root") == [["Linda", "She"]]


def test_string_match_ignores_case_and_pronouns():
    text = "Boats/NOUNS/0/root", "it/PRON/0/root", "boats/NOUNS/0/root", "it/PRON/0/root"
    assert chains("string-match", *text) == [["Boats", "boats"]]
