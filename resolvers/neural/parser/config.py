"""The settings that a trained parser depends on. They are saved in its folder, with the weights."""

from dataclasses import dataclass

from scorer.schema import Count, PositiveInt, Proportion

from ..model_card import Card
from .labels import Labels

KIND = "parser"


@dataclass(frozen=True)
class ParserConfig:
    """The networks' sizes and scales.

    A folder that lacks a field gets its default, and folders from 0.1.0 lack them all. So never
    change a default: give new models another value, and let a new field default to what was before.
    """

    width: PositiveInt = 384  # of a word's state
    lstm_layers: PositiveInt = 2
    arc_width: PositiveInt = 256  # of a word as a dependent, and as a head
    label_width: PositiveInt = 256  # the hidden layers for tags, lemmas and relations
    tag_width: PositiveInt = 64
    tag_rows: PositiveInt = 2048  # rows in the tables of hashed tags
    segmenter_width: PositiveInt = 96
    segmenter_context: Count = 2  # the atoms that the segmenter sees on each side
    dropout: Proportion = 0.2

    # Fixed multipliers. The larger one is, the faster its term is learned.
    tag_scale: float = 4
    residual_scale: float = 0.5  # a BiLSTM's input, where it bypasses the layer
    context_scale: float = 2  # a BiLSTM's output

    max_distance: PositiveInt = 12  # in words; longer arcs share one distance score
    max_sentence: PositiveInt = (
        160  # in words; a longer one is parsed in parts, to keep time linear
    )


class ParserCard(Card, kw_only=True):
    """What is read of a parser's `model.json`."""

    config: ParserConfig = ParserConfig()
    labels: Labels
