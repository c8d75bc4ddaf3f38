"""Token, mention and pair features, and the choice of candidates. They need no network."""

import subprocess
import sys

import numpy as np
import pytest

from resolvers import Document, Mention
from resolvers.english.features import FEMALE, MALE
from resolvers.learned import candidates, pair_features
from resolvers.learned.candidates import Spans
from resolvers.learned.config import ModelConfig, Scheme
from resolvers.learned.decoding import decode
from resolvers.learned.inference import MentionScorer
from resolvers.learned.options import Options
from resolvers.learned.token_features import token_features, without_rules, without_trees
from resolvers.neural.features import IMPOSSIBLE
from resolvers.neural.passages import passages_of
from tests.support import ROOT, parse, tree_text

CONFIG = ModelConfig()
DOCUMENT = parse(
    tree_text(
        "Mr./PROPN/3/nsubj Berg/PROPN/1/flat sold/VERB/0/root his/PRON/6/nmod:poss "
        "old/ADJ/6/amod boat/NOUN/3/obj",
        "She/PRON/2/nsubj saw/VERB/0/root the/DET/4/det boat/NOUN/2/obj",
    )
)


def tokens_of(document=DOCUMENT, trees=True, rules=True):
    return token_features(document, passages_of(document), trees, rules)


def spans_of(*rows):
    return Spans(*np.array(rows).T)


# Mr. Berg, his, his old boat, She, the boat
SPANS = spans_of((0, 0, 0, 2), (3, 0, 3, 4), (5, 0, 3, 6), (6, 0, 6, 7), (9, 0, 8, 10))


def described(mention, antecedent):
    mentions = candidates.mention_features(tokens_of(), SPANS, None, CONFIG)
    values = pair_features.pair_features(mentions[[mention]], mentions[np.array([[antecedent]])])
    assert pair_features.one_hot(values).sum() == np.count_nonzero(values)
    pairs = zip(pair_features.PAIR_FEATURES, values[0, 0], strict=True)
    return {feature.descriptions[value - 1] for feature, value in pairs if value}


def test_features_and_decoding_import_no_torch():
    code = "import sys, resolvers.learned.resolver; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_token_features():
    tokens = tokens_of()
    assert tokens["sentence"].tolist() == [0] * 6 + [1] * 4
    assert tokens["occurrence"][[5, 9]].tolist() == [1, 2]
    assert np.flatnonzero(tokens["is_name"]).tolist() == [1]
    assert tokens["parent"][:3].tolist() == [3, 1, 0]
    assert tokens["proposals"][5, 0].tolist() == [3, 1]
    assert tokens["sieve"]["sieve_length"][5].tolist() == [3, 3]


def test_quotations_are_numbered():
    document = DOCUMENT.from_words([['"', "Go", '"', "he", "said", '"', "now", '"']], [])
    assert tokens_of(document)["quotation"].tolist() == [1, 1, 0, 0, 0, 2, 2, 0]


def test_removing_an_input_is_the_same_as_never_having_it():
    tokens = tokens_of()
    assert without_rules(tokens).tobytes() == tokens_of(rules=False).tobytes() != tokens.tobytes()
    assert without_trees(tokens).tobytes() == tokens_of(trees=False).tobytes()


def test_only_a_lone_pronoun_or_a_title_gives_a_mention_a_gender():
    mentions = candidates.mention_features(tokens_of(), SPANS, None, CONFIG)
    assert mentions["stated_gender"].tolist() == [MALE, MALE, 0, FEMALE, 0]
    assert mentions["is_name"].tolist() == [1, 0, 0, 0, 0]
    assert np.count_nonzero(mentions["content_words"], 1).tolist() == [2, 0, 2, 0, 1]


def test_mention_features_count_from_the_document_in_a_later_segment():
    logits = np.zeros((4, 2))
    (mention,) = candidates.mention_features(
        tokens_of()[6:], spans_of((3, 0, 2, 4)), logits, CONFIG
    )
    assert (mention["start"], mention["end"], mention["parent_in_segment"]) == (8, 10, 1)
    assert np.exp(mention["log_probability"]) == pytest.approx(0.5)


