"""Which names are one person's, and which links between names are refused."""

import pytest

from resolvers.english.names.clustering import cluster_names
from resolvers.english.names.linking import refusal

from ..stories import does, mentions_of, sifted, story


def namings(*sentences):
    document = story(*(sentence if "/" in sentence else does(sentence) for sentence in sentences))
    return list(cluster_names(document, mentions_of(document)).values())


def groups(*sentences):
    found = {}
    for naming in namings(*sentences):
        found.setdefault(naming.bearer, []).append(naming.text)
    return list(found.values())


@pytest.mark.parametrize(
    "names",
    [
        ["Ada Berg", "Ada", "Berg", "Dr. Berg"],
        ["Mr. Lund", "Lund"],
        ["Elizabeth Lund", "Lizzy", "Miss Lund"],
        ["Mr. Peter Lund", "Mr. Peter", "P. Lund"],
        ["Acme Corp.", "Acme"],
    ],
)
def test_the_forms_of_a_name_have_one_bearer(names):
    assert groups(*names) == [names]


@pytest.mark.parametrize(
    "names",
    [
        ["Mr. Lund", "Mrs. Lund", "Miss Lund"],
        ["Ada Berg", "Omar Berg"],
        ["Henry Cole Sr.", "Henry Cole Jr."],
        ["Miss Mary Lund", "Captain Lund"],
        ["Mr. Lund", "Major Lund"],
        ["Ann Reed", "Mary Reed", "Mrs. Reed"],
        ["Peter Lund", "Paul Lund", "Major Lund"],
        ["Mrs. John Lund", "John"],
    ],
)
def test_relatives_stay_apart(names):
    assert groups(*names) == [[name] for name in names]


def test_a_surname_alone_is_the_mans():
    assert groups("Mrs. Lund", "Mr. Lund", "Lund") == [["Mrs. Lund"], ["Mr. Lund", "Lund"]]


def test_names_that_stand_side_by_side_are_different_people():
    assert groups("Mary Lund", "Miss Lund") == [["Mary Lund", "Miss Lund"]]
    assert groups(does("Mary Lund", "Miss Lund", "met")) == [["Mary Lund"], ["Miss Lund"]]


def test_a_shared_surname_goes_to_who_is_named_most_and_is_less_sure():
    *_, peter, _, surname = namings("Peter Lund", "Peter Lund", "Paul Lund", "Mr. Lund")
    assert surname.bearer is peter.bearer
    assert 0.6 < surname.probability < 0.7
    assert peter.probability == 1


@pytest.mark.parametrize(
    ("names", "times", "is_stated", "reason"),
    [
        (["Ada", "Mary"], 1, False, "Mary and Ada are different names"),
        (["Ada", "Mary"], 9, True, ""),
        (["Mr. Lund", "Mrs. Lund"], 1, True, "Mrs. Lund is not Mr. Lund: one is male and"),
        (["Zembla", "Ruritania"], 3, False, ""),
        (["Zembla", "Ruritania"], 4, False, "Ruritania and Zembla are different names"),
        (["the Harbour Rescue Service", "HRS"], 9, False, ""),
        (["the Grey Heron", "the Heron"], 9, False, ""),
    ],
)
def test_joining_two_names_needs_evidence_in_step_with_the_damage(names, times, is_stated, reason):
    first, second, *_ = namings(*names * times)
    found = refusal([first.bearer], [second.bearer], is_stated)
    assert found.startswith(reason) if reason else found == ""


@pytest.mark.parametrize(("before", "is_linked"), [("Paul", True), ("Peter", False)])
def test_an_opening_pronoun_is_tied_only_to_a_new_name(before, is_linked):
    opening = "When/SCONJ/3/mark he/PRON/3/nsubj came/VERB/5/advcl Peter/PROPN/5/nsubj"
    document = story(does(before), f"{opening} left/VERB/0/root")
    links = [link for link in sifted(document).links if link.rule == "names"]
    assert ("he" in [document.text_of(link.mention) for link in links]) == is_linked
