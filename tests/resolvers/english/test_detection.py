import pytest

from tests.support import chains, resolved

FERRY_SERVICE = "the/DET/3/det ferry/NOUN/3/compound service/NOUN/0/root"
PAIR = "Ann/PROPN/0/root and/CCONJ/3/cc Bo/PROPN/1/conj"
APPOSITION = "Ada/PROPN/0/root ,/PUNCT/4/punct a/DET/4/det pilot/NOUN/1/appos"


@pytest.mark.parametrize(
    ("options", "sentence", "expected"),
    [
        ("", FERRY_SERVICE, ["the ferry service"]),
        (":compounds=on", FERRY_SERVICE, ["the ferry service", "ferry"]),
        ("", PAIR, ["Ann", "Bo"]),
        (":lone_groups=on", PAIR, ["Ann and Bo", "Ann", "Bo"]),
        ("", APPOSITION, ["Ada", "a pilot"]),
        (":appositions=on", APPOSITION, ["Ada , a pilot", "a pilot"]),
        ("", "Ada/PROPN/4/nsubj is/AUX/4/cop a/DET/4/det pilot/NOUN/0/root", ["Ada", "a pilot"]),
        ("", "It/PRON/2/expl rains/VERB/0/root in/ADP/4/case Oslo/PROPN/2/obl", ["Oslo"]),
        ("", "for/ADP/2/case instance/NOUN/3/obl boats/NOUNS/0/root", ["boats"]),
        ("", "Dr./PROPN/2/compound Berg/PROPN/0/root", ["Dr. Berg"]),
        ("", "see/VERB/0/root [/PUNCT/3/punct 17/NUM/1/dep ]/PUNCT/3/punct", ["17"]),
        ("", "Raised/VERB/3/acl ,/PUNCT/1/punct Ada/PROPN/0/root", ["Ada"]),
    ],
)
def test_mentions(options, sentence, expected):
    assert [only["text"] for (only,) in resolved(f"singletons{options}", sentence)] == expected


def test_a_group_is_output_if_it_corefers():
    assert chains("sieve", PAIR, "They/PRON/0/root") == [["Ann and Bo", "They"]]
