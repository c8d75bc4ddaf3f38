"""The parser's networks. Arcs are scored as in Dozat and Manning 2017.

The layers' attribute names are the keys of stored weights, so they cannot change.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..encoder import EncoderSpec
from ..features import IMPOSSIBLE
from ..layers import (
    BiLSTM,
    HashEmbedding,
    LayerMix,
    Standardize,
    feed_forward,
    hidden_layer,
    rows_at,
)
from .atoms import BOUNDARIES
from .config import ParserConfig
from .labels import Labels


class Segmenter(nn.Module):
    def __init__(self, encoder: EncoderSpec, config: ParserConfig) -> None:
        super().__init__()
        width, context, dropout = config.segmenter_width, config.segmenter_context, config.dropout
        self.mix = LayerMix(encoder, width, dropout)
        self.tags = HashEmbedding(config.tag_rows, width, config.tag_scale)
        self.around = nn.Conv1d(width, width, 2 * context + 1, padding=context)
        self.decide = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, BOUNDARIES))

    def forward(self, vectors: Tensor, tags: Tensor) -> Tensor:
        """[atoms, BOUNDARIES]: whether each joins the next, ends a token or ends a sentence."""
        atoms = nn.functional.gelu(self.mix(vectors)) + self.tags(tags)  # [atoms, width]
        scores: Tensor = self.decide(self.around(atoms.T[None])[0].T)
        return scores


class SentenceScores(NamedTuple):
    """The output for a batch of sentences."""

    states: Tensor  # [sentences × (1 + longest), width], as `Layout.places` counts them
    arcs: Tensor  # [words, 1 + longest]: the score of each head, of which 0 is the root
    analyses: Tensor  # [words, analyses]
    edits: Tensor  # [words, edits]


class ParserModel(nn.Module):
    """Its methods are the parser's `Steps`."""

    def __init__(self, encoder: EncoderSpec, labels: Labels, config: ParserConfig) -> None:
        super().__init__()
        self.encoder, self.labels, self.config = encoder, labels, config
        width, arc_width, dropout = config.width, config.arc_width, config.dropout
        self.scale = Standardize(encoder)
        self.segmenter = Segmenter(encoder, config)
        self.mix = LayerMix(encoder, width, dropout)
        self.tags = HashEmbedding(config.tag_rows, config.tag_width, config.tag_scale)
        self.root = nn.Parameter(torch.zeros(width))
        self.layers = nn.ModuleList(BiLSTM(width, width) for _ in range(config.lstm_layers))
        self.dropout = nn.Dropout(dropout)
        self.word = hidden_layer(width + config.tag_width, config.label_width, dropout)
        self.analysis = nn.Linear(config.label_width, len(labels.analyses))
        self.edit = nn.Linear(config.label_width, len(labels.edits))
        self.dependent, self.head = (hidden_layer(width, arc_width, dropout) for _ in range(2))
        self.arc = nn.Linear(arc_width, arc_width)
        self.distance = nn.Linear(arc_width, 2 * config.max_distance + 1)
        self.relation = feed_forward(2 * width, config.label_width, len(labels.relations), dropout)

    def score_atoms(self, vectors: Tensor, tags: Tensor) -> tuple[Tensor]:
        return (self.segmenter(self.scale(vectors), tags),)

    def score_sentences(
        self, vectors: Tensor, tags: Tensor, lengths: Tensor, grid: Tensor, places: Tensor
    ) -> SentenceScores:
        """`vectors` and `tags` have a row for each word. The rest is the sentences' `Layout`."""
        config = self.config
        states = rows_at(torch.cat([self.root[None], self.mix(self.scale(vectors))]), grid)
        for layer in self.layers:
            context = layer(self.dropout(states), lengths + 1)
            states = config.residual_scale * states + config.context_scale * context
        states = self.dropout(states)
        positions = torch.arange(states.shape[1], device=states.device)
        dependents = self.dependent(states)  # [sentences, 1 + longest, arc width]
        arcs = self.arc(dependents) @ self.head(states).transpose(1, 2) / config.arc_width**0.5
        offsets = positions - positions[:, None]
        buckets = offsets.clamp(-config.max_distance, config.max_distance) + config.max_distance
        arcs = arcs + self.distance(dependents).gather(2, buckets.expand_as(arcs))
        arcs = arcs.masked_fill((positions > lengths[:, None, None]) | (offsets == 0), IMPOSSIBLE)
        states, arcs = states.flatten(0, 1), rows_at(arcs.flatten(0, 1), places)
        hidden = self.word(torch.cat([rows_at(states, places), self.tags(tags)], -1))
        return SentenceScores(states, arcs, self.analysis(hidden), self.edit(hidden))

    def score_relations(self, states: Tensor, places: Tensor, head_places: Tensor) -> tuple[Tensor]:
        """[words, relations]: score each word's relation to its head."""
        pairs = rows_at(states, places), rows_at(states, head_places)
        return (self.relation(torch.cat(pairs, -1)),)
