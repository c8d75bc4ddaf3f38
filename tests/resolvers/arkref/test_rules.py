"""The examples of ARKref's rules, on full trees."""

import pytest

from tests.support import chains, resolved

SUED = "The/DET/2/det firm/NOUN/3/nsubj sued/VERB/0/root {}/PRON/3/obj ./PUNCT/3/punct"
FOUNDERS = (
    "The/DET/2/det founders/NOUNS/3/nsubj/founder hoped/VERB/0/root to/PART/5/mark "
    "build/VERB/3/xcomp profitable/ADJ/7/amod farms/NOUNS/5/obj/farm ./PUNCT/3/punct",
    "They/PRON/3/nsubj also/ADV/3/advmod invited/VERB/0/root settlers/NOUNS/3/obj/settler "
    "./PUNCT/3/punct",
)
SANDWICH = (
    "Omar/PROPN/2/nsubj made/VERB/0/root himself/PRON/2/iobj a/DET/5/det sandwich/NOUN/2/obj "
    "./PUNCT/2/punct",
    "Paul/PROPN/2/nsubj noticed/VERB/0/root that/SCONJ/7/mark Omar/PROPN/7/nsubj had/AUX/7/aux "
    "also/ADV/7/advmod made/VERB/2/ccomp himself/PRON/7/iobj a/DET/10/det salad/NOUN/7/obj "
    "./PUNCT/2/punct",
    "Later/ADV/4/advmod ,/PUNCT/1/punct he/PRON/4/nsubj noticed/VERB/0/root that/SCONJ/9/mark "
    "Omar/PROPN/9/nsubj had/AUX/9/aux not/PART/9/advmod made/VERB/4/ccomp him/PRON/9/iobj "
    "anything/PRON/9/obj ./PUNCT/4/punct",
)
EXAMPLES = {
    "dominance": (
        "Acme/PROPN/2/nsubj sold/VERB/0/root Zest/PROPN/2/obj ,/PUNCT/7/punct its/PRON/7/nmod:poss "
        "oldest/ADJ/7/amod label/NOUN/3/appos ./PUNCT/2/punct",
        [["Acme", "its"], ["Zest", "its oldest label"]],
    ),
    "object": (SUED.format("it"), []),
    "reflexive": (SUED.format("itself"), [["The firm", "itself"]]),
    "adjunct": (
        "To/PART/2/mark thank/VERB/6/advcl Omar/PROPN/2/obj ,/PUNCT/2/punct he/PRON/6/nsubj "
        "wrote/VERB/0/root a/DET/8/det card/NOUN/6/obj ./PUNCT/6/punct",
        [],
    ),
    "finite adjunct": (
        "Since/SCONJ/4/mark Omar/PROPN/4/nsubj was/AUX/4/cop tired/ADJ/7/advcl ,/PUNCT/4/punct "
        "he/PRON/7/nsubj left/VERB/0/root ./PUNCT/7/punct",
        [["Omar", "he"]],
    ),
    "four letters": (
        "Sweden/PROPN/2/nsubj honoured/VERB/0/root the/DET/4/det Swede/PROPN/2/obj",
        [["Sweden", "the Swede"]],
    ),
    "known error: a negated copula": (
        "Omar/PROPN/5/nsubj is/AUX/5/cop not/PART/5/advmod a/DET/5/det pilot/NOUN/0/root",
        [["Omar", "a pilot"]],
    ),
    "known error: a town and its state": (
        "Salem/PROPN/0/root ,/PUNCT/3/punct Oregon/PROPN/1/appos",
        [["Salem", "Oregon"]],
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    sentence, expected = EXAMPLES[name]
    assert chains("arkref", sentence) == expected


def test_three_sentences():
    assert chains("arkref", *SANDWICH) == [
        ["Omar", "himself", "Omar", "himself", "Omar"],
        ["Paul", "he", "him"],
    ]


def test_path_beats_surface_distance():
    assert chains("arkref", *FOUNDERS) == [["The founders", "They"]]
    assert chains("arkref:distance=surface", *FOUNDERS) == [["profitable farms", "They"]]


def test_role_appositive():
    text = "coach/NOUN/2/compound Ida/PROPN/0/root Berg/PROPN/2/flat"
    assert chains("arkref:compounds=on", text) == [["coach Ida Berg", "coach"]]
    assert chains("arkref:compounds=on,role_appositives=off", text) == []


@pytest.mark.parametrize(
    ("option", "first", "second", "is_linked_by_default"),
    [
        ("word_lists=off", "Linda/PROPN", "he", False),
        ("gender=off", "Linda/PROPN", "he", False),
        ("personhood=off", "boat/NOUN", "he", False),
        ("number=off", "boats/NOUNS", "it", False),
        ("pronouns=off", "boat/NOUN", "it", True),
        ("second_person=off", "pilot/NOUN", "you", True),
        ("pronoun_to_pronoun=off", "he/PRON", "he", True),
        ("strict_types=on", "we/PRON", "they", True),
        ("same_person=on", "I/PRON", "he", True),
    ],
)
def test_ablation(option, first, second, is_linked_by_default):
    text = f"{first}/0/root", f"{second}/PRON/0/root"
    assert bool(chains("arkref", *text)) == is_linked_by_default
    assert bool(chains(f"arkref:{option}", *text)) != is_linked_by_default


def test_a_link_has_its_rule_and_evidence():
    they = resolved("arkref", *FOUNDERS)[0][1]
    assert they["pass"] == "pronoun"
    assert they["evidence"].endswith("path distance 3")
