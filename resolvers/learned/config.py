"""The settings that a trained model depends on. They are saved in its folder, with the weights."""

from dataclasses import dataclass, replace

from msgspec import Struct

from scorer.schema import Count, PositiveFloat, PositiveInt, Proportion

from ..neural.model_card import Card
from .options import Options

KIND = "learned"


@dataclass(frozen=True)
class ModelConfig:
    """The networks' sizes and scales, and the limits on what they are shown.

    A folder that lacks a field gets its default, and folders from 0.1.0 lack them all. So never
    change a default: give new models another value, and let a new field default to what was before.
    """

    # Layer widths.
    width: PositiveInt = 256  # of a word's state, and of a mention's vector
    tag_width: PositiveInt = 64
    anchor_width: PositiveInt = 128  # the hidden layer that scores words as anchors of mentions
    boundary_width: PositiveInt = 96  # the queries and keys that find a span's first and last words
    coarse_width: PositiveInt = 128  # the queries and keys of the coarse antecedent score
    pair_width: PositiveInt = 192  # the first layer of the fine antecedent score
    pair_output_width: PositiveInt = 64  # its second layer
    status_width: PositiveInt = 128  # the hidden layer of the auxiliary loss on discourse status
    type_width: PositiveInt = 128  # the hidden layer that scores entity types
    word_tag_rows: PositiveInt = 2048  # rows in the tables of hashed tags
    mention_tag_rows: PositiveInt = 1024

    # Dropout rates.
    word_dropout: Proportion = 0.3
    hidden_dropout: Proportion = 0.1
    link_dropout: Proportion = 0.2

    # Fixed multipliers. The larger one is, the faster its term is learned.
    tag_scale: float = 4
    residual_scale: float = 0.5  # the encoder's vectors, where they bypass a layer
    context_scale: float = 2  # the BiLSTM's output
    proposal_scale: float = 2  # the bonus for a span that the tree proposes
    coarse_similarity_scale: float = 2
    fine_similarity_scale: float = 4
    product_scale: float = 0.5  # the elementwise product of two mentions' vectors
    pair_feature_scale: float = 4
    fine_scale: float = 2
    distance_scale: float = 0.5  # the coarse penalty for the logarithm of the distance
    # Divisors of dot products, as in attention.
    boundary_divisor: PositiveFloat = 4
    coarse_divisor: PositiveFloat = 24
    # Most words are no mention and most pairs are no link, so their scores start below 0.
    anchor_bias: float = -2
    link_bias: float = -2

    # Candidate mentions.
    slots: PositiveInt = 2  # the most mentions that one word anchors
    min_anchor_logit: float = -3.5
    base_candidates: Count = 20  # a segment has at most this many, plus `candidates_per_word`
    candidates_per_word: float = 0.45
    max_reach: PositiveInt = 80  # in words, from an anchor to either end of its span
    reach_buckets: PositiveInt = 8
    reach_buckets_per_doubling: PositiveFloat = 1.5
    length_buckets: PositiveInt = 10
    length_buckets_per_doubling: PositiveFloat = 2
    content_words: PositiveInt = 6  # how many of a mention's content words are compared

    # Small numbers share a table with hashed tags. These offsets keep their kinds apart.
    second_mention_tag: Count = 7
    slot_tag_offset: Count = 1
    length_tag_offset: Count = 3
    pass_tag_offset: Count = 20
    agreement_tag_offset: Count = 60

    # Antecedents.
    shortlist: PositiveInt = 20  # how many get a fine score
    max_distance: PositiveInt = 1000  # in words; training documents are too short to teach more

    # A long document is read in segments, so that time and memory grow linearly.
    segment_words: PositiveInt = 2500
    max_cut_shift: Count = 200  # in words: how far a cut moves back to reach a sentence's start
    recent_candidates: PositiveInt = (
        500  # the latest ones, all of which a later segment can link to
    )
    older_candidates: Count = 1500  # besides those, a few for each entity
    # In words: how much longer an entity is kept if it has a name, and for each doubling in size.
    name_bonus: Count = 50_000
    size_bonus: Count = 20_000


@dataclass(frozen=True)
class Scheme:
    """What training found out about the corpus's annotation scheme."""

    has_heads: bool
    has_singletons: bool
    has_trees: bool
    # Divides the antecedent scores. It is fitted on dev, to calibrate the probabilities.
    temperature: PositiveFloat = 1.0
    # The names of its entity types, if it has any.
    types: tuple[str, ...] = ()


class TrainedWith(Struct):
    """The options of training that resolving must follow."""

    vectors: bool
    rules: bool


class LearnedCard(Card, kw_only=True):
    """What is read of a model's `model.json`."""

    config: ModelConfig = ModelConfig()
    scheme: Scheme
    options: TrainedWith
    # The hashes of the training documents, with spaces between them.
    trained_on: str
    seeds: PositiveInt = 1
    # The share of the scores that comes from the model in the subfolder `partner`, if any.
    partner_share: Proportion = 0

    def limit(self, options: Options) -> Options:
        """Turn off the inputs that the model never had in training, which would only mislead it."""
        return replace(
            options,
            vectors=options.vectors and self.options.vectors,
            trees=options.trees and self.scheme.has_trees,
            rules=options.rules and self.options.rules,
        )
