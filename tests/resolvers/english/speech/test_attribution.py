"""Speakers and addressees, through the sieve."""

import itertools

import numpy as np
import pytest

from resolvers.english.speech.conversation import forward_backward

from ..stories import does, says, sifted, story


def roles(*paragraphs):
    document = story(*paragraphs)
    return [
        tuple(mention and document.text_of(mention) for mention in (quote.speaker, quote.addressee))
        for quote in sifted(document).quotations
    ]


def entity_of(document, resolution, word):
    (entity,) = (entity for entity in resolution.entities if any(m.head == word for m in entity))
    return [document.text_of(mention) for mention in sorted(entity)]


def test_untagged_turns_alternate():
    found = roles(says("Ada"), says("Peter"), says(), says())
    assert found == [("Ada", "Peter"), ("Peter", "Ada")] * 2


def test_who_is_addressed_by_name_answers():
    opening = does("Ada"), does("Peter"), does("Paul")
    for name in ("Peter", "Paul"):
        assert roles(*opening, says("Ada", to=name), says())[1] == (name, "Ada")


def test_a_pronoun_in_a_tag_picks_the_speaker_by_gender():
    found = roles(does("Ada", "Peter", "met"), says("he"), says("she"))
    assert [speaker for speaker, _ in found] == ["Peter", "Ada"]


def test_i_and_you_follow_and_each_quotation_has_its_reason_and_probability():
    document = story(says("Ada"), says("Peter"), says())
    resolution = sifted(document)
    assert entity_of(document, resolution, 1) == ["I", "Ada", "you", "I"]
    tagged, _, untagged = resolution.quotations
    assert tagged.evidence == "the speech tag 'said Ada' names the speaker"
    assert untagged.evidence == "it answers a turn that was addressed to the speaker"
    assert 0.5 < untagged.probability < tagged.probability <= 1


def test_a_quotation_with_nobody_about_has_no_speaker():
    assert roles(says()) == [(None, None)]


def test_the_narrator_is_not_the_i_of_other_people():
    document = story(does("I", "Ada", "met"), says("Ada"), says("I"), does("I"))
    assert entity_of(document, sifted(document), 0) == ["I", "you", "I", "I", "I"]


@pytest.mark.parametrize(("times", "is_named"), [(1, False), (2, True)])
def test_a_narrator_gets_the_name_that_she_keeps_answering_to(times, is_named):
    document = story(does("I"), *[says("Peter", to="Ada"), says("I")] * times)
    assert ("Ada" in entity_of(document, sifted(document), 0)) == is_named


def test_a_narrator_gives_her_own_name():
    name = "My/PRON/2/nmod:poss name/NOUN/4/nsubj is/AUX/4/cop Ada/PROPN/0/root"
    document = story(name, does("I"))
    assert {"My", "Ada", "I"} <= set(entity_of(document, sifted(document), 3))


def test_forward_backward_equals_a_sum_over_all_paths():
    random = np.random.default_rng(0)
    sizes = 2, 3, 2
    factors = [random.random(size) for size in sizes]
    steps = [random.random(shape) for shape in itertools.pairwise(sizes)]
    weights = np.einsum("a,ab,b,bc,c->abc", factors[0], steps[0], factors[1], steps[1], factors[2])
    forward, backward, log_total = forward_backward(factors, steps.__getitem__)
    middle = forward[1] * backward[1]
    assert log_total == pytest.approx(np.log(weights.sum()))
    assert middle / middle.sum() == pytest.approx(weights.sum((0, 2)) / weights.sum())


def test_miss_and_a_surname_go_to_the_sister_who_answers():
    talk = [says("Peter", to="Miss Reed"), says("Ada")] * 2
    document = story(does("Mary Reed"), *talk)
    resolution = sifted(document)
    assert entity_of(document, resolution, 0) == ["Mary Reed"]
    assert {"Miss Reed", "Ada"} <= set(entity_of(document, resolution, 10))
