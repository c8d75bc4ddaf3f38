"""A model's networks: one for each seed, whose scores are averaged, and one for entity types."""

from collections.abc import Sequence
from math import sqrt

import torch
from torch import Tensor, nn

from ..neural.encoder import EncoderSpec
from ..neural.layers import LayerMix
from .config import ModelConfig
from .model import SPAN_LAYERS, Model, Pairs, channels_of, similarities_of


class TypeNetwork(nn.Module):
    """Scores entity types from one `Model`'s embedding of a mention."""

    def __init__(self, encoder: EncoderSpec, config: ModelConfig, types: int) -> None:
        super().__init__()
        self._encoder, width, dropout = encoder, config.type_width, config.word_dropout
        span_layers = tuple(encoder.layers[at] for at in SPAN_LAYERS)
        self.mention = nn.Linear(config.width, width)
        self.anchor = LayerMix(encoder, width, dropout)
        self.span = LayerMix(encoder._replace(layers=span_layers), width, dropout)
        self.decide = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, types))

    def forward(self, vectors: Tensor, channels: Tensor) -> Tensor:
        """[mentions, types]: logits."""
        # The channels are unit vectors. This gives each dimension a variance of about 1 again.
        channels, layers = sqrt(self._encoder.width) * channels, len(self._encoder.layers)
        anchor, span = self.anchor(channels[:, :layers]), self.span(channels[:, layers:])
        logits: Tensor = self.decide(self.mention(vectors) + anchor + span)
        return logits


class Ensemble(nn.Module):
    """Its methods are the resolver's `Steps`, which `Networks` describes.

    The members' logits are averaged at each step, so that they all rate the same candidates.
    They standardize the encoder's vectors alike, so whatever depends only on those is shared.
    """

    def __init__(self, members: Sequence[Model], types: TypeNetwork | None = None) -> None:
        super().__init__()
        self.config, self.encoder = members[0].config, members[0].encoder
        self.members, self._members, self.types = nn.ModuleList(members), members, types

    def score_anchors(self, vectors: Tensor, weight: Tensor, tags: Tensor) -> tuple[Tensor, ...]:
        vectors = self._members[0].mentions.scale(vectors, weight)
        states, logits = zip(*(m.mentions.read(vectors, tags) for m in self._members), strict=True)
        return vectors, torch.stack(states), _mean(logits)

    def score_boundaries(self, states: Tensor, *inputs: Tensor) -> tuple[Tensor]:
        members = enumerate(self._members)
        return (_mean([m.mentions.boundaries(states[at], *inputs) for at, m in members]),)

    def embed_mentions(
        self, vectors: Tensor, states: Tensor, *inputs: Tensor
    ) -> tuple[Tensor, ...]:
        anchor, start, end, *_ = inputs
        members = enumerate(self._members)
        embedded = [m.mentions.embed(vectors, states[at], *inputs) for at, m in members]
        return torch.stack(embedded, 1), channels_of(vectors, anchor, start, end)

    def score_types(self, vectors: Tensor, channels: Tensor) -> tuple[Tensor]:
        assert self.types
        return (self.types(vectors[:, 0], channels).softmax(1),)

    def score_coarse(
        self, vectors: Tensor, channels: Tensor, log_probability: Tensor, features: Tensor
    ) -> tuple[Tensor, ...]:
        similarities = similarities_of(channels, channels.shape[0] - features.shape[0])
        scored = [
            member.links.coarse(vectors[:, at], similarities, log_probability, features)
            for at, member in enumerate(self._members)
        ]
        priors, scores = zip(*scored, strict=True)
        return similarities, torch.stack(priors, 1), _mean(scores)

    def score_fine(
        self, vectors: Tensor, masks: Tensor, priors: Tensor, *pairs: Tensor
    ) -> tuple[Tensor]:
        scores = [
            member.links.fine(vectors[:, at], priors[..., at], Pairs(*pairs), masks)
            for at, member in enumerate(self._members)
        ]
        return (_mean(scores),)


def _mean(scores: Sequence[Tensor]) -> Tensor:
    return scores[0] if len(scores) == 1 else torch.stack(list(scores)).mean(0)