def test_pair_features_in_words():
    boats = described(4, 2)
    assert {"1 sentence back", "the same main word", "the same role"} <= boats
    assert "no content word that the antecedent lacks" in boats and "the same text" not in boats
    assert {"around the antecedent", "the antecedent depends on it"} <= described(2, 1)
    assert {"the sieve joins them", "its pass 'pronoun' links them"} <= described(1, 0)
    assert {"the sieve keeps them apart", "the same animacy"} <= described(3, 0)


def test_the_shortlist_is_the_best_antecedents_in_order():
    scores = np.array([[1.0, 4, 2, 3]])
    assert pair_features.best_antecedents(scores, ModelConfig(shortlist=2)).tolist() == [[1, 3]]
    assert pair_features.best_antecedents(scores, CONFIG).tolist() == [[1, 3, 2, 0]]


@pytest.mark.parametrize(("shift", "cut"), [(3, 6), (2, 8)])
def test_segments_are_cut_between_sentences_if_one_starts_nearby(shift, cut):
    tokens = np.array([(0,)] * 6 + [(1,)] * 10, [("sentence", int)])
    config = ModelConfig(segment_words=10, max_cut_shift=shift)
    assert candidates.segments(tokens, config) == [(0, cut), (cut, 16)]


def test_anchors_are_limited_in_number_and_in_score():
    logits = np.array([[2.0, -4], [-3, 1]])
    assert candidates.select_anchors(logits, CONFIG).tolist() == [[True, False], [True, True]]
    few = ModelConfig(base_candidates=1, candidates_per_word=0.5)
    assert candidates.select_anchors(logits, few).tolist() == [[True, False], [False, True]]


def test_a_span_is_trimmed_by_a_likelier_one_and_dropped_if_it_repeats_one():
    spans = spans_of((0, 0, 0, 3), (3, 0, 2, 5), (4, 0, 2, 5))
    found = candidates.without_crossings(spans, np.array([0, 2, 1]), np.zeros(5, int))
    assert np.column_stack(found).tolist() == [[0, 0, 0, 2], [3, 0, 2, 5]]


def test_a_mention_is_anchored_on_its_head_or_its_first_word_outside_nested_mentions():
    mentions = [Mention.span(0, 3, 0), Mention.span(0, 1, 0)]
    assert candidates.mention_table(mentions, True).tolist() == [[0, 0, 0, 1, 1], [0, 1, 0, 3, 0]]
    assert candidates.mention_table(mentions, False).tolist() == [[0, 0, 0, 1, 1], [1, 0, 0, 3, 0]]


class SameFormNetworks:
    """Takes each noun as a mention of one word, and links those of the same form."""

    def score_anchors(self, encoded, tokens):
        is_noun = [DOCUMENT.words[at].upos == "NOUN" for at in tokens["position"]]
        return None, np.column_stack([np.where(is_noun, 5, -9), np.full(len(tokens), -9)])

    def score_boundaries(self, words, anchor, slot, features):
        return np.zeros(features.positions.shape)

    def embed_mentions(self, words, spans, mentions):
        return [mentions["form"][:, None]]

    def score_coarse(self, embeddings, mentions, features):
        scores = np.where(embeddings[0] == embeddings[0].T, 2.0, -2.0)
        scores = np.where(np.tri(len(scores), k=-1), scores, IMPOSSIBLE)[-len(features) :]
        return scores, scores

    def score_fine(self, pairs, rows, shortlist, columns, masks):
        scores = np.pad(np.take_along_axis(pairs, shortlist, 1), ((0, 0), (1, 0)))
        return scores[rows, None].repeat(len(masks), 1)


@pytest.mark.parametrize("segment_words", [4, 100])
def test_other_networks_can_stand_in_and_links_cross_segments(segment_words):
    scheme = Scheme(True, True, True, temperature=2)
    config = ModelConfig(segment_words=segment_words, max_cut_shift=1)
    scorer = MentionScorer(SameFormNetworks(), config, scheme)
    mentions = scorer.run((), tokens_of(), [])
    resolution = decode(Document.from_words([["word"] * 12]), mentions, scheme, Options())
    assert resolution.entities == [[Mention.span(5, 6, 5), Mention.span(9, 10, 9)]]
    assert list(resolution.scores.values()) == [round(1 / (1 + np.exp(-1)), 4)]
