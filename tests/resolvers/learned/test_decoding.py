"""Decoding, from hand-made probabilities. It needs no network."""

import numpy as np
import pytest

from resolvers import Document, Mention
from resolvers.english.features import FEMALE, MALE
from resolvers.learned import decoding
from resolvers.learned.config import ModelConfig, Scheme
from resolvers.learned.memory import Memory
from resolvers.learned.options import Options
from resolvers.learned.pair_features import GROUPS, PAIR_FEATURES
from resolvers.learned.scored import ScoredMention

SCHEME = Scheme(has_heads=True, has_singletons=True, has_trees=True)


def scored(at, antecedents=None, gender=0, is_name=False, is_likely=True):
    """The mention of word `at`. `antecedents` maps earlier mentions to their probabilities."""
    antecedents = antecedents or {}
    probabilities = np.array([[1 - sum(antecedents.values()), *antecedents.values()]])
    features = np.zeros((len(antecedents), len(PAIR_FEATURES)), np.uint8)
    mention = Mention.span(at, at + 1, at)
    return ScoredMention(
        mention, is_likely, is_name, gender, list(antecedents), probabilities, features
    )


def decode(*mentions, scheme=SCHEME, **options):
    document = Document.from_words([["word"] * len(mentions)])
    return decoding.decode(document, mentions, scheme, Options(**options))


def entities(resolution):
    return [[mention.start for mention in entity] for entity in resolution.entities]


def rejected(resolution):
    return [(mention.start, why) for mention, why in resolution.decisions[-1].rejected]


def test_an_entity_has_the_sum_of_its_mentions_probabilities_not_their_maximum():
    found = decode(scored(0), scored(1, {0: 0.9}), scored(2), scored(3, {2: 0.4, 0: 0.2, 1: 0.3}))
    assert entities(found) == [[0, 1, 3], [2]]
    link = found.links[-1]
    assert (link.antecedent.start, found.scores[link.mention]) == (1, 0.5)
    assert (link.rule, link.evidence) == ("learned", "")
    assert rejected(found) == [(2, "probability 0.40")]
    assert found.decisions[-1].note == "having no antecedent has probability 0.10"


@pytest.mark.parametrize(
    ("probability", "threshold", "is_linked"),
    [(0.51, 0, True), (0.5, 0, False), (0.75, 0.75, True), (0.74, 0.75, False)],
)
def test_a_link_must_beat_no_antecedent_and_reach_the_threshold(probability, threshold, is_linked):
    found = decode(scored(0), scored(1, {0: probability}), threshold=threshold)
    assert entities(found) == ([[0, 1]] if is_linked else [[0], [1]])
    assert len(found.links) == len(found.scores) == is_linked


def test_scores_have_four_decimals():
    assert list(decode(scored(0), scored(1, {0: 2 / 3})).scores.values()) == [0.6667]


@pytest.mark.parametrize(
    ("first", "second", "is_linked"),
    [
        *((MALE, FEMALE, False), (FEMALE, MALE, False), (MALE, MALE, True)),
        *((FEMALE, FEMALE, True), (0, MALE, True), (FEMALE, 0, True)),
    ],
)
def test_he_never_joins_she_unless_the_guard_is_off(first, second, is_linked):
    mentions = scored(0, gender=first), scored(1, {0: 0.9}, gender=second)
    assert len(decode(*mentions).links) == is_linked
    assert len(decode(*mentions, rules=False).links) == 1


def test_the_guard_covers_the_whole_entity_and_passes_its_probability_on():
    he = scored(4, {2: 0.6, 3: 0.3}, gender=MALE)
    found = decode(scored(0), scored(1, {0: 1}, gender=FEMALE), scored(2, {0: 1}), scored(3), he)
    assert entities(found) == [[0, 1, 2], [3, 4]]
    assert found.scores[he.mention] == 0.75
    assert rejected(found) == [(2, "its entity is female, not male")]
    assert found.decisions[-1].note.endswith("0.25")


@pytest.mark.parametrize(("probability", "shown"), [(0.05, 1), (0.04, 0)])
def test_an_unlikely_forbidden_entity_is_not_reported(probability, shown):
    found = decode(scored(0, gender=MALE), scored(1, {0: probability}, gender=FEMALE))
    assert len(rejected(found)) == shown


