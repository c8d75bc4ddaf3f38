"""Each constraint of the sieve, with a link that it blocks and a similar one that it allows."""

import pytest

from resolvers.english.features import FEMALE, MALE, PLURAL, SINGULAR
from resolvers.sieve.constraints import Constraints, surnames_in
from tests.support import chains, parse, resolved, tree_text


def titles(*names):
    return Constraints(titles=frozenset(names))


def full_name(first, surname):
    return Constraints(full_names=frozenset([(first, surname)]))


@pytest.mark.parametrize(
    ("entity", "compatible", "other", "reason"),
    [
        (
            Constraints(genders=MALE),
            Constraints(genders=MALE),
            Constraints(genders=FEMALE),
            "its entity is female, not male",
        ),
        (
            Constraints(numbers=SINGULAR),
            Constraints(numbers=SINGULAR),
            Constraints(numbers=PLURAL),
            "its entity is plural, not singular",
        ),
        (
            titles("mrs"),
            titles("mrs", "captain"),
            titles("miss"),
            "its entity has the title 'miss', not 'mrs'",
        ),
        (
            titles("major"),
            titles("dr"),
            titles("captain"),
            "its entity has the title 'captain', not 'major'",
        ),
        (
            full_name("Will", "Lund"),
            full_name("William", "Lund"),
            full_name("John", "Lund"),
            "its entity is John Lund, not Will Lund",
        ),
        (
            full_name("Mary", "Lund"),
            full_name("Linda", "Berg"),
            full_name("Linda", "Lund"),
            "its entity is Linda Lund, not Mary Lund",
        ),
    ],
)
def test_a_contradiction_is_named_and_outlasts_a_merge(entity, compatible, other, reason):
    unknown = Constraints()
    assert entity.contradiction(compatible) == entity.contradiction(unknown) == ""
    assert entity.contradiction(other) == reason
    assert entity.merged(unknown) == unknown.merged(entity) == entity


def subject(word, tag="PRON"):
    return f"{word}/{tag}/2/nsubj left/VERB/0/root"


def is_the_pilot(pronoun):
    return f"{pronoun}/PRON/4/nsubj is/AUX/4/cop the/DET/4/det pilot/NOUN/0/root"


@pytest.mark.parametrize(("pronoun", "opposite"), [("He", "She"), ("She", "He")])
def test_he_and_she_are_never_joined_through_a_noun(pronoun, opposite):
    same = chains("sieve", is_the_pilot(pronoun), is_the_pilot(pronoun))
    assert same == [[pronoun, "the pilot", pronoun, "the pilot"]]
    different = chains("sieve", is_the_pilot(pronoun), is_the_pilot(opposite))
    assert different == [[pronoun, "the pilot", "the pilot"]]


def test_he_and_she_each_pass_over_the_other_gender():
    text = subject("John", "PROPN"), subject("Mary", "PROPN"), subject("He"), subject("She")
    assert chains("sieve", *text) == [["John", "He"], ["Mary", "She"]]


@pytest.mark.parametrize(
    ("noun", "tag", "pronoun", "is_linked"),
    [
        ("boats", "NOUNS", "They", True),
        ("boats", "NOUNS", "It", False),
        ("boat", "NOUN", "It", True),
        ("boat", "NOUN", "They", False),
        ("boat", "NOUN", "He", False),
        ("pilot", "NOUN", "He", True),
        ("pilot", "NOUN", "It", False),
        ("aunt", "NOUN", "She", True),
        ("aunt", "NOUN", "He", False),
        ("We", "PRON", "They", False),
    ],
)
def test_a_pronoun_agrees_in_number_animacy_gender_and_person(noun, tag, pronoun, is_linked):
    expected = [[noun, pronoun]] if is_linked else []
    assert chains("sieve", subject(noun, tag), subject(pronoun)) == expected


@pytest.mark.parametrize(("noun", "is_linked"), [("team", True), ("pest", False)])
def test_only_a_collective_noun_may_be_they(noun, is_linked):
    text = f"They/PRON/4/nsubj are/AUX/4/cop a/DET/4/det {noun}/NOUN/0/root"
    assert bool(chains("sieve", text)) == is_linked


@pytest.mark.parametrize(("speaker", "count"), [("Ada", 2), ("Bo", 1)])
def test_a_noun_joins_one_speaker_s_pronouns_but_not_two_speakers(speaker, count):
    text = (f"speaker={name} {is_the_pilot('I')}" for name in ("Ada", speaker))
    (entity,) = chains("sieve", *text)
    assert entity.count("I") == count


@pytest.mark.parametrize(("title", "is_linked"), [("Mister", True), ("Doctor", False)])
def test_a_title_in_full_is_the_same_as_its_abbreviation(title, is_linked):
    text = (f"{word}/PROPN/2/nmod:desc Lund/PROPN/0/root" for word in ("Mr.", title))
    assert bool(chains("sieve", *text)) == is_linked


@pytest.mark.parametrize(("preposition", "expected"), [("with", [["Mary", "her"]]), ("for", [])])
def test_a_pronoun_is_its_own_subject_only_after_a_preposition_of_place(preposition, expected):
    text = f"Mary/PROPN/2/nsubj took/VERB/0/root {preposition}/ADP/4/case her/PRON/2/obl"
    assert chains("sieve", text) == expected


def test_only_a_possessive_in_a_relative_clause_may_refer_to_the_phrase_around_it():
    in_clause = (
        "a/DET/2/det man/NOUN/0/root who/REL/4/nsubj sold/VERB/2/acl:relcl "
        "his/PRON/6/nmod:poss boat/NOUN/4/obj"
    )
    assert chains("sieve", in_clause) == [["a man who sold his boat", "his"]]
    in_phrase = "a/DET/2/det man/NOUN/0/root of/ADP/5/case his/PRON/5/nmod:poss age/NOUN/2/nmod"
    assert chains("sieve", in_phrase) == []


@pytest.mark.parametrize(("pronoun", "is_speaker"), [("He", True), ("She", True), ("It", False)])
def test_only_a_person_who_acts_before_a_quotation_is_its_speaker(pronoun, is_speaker):
    quotation = "“/PUNCT/3/punct I/PRON/3/nsubj agree/VERB/0/root ”/PUNCT/3/punct"
    text = "Look/VERB/0/root", f"newpar=1 {subject(pronoun)}", quotation
    assert chains("sieve", *text) == ([[pronoun, "I"]] if is_speaker else [])


def test_a_mention_looks_back_exactly_as_far_as_the_window():
    text = subject("Mary", "PROPN"), "Look/VERB/0/root", subject("She")
    assert [len(resolved(f"sieve:window={window}", *text)) for window in (1, 2)] == [2, 1]


def test_a_surname_follows_a_first_name_or_an_honorific():
    names = ("Mary", "Lund"), ("Mr.", "Berg"), ("Harbour", "Street")
    text = [f"{first}/PROPN/0/root {last}/PROPN/1/flat said/VERB/1/acl" for first, last in names]
    assert surnames_in(parse(tree_text(*text))) == {"Lund", "Berg"}
