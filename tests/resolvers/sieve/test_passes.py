"""Each pass, with a text that it links and one that it must leave alone."""

import pytest

from resolvers import Resolution
from resolvers.sieve import PASSES
from tests.support import chains, resolved


def phrase(text, tag="NOUN"):
    """A sentence that is one phrase, headed by its last word."""
    *modifiers, head = text.split()
    kinds = {True: "DET/{}/det", False: "ADJ/{}/amod"}
    before = (
        f"{w}/{kinds[w in ('a', 'the', 'each')].format(len(modifiers) + 1)}" for w in modifiers
    )
    return " ".join([*before, f"{head}/{tag}/0/root"])


def says(speaker):
    return f"speaker={speaker} I/PRON/2/nsubj agree/VERB/0/root"


def quotes(subject):
    speech = f"“/PUNCT/3/punct {subject}/PRON/3/nsubj agree/VERB/6/ccomp ,/PUNCT/3/punct"
    return f"{speech} ”/PUNCT/3/punct said/VERB/0/root Ada/PROPN/6/nsubj"


def does(subject, verb="left"):
    return f"{subject}/PRON/2/nsubj {verb}/VERB/0/root"


MARY = "Mary/PROPN/2/nsubj left/VERB/0/root"
THAT_SANK = "the/DET/2/det ferry/NOUN/0/root that/REL/4/nsubj sank/VERB/2/acl:relcl"
SHY_PILOT = "Ada/PROPN/0/root ,/PUNCT/5/punct a/DET/5/det shy/ADJ/5/amod pilot/NOUN/1/appos"
SERVICE = "Harbour/PROPN/3/compound Rescue/PROPN/3/compound Service/PROPN/0/root"
ADA_BERG = "Ada/PROPN/0/root Berg/PROPN/1/flat"
COUNCIL = "the/DET/3/det Oslo/ADJ/3/amod council/NOUN/0/root"
DIARY = "In/ADP/3/case {}/PRON/3/nmod:poss diary/NOUN/5/obl Mary/PROPN/5/nsubj agrees/VERB/0/root"
# The pass, what it links and how, and what it leaves alone.
CASES = {
    "names": (
        [ADA_BERG, phrase("Berg", "PROPN")],
        ("Berg", "Ada Berg"),
        [ADA_BERG, "Omar/PROPN/0/root Berg/PROPN/1/flat"],
    ),
    "quotations": ([quotes("I")], ("I", "Ada"), [quotes("they")]),
    "speaker": ([says("Ada"), says("Ada")], ("I", "I"), [says("Ada"), says("Bo")]),
    "exact": (
        [phrase("a ferry")] * 2,
        ("a ferry", "a ferry"),
        [phrase("a ferry"), phrase("a bus")],
    ),
    "relaxed": (
        [THAT_SANK, phrase("the ferry")],
        ("the ferry", "the ferry that sank"),
        ["the/DET/2/det ferry/NOUN/0/root to/ADP/4/case Oslo/PROPN/2/nmod", phrase("the ferry")],
    ),
    "appos": (
        [SHY_PILOT],
        ("a shy pilot", "Ada"),
        ["Bergen/PROPN/0/root ,/PUNCT/3/punct Norway/PROPN/1/appos"],
    ),
    "pred": (
        ["Ada/PROPN/4/nsubj is/AUX/4/cop a/DET/4/det pilot/NOUN/0/root"],
        ("a pilot", "Ada"),
        ["Ada/PROPN/5/nsubj is/AUX/5/cop not/PART/5/advmod a/DET/5/det pilot/NOUN/0/root"],
    ),
    "acronym": (
        [SERVICE, phrase("HRS", "PROPN")],
        ("HRS", "Harbour Rescue Service"),
        [SERVICE, phrase("HSR", "PROPN")],
    ),
    "reflexive": (
        ["Mary/PROPN/2/nsubj taught/VERB/0/root herself/PRON/2/obj"],
        ("herself", "Mary"),
        ["Mary/PROPN/2/nsubj taught/VERB/0/root her/PRON/2/obj"],
    ),
    "extraposition": (
        ["It/PRON/3/expl is/AUX/3/cop hard/ADJ/0/root to/PART/5/mark steer/VERB/3/csubj"],
        ("to steer", "It"),
        ["It/PRON/2/expl began/VERB/0/root to/PART/4/mark rain/VERB/2/xcomp"],
    ),
    "strict_a": (
        [phrase("a red ferry"), phrase("the ferry")],
        ("the ferry", "a red ferry"),
        [phrase("a red ferry"), phrase("the blue ferry")],
    ),
    "strict_b": (
        [SHY_PILOT, phrase("shy Ada", "PROPN")],
        ("shy Ada", "Ada"),
        [SHY_PILOT, phrase("bold Ada", "PROPN")],
    ),
    "strict_c": (
        [phrase("a ferry"), THAT_SANK],
        ("the ferry that sank", "a ferry"),
        [phrase("a ferry"), phrase("the blue ferry")],
    ),
    "elaboration": (
        [phrase("a ferry"), phrase("the old ferry")],
        ("the old ferry", "a ferry"),
        [phrase("a new ferry"), phrase("the old ferry")],
    ),
    "proper_head": (
        [ADA_BERG, "Dr./PROPN/2/nmod:desc Berg/PROPN/0/root"],
        ("Dr. Berg", "Ada Berg"),
        [ADA_BERG, "Omar/PROPN/0/root Berg/PROPN/1/flat"],
    ),
    "relaxed_head": (
        [COUNCIL, phrase("Oslo", "PROPN")],
        ("Oslo", "the Oslo council"),
        [COUNCIL, phrase("Bergen", "PROPN")],
    ),
    "demonym": (
        [phrase("Denmark", "PROPN"), phrase("the Danish coast")],
        ("Danish", "Denmark"),
        [phrase("Denmark", "PROPN"), phrase("the Swedish coast")],
    ),
    "hypernym": (
        [phrase("Oslo", "PROPN"), phrase("the city")],
        ("the city", "Oslo"),
        [phrase("Oslo", "PROPN"), phrase("the river")],
    ),
    "cataphora": ([DIARY.format("her")], ("her", "Mary"), [DIARY.format("his")]),
    "pronoun": ([MARY, does("She")], ("She", "Mary"), [MARY, does("It")]),
    "demonstrative": (
        [phrase("boats", "NOUNS"), does("Those")],
        ("Those", "boats"),
        [phrase("a boat"), does("Those")],
    ),
    "deixis": (
        [MARY, does("That", "hurt")],
        ("That", "Mary left"),
        [phrase("a boat"), does("That", "hurt")],
    ),
}