@pytest.mark.parametrize(
    ("antecedents", "rivals"),
    [
        ({0: 0.5, 1: 0.02, 2: 0.05, 3: 0.2, 4: 0.1}, [3, 4, 2]),
        ({0: 0.9, 1: 0.002, 2: 0.001}, [1]),
        ({0: 0.002}, []),
        ({0: 0.01}, [0]),
        # The shortlist may hold the mention itself and later ones, with no probability.
        ({0: 0.9, 5: 0.0, 6: 0.0}, []),
    ],
)
def test_the_likeliest_rivals_are_reported(antecedents, rivals):
    found = decode(*map(scored, range(5)), scored(5, antecedents))
    assert [start for start, _ in rejected(found)] == rivals


def test_the_scheme_decides_on_singletons_and_heads():
    mentions = scored(0), scored(1, is_likely=False), scored(2, is_likely=False), scored(3, {2: 1})
    found = decode(*mentions)
    assert (entities(found), set(found.headless)) == ([[0], [2, 3]], set())
    assert [decision.mention.start for decision in found.decisions] == [0, 2, 3]
    found = decode(*mentions, scheme=Scheme(has_heads=False, has_singletons=False, has_trees=True))
    assert (entities(found), set(found.headless)) == ([[2, 3]], set(found.entities[0]))


def test_the_same_scores_can_be_decoded_again():
    mentions = scored(0, gender=MALE), scored(1), scored(2, {0: 0.3, 1: 0.5}, FEMALE)
    found = decode(*mentions)
    assert entities(decode(*mentions, threshold=0.9)) == [[0], [1], [2]]
    assert decode(*mentions) == found


@pytest.mark.parametrize(
    ("without", "rule", "evidence"),
    [
        (
            {"wording": 0.3, "syntax": 0.6, "distance": 0.78},
            "wording",
            "the probability would be 0.30 without the wording (the same text); "
            "0.60 without the syntax (of the other candidates)",
        ),
        (
            {"all": 0.7},
            "combined",
            "no one kind of evidence decided: the probability would be 0.70 without all of it "
            "(1 sentence back, the same text)",
        ),
        (
            {"all": 0.78, "distance": 0.9},
            "context",
            "the context alone decided: the probability would be 0.78 without any of the named "
            "evidence; 0.90 without the distance (1 sentence back)",
        ),
    ],
)
def test_a_link_is_named_for_the_features_that_helped_most(without, rule, evidence):
    linked = np.array([0.8, *(without.get(group, 0.8) for group in (*GROUPS, "all"))])
    mention = scored(1, {0: 0.8})._replace(probabilities=np.column_stack([1 - linked, linked]))
    same_text = [feature.descriptions for feature in PAIR_FEATURES].index(["the same text"])
    # The second feature, the distance in words, has no description.
    mention.pair_features[0, [0, 1, same_text]] = 2, 3, 1
    (link,) = decode(scored(0), mention).links
    assert (link.rule, link.evidence) == (rule, evidence)


def kept(mentions, **limits):
    memory = Memory(ModelConfig(**limits))
    for mention in mentions:
        memory.add(mention)
    is_kept = memory.worth_keeping(range(len(mentions)))
    return np.flatnonzero(is_kept).tolist()


def test_an_entity_is_as_recent_as_its_last_mention():
    mentions = [scored(0), scored(1), scored(2, {1: 1}), scored(3, {0: 1}), scored(4)]
    assert kept(mentions, recent_candidates=1, older_candidates=1) == [0, 3, 4]


def test_an_older_entity_keeps_its_first_mention_its_last_and_its_latest_name():
    entity = [scored(0), *(scored(at, {0: 1}, is_name=at < 3) for at in range(1, 5))]
    others = [scored(at, is_likely=False) for at in (5, 6, 7)]
    assert kept(entity + others, recent_candidates=2) == [0, 2, 4, 6, 7]


@pytest.mark.parametrize(
    ("room", "older"),
    [(0, []), (1, [0]), (2, [0, 1, 2]), (3, [0, 1, 2]), (4, [0, 1, 2, 4]), (5, [0, 1, 2, 3, 4])],
)
def test_named_then_large_then_recent_entities_are_kept(room, older):
    mentions = [scored(0, is_name=True), scored(1), scored(2, {1: 1}), *map(scored, (3, 4, 5))]
    assert kept(mentions, recent_candidates=1, older_candidates=room) == [*older, 5]
