"""Decoding with names, speakers and distance, from hand-made probabilities."""

import numpy as np
import pytest

from resolvers.english.words import gender_of
from resolvers.learned.config import Scheme
from resolvers.learned.decoding import decode
from resolvers.learned.options import Options
from resolvers.learned.pair_features import PAIR_FEATURES
from resolvers.learned.scored import ScoredMention

from ..english.stories import does, mentions_of, says, story

FILLER = " ".join(["so/ADV/0/root", *["so/ADV/1/advmod"] * 99])


class Decoded:
    """`links` maps a mention's number to its antecedents' numbers and probabilities."""

    def __init__(self, paragraphs, links, **options):
        self.document = document = story(*paragraphs)
        self.mentions = sorted(mentions_of(document), key=lambda m: (m.head, len(m.nodes)))
        scored = []
        for number, mention in enumerate(self.mentions):
            antecedents, head = links.get(number, {}), document.head_of(mention)
            row = np.array([[1 - sum(antecedents.values()), *antecedents.values()]])
            features = np.zeros((len(antecedents), len(PAIR_FEATURES)), np.uint8)
            gender = gender_of(head) if head.upos == "PRON" else 0
            scored.append(
                ScoredMention(mention, True, False, gender, list(antecedents), row, features)
            )
        self.resolution = decode(document, scored, Scheme(True, True, True), Options(**options))
        numbers = {mention: number for number, mention in enumerate(self.mentions)}
        self.entities = [[numbers[m] for m in entity] for entity in self.resolution.entities]

    def refusals(self, number):
        (decision,) = (d for d in self.resolution.decisions if d.mention == self.mentions[number])
        return [why for _, why in decision.rejected]


def test_a_weak_link_through_a_pronoun_does_not_merge_two_people():
    text, links = [does("Ada"), does("she"), does("Mary")], {1: {0: 0.9}, 2: {1: 0.6}}
    found = Decoded(text, links)
    assert found.entities == [[0, 1], [2]]
    assert found.refusals(2) == [
        "Ada and Mary are different names, and the text does not equate them"
    ]
    assert Decoded(text, links, names=False).entities == [[0, 1, 2]]


@pytest.mark.parametrize(("earlier", "is_joined"), [([], True), (["Ada", "Mary"], False)])
def test_an_apposition_joins_two_names_only_where_one_is_new(earlier, is_joined):
    text = [*map(does, earlier), "Ada/PROPN/0/root ,/PUNCT/3/punct Mary/PROPN/1/appos"]
    last = len(earlier) + 1
    assert (len(Decoded(text, {last: {last - 1: 0.9}}).entities) == 1) == is_joined


def test_a_name_that_the_network_misses_is_linked_with_a_lower_probability():
    found = Decoded([does("Ada")] * 3, {1: {0: 0.8}})
    assert [link.rule for link in found.resolution.links] == ["learned", "name"]
    assert list(found.resolution.scores.values()) == [0.8, 0.475]
    assert Decoded([does("Ada")] * 2, {}, threshold=0.5).entities == [[0], [1]]


def test_under_a_threshold_the_network_can_still_join_a_frequent_name_to_itself():
    text = map(does, ["Ada", "she"] * 4)
    found = Decoded(text, {number: {number - 1: 0.95} for number in range(1, 8)}, threshold=0.9)
    assert len(found.entities) == 1


def test_most_pronouns_settle_a_names_gender_whichever_comes_first():
    text = [does("Zorn"), does("she"), *[does("he")] * 3]
    found = Decoded(text, {number: {0: 0.9} for number in range(1, 5)})
    assert found.entities == [[0, 2, 3, 4], [1]]


def test_sureness_falls_along_a_chain_and_a_name_restores_it():
    text = map(does, ["she", "Ada", "she", "she", "Ada", "she"])
    found = Decoded(text, {1: {0: 0.7}, 2: {1: 0.8}, 3: {2: 0.5, 1: 0.4}, 5: {4: 0.9}})
    assert [found.resolution.sureness[m] for m in found.mentions] == [0.7, 1, 0.8, 0.8, 1, 0.9]


def test_the_speaker_overrules_the_networks_link_of_i():
    text, links = [says("Ada"), says("Peter")], {3: {0: 0.99}}
    found = Decoded(text, links)
    assert found.entities == [[0, 2, 4], [1, 3, 5]]
    assert [link.rule for link in found.resolution.links] == ["speaker", "addressee"] * 2
    assert [0, 3] in Decoded(text, links, speakers=False).entities


@pytest.mark.parametrize(("hundreds", "is_linked"), [(4, True), (5, False)])
def test_a_pronoun_does_not_reach_somebody_who_has_left_the_scene(hundreds, is_linked):
    found = Decoded([does("Ada"), *[FILLER] * hundreds, does("she")], {1: {0: 0.9}})
    assert (found.entities == [[0, 1]]) == is_linked
    assert found.refusals(1) == ([] if is_linked else ["it has not been mentioned for 503 words"])


@pytest.mark.parametrize(("owner", "is_linked"), [("Ada", True), ("Mary", False)])
def test_far_apart_two_mothers_are_one_only_if_they_have_one_owner(owner, is_linked):
    def mother(name):
        return f"{name}/PROPN/3/nmod:poss 's/PART/1/case mother/NOUN/0/root"

    found = Decoded([mother("Ada"), *[FILLER] * 4, mother(owner)], {3: {1: 0.9}})
    assert ([1, 3] in found.entities) == is_linked