def links(rule, options, sentences):
    mentions = [
        mention for entity in resolved(f"sieve:{options}", *sentences) for mention in entity
    ]
    texts = {(mention["start"], mention["end"]): mention["text"] for mention in mentions}
    linked = [m for m in mentions if m["pass"] == rule and m["antecedent"]]
    assert all(mention["evidence"] for mention in linked)
    return [(mention["text"], texts[tuple(mention["antecedent"])]) for mention in linked]


def test_every_pass_has_a_case():
    assert {*CASES, "relpron"} == set(PASSES)


@pytest.mark.parametrize("rule", CASES)
def test_pass(rule):
    linked, link, left = CASES[rule]
    # The first pass would leave no names for the others.
    others = "" if rule == "names" else "names=off,"
    assert links(rule, f"{others}{rule}=on", linked) == [link]
    assert links(rule, f"{others}{rule}=on", left) == []
    assert links(rule, f"{others}{rule}=off", linked) == []


def test_relpron_passes_a_link_on_and_is_not_output():
    text = "Ada/PROPN/0/root who/REL/5/nsubj is/AUX/5/cop a/DET/5/det pilot/NOUN/1/acl:relcl"
    assert chains("sieve", text) == [["Ada who is a pilot", "a pilot"]]
    assert chains("sieve:relpron=off", text) == []
    assert chains("sieve", text.replace("acl:relcl", "parataxis")) == []


def test_quoted_i_is_the_speech_verbs_subject_and_not_the_narrator():
    quoted = (
        "“/PUNCT/3/punct I/PRON/3/nsubj agree/VERB/5/ccomp ”/PUNCT/3/punct "
        "said/VERB/0/root/say Mary/PROPN/5/nsubj"
    )
    assert chains("sieve", does("I"), quoted) == [["I", "Mary"]]
    full_name = "Mary/PROPN/0/root Berg/PROPN/1/flat"
    assert chains("sieve", full_name, quoted) == [["Mary Berg", "I", "Mary"]]


def test_a_qualified_name_is_another_place():
    assert chains("sieve", "North/PROPN/2/compound Wales/PROPN/0/root", "Wales/PROPN/0/root") == []


def test_you_is_the_addressee_and_a_speaker_has_a_name():
    asked = "speaker=Bo addressee=AdaBerg you/PRON/2/nsubj agree/VERB/0/root"
    assert chains("sieve", says("AdaBerg"), asked, ADA_BERG) == [["I", "you", "Ada Berg"]]


def test_two_speakers_never_merge():
    captain = "speaker={} I/PRON/4/nsubj am/AUX/4/cop the/DET/4/det captain/NOUN/0/root"
    for entity in chains("sieve", captain.format("Ada"), captain.format("Bo")):
        assert entity.count("I") < 2


BOAT = phrase("a boat")
CLAUSAL_IT = "It/PRON/2/nsubj seems/VERB/0/root/seem we/PRON/4/nsubj won/VERB/2/ccomp"
OBJECT_IT = "find/VERB/0/root it/PRON/1/obj odd/ADJ/1/xcomp we/PRON/5/nsubj won/VERB/3/ccomp"


