"""A model's networks: one for each seed, whose scores are averaged, and one for entity types."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
import torch
from torch import Tensor, nn

from ..neural.devices import tensor
from ..neural.features import Array
from ..neural.layers import LayerMix
from ..neural.pretrained import EncoderSpec
from ..neural.vectors import Encoded
from .candidates import BoundaryFeatures, Spans
from .config import ModelConfig
from .model import SPAN_LAYERS, Model, Pairs, Words


class TypeNetwork(nn.Module):
    """Scores entity types from one `Model`'s embedding of a mention."""

    def __init__(self, encoder: EncoderSpec, config: ModelConfig, types: int) -> None:
        super().__init__()
        self._encoder_width, width, dropout = encoder.width, config.type_width, config.word_dropout
        span_layers = tuple(encoder.layers[at] for at in SPAN_LAYERS)
        channels = len(encoder.layers), len(span_layers)
        self.widths = [config.width, *(count * encoder.width for count in channels)]
        self.mention = nn.Linear(config.width, width)
        self.anchor = LayerMix(encoder, width, dropout)
        self.span = LayerMix(encoder._replace(layers=span_layers), width, dropout)
        self.decide = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, types))

    def forward(self, embeddings: Tensor) -> Tensor:
        """[mentions, types]: logits."""
        mention, *channels = torch.split(embeddings, self.widths, 1)
        anchor, span = (torch.unflatten(c, 1, (-1, self._encoder_width)) for c in channels)
        # The channels are unit vectors. This gives each dimension a variance of about 1 again.
        scale = sqrt(self._encoder_width)
        hidden = self.mention(mention) + self.anchor(scale * anchor) + self.span(scale * span)
        logits: Tensor = self.decide(hidden)
        return logits


class Ensemble(nn.Module):
    """Implements `inference.Networks`.

    The members' logits are averaged at each step, so that they all rate the same candidates.
    """

    def __init__(self, members: Sequence[Model], types: TypeNetwork | None = None) -> None:
        super().__init__()
        self.config = members[0].config
        self.members, self._members, self.types = nn.ModuleList(members), members, types

    def score_anchors(self, encoded: Encoded | None, tokens: Array) -> tuple[list[Words], Array]:
        scored = [member.score_anchors(encoded, tokens) for member in self._members]
        return [words for words, _ in scored], _mean([logits for _, logits in scored])

    def score_boundaries(
        self, words: Sequence[Words], anchor: Array, slot: Array, features: BoundaryFeatures
    ) -> Array:
        members = zip(self._members, words, strict=True)
        return _mean([m.score_boundaries(states, anchor, slot, features) for m, states in members])

    def embed_mentions(self, words: Sequence[Words], spans: Spans, mentions: Array) -> Array:
        members = zip(self._members, words, strict=True)
        return np.hstack([m.embed_mentions(states, spans, mentions) for m, states in members])

    def first_embeddings(self, embeddings: Array) -> Array:
        """Return the first member's part, which is what the types are predicted from."""
        return embeddings[:, : embeddings.shape[1] // len(self._members)]

    def score_types(self, embeddings: Array) -> Array:
        if not self.types:
            return np.zeros((len(embeddings), 0), np.float32)
        logits: Tensor = self.types(tensor(self.first_embeddings(embeddings)))
        return logits.softmax(1).numpy(force=True)

    def score_coarse(
        self, embeddings: Array, mentions: Array, features: Array
    ) -> tuple[list[Pairs], Array]:
        members = zip(self._members, np.hsplit(embeddings, len(self._members)), strict=True)
        scored = [member.score_coarse(part, mentions, features) for member, part in members]
        return [pairs for pairs, _ in scored], _mean([scores for _, scores in scored])

    def score_fine(
        self, pairs: Sequence[Pairs], shortlist: Array, columns: Array, masks: Array
    ) -> Array:
        members = zip(self._members, pairs, strict=True)
        return _mean([m.score_fine(states, shortlist, columns, masks) for m, states in members])


def _mean(scores: Sequence[Array]) -> Array:
    return scores[0] if len(scores) == 1 else np.mean(scores, axis=0)