@pytest.mark.parametrize(
    ("linking", "blocking", "text"),
    [
        ("window=1", "window=0", [MARY, does("She")]),
        ("notional_they=on", "notional_they=off", [phrase("the team"), does("They")]),
        ("it_weather=off", "it_weather=on", [BOAT, does("It", "snow")]),
        ("it_clause=off", "it_clause=on", [BOAT, CLAUSAL_IT]),
        ("it_object=off", "it_object=on", [BOAT, OBJECT_IT]),
        ("it_event=off", "it_event=on", [BOAT, does("It", "happen")]),
        ("ban_indefinite=off", "ban_indefinite=on", [phrase("a red boat"), BOAT]),
        ("ban_quantified=off", "ban_quantified=on", [phrase("each town"), does("It")]),
    ],
)
def test_option(linking, blocking, text):
    assert len(chains(f"sieve:{linking}", *text)) == 1
    assert chains(f"sieve:{blocking}", *text) == []


@pytest.mark.parametrize(
    ("order", "expected"),
    [("cues", "Mary"), ("hobbs", "Mary"), ("salience", "Mary"), ("recency", "Linda")],
)
def test_orders(order, expected):
    text = "Mary/PROPN/2/nsubj met/VERB/0/root Linda/PROPN/2/obj", does("She")
    assert chains(f"sieve:order={order}", *text) == [[expected, "She"]]


def test_a_pronoun_is_not_its_coargument():
    assert chains("sieve", "Mary/PROPN/2/nsubj saw/VERB/0/root her/PRON/2/obj") == []


def test_salience_halves_with_each_sentence():
    # Mary, a subject, weighs 310 and Linda, an object, 280. A sentence further back, Mary has 155.
    text = MARY, "Storms/NOUNS/2/nsubj/storm hit/VERB/0/root Linda/PROPN/2/obj", does("She")
    assert chains("sieve:order=salience", *text) == [["Linda", "She"]]


def test_a_sentence_of_thousands_of_words_is_given_in_parts():
    seen = []

    def look(document, mentions):
        seen.extend(end - start for start, end, *_ in document.sentences)
        return Resolution([])

    resolved(look, "saw/VERB/0/root " + "it/PRON/1/obj " * 5999)
    assert seen == [150] * 40


def titled(title, name):
    return f"{title}/PROPN/2/nmod:desc {name}/PROPN/3/nsubj left/VERB/0/root"


def named(first, surname):
    return f"{first}/PROPN/3/nsubj {surname}/PROPN/1/flat left/VERB/0/root"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (titled("Mr.", "Lund"), titled("Miss", "Lund")),
        (titled("Mrs.", "Lund"), titled("Miss", "Lund")),
        (titled("Captain", "Lund"), titled("Major", "Lund")),
        (named("Mary", "Lund"), named("Linda", "Lund")),
    ],
)
def test_a_shared_surname_does_not_join_people_who_contradict_each_other(first, second):
    (entity,) = chains("sieve", first, "Lund/PROPN/2/nsubj ran/VERB/0/root", second)
    assert len(entity) == 2


def test_an_entity_takes_neither_both_genders_nor_both_numbers():
    pilot = "the/DET/2/det pilot/NOUN/3/nsubj left/VERB/0/root"
    found = chains("sieve", pilot, does("He"), pilot, does("She"))
    assert not any({"He", "She"} <= set(entity) for entity in found)
    assert chains("sieve", "They/PRON/4/nsubj are/AUX/4/cop a/DET/4/det pest/NOUN/0/root") == []


def test_a_surname_that_is_also_a_first_name_shows_no_gender():
    assert chains("sieve", named("Mary", "Scott"), "Scott/PROPN/2/nsubj ran/VERB/0/root") == [
        ["Mary Scott", "Scott"]
    ]


def test_a_reason_tells_what_the_antecedent_shows_from_what_its_entity_does():
    text = titled("Mrs.", "Lund"), "Lund/PROPN/2/nsubj ran/VERB/0/root", does("She")
    (entity,) = resolved("sieve", *text)
    shown, _, pooled = entity[2]["evidence"].partition("by its entity's other mentions")
    assert (entity[2]["antecedent"], "female" in shown, "female" in pooled) == ([3, 4], False, True)


def turn(tag=None):
    words = "newpar=1 “/PUNCT/3/punct I/PRON/3/nsubj see/VERB/{} you/PRON/3/obj ,/PUNCT/3/punct"
    words += " ”/PUNCT/3/punct"
    return (
        words.format("7/ccomp") + f" said/VERB/0/root/say {tag}/PROPN/7/nsubj"
        if tag
        else words.format("0/root")
    )


def test_untagged_turns_alternate():
    entities = resolved("sieve", turn("Mary"), turn("John"), turn(), turn())
    found = [[(m["text"], m["start"]) for m in entity] for entity in entities]
    assert found == [
        [("I", 1), ("Mary", 7), ("you", 11), ("I", 17), ("you", 25)],
        [("you", 3), ("I", 9), ("John", 15), ("you", 19), ("I", 23)],
    ]


def test_a_pronoun_is_not_the_subject_that_its_verb_shares():
    text = "Cooks/NOUNS/2/nsubj/cook peel/VERB/0/root eggs/NOUNS/2/obj/egg and/CCONJ/5/cc"
    assert chains("sieve", f"{text} salt/VERB/2/conj them/PRON/5/obj") == [["eggs", "them"]]
