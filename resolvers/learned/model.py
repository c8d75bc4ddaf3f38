"""The networks, in torch. Antecedents are scored coarse to fine (Lee et al. 2018).

Mentions are found word by word, as in Dobrovolskii 2021. The layers' attribute names are the keys
of stored weights, so they cannot change. Shapes use m for the mentions being linked, n for all
candidates, and k for the shortlist.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from ..neural.encoder import EncoderSpec
from ..neural.features import IMPOSSIBLE
from ..neural.layers import (
    BiLSTM,
    HashEmbedding,
    LayerMix,
    Standardize,
    feed_forward,
    hidden_layer,
    rows_at,
)
from .config import ModelConfig
from .pair_features import COARSE_FEATURES, COLUMNS
from .rule_features import PROPOSALS

# A candidate is no mention, a singleton, its entity's first mention, or a later one.
_STATUSES = 4
# Mentions are compared by their anchors in each layer, and by their means in these two layers.
SPAN_LAYERS = [0, -1]


class Pairs(NamedTuple):
    """Some mentions, each with its shortlist of antecedents."""

    anaphors: Tensor  # [m]: their indices among the candidates
    shortlist: Tensor  # [m, k]
    similarities: Tensor  # [m, k, channels]: cosines of the encoder's vectors
    columns: Tensor  # [m, k, COLUMNS]: the pair features


class MentionNetwork(nn.Module):
    """Scores words as anchors, finds each mention's span, and embeds the mention."""

    def __init__(self, encoder: EncoderSpec, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        width, tag_width, dropout = config.width, config.tag_width, config.hidden_dropout
        self._query_widths = [config.boundary_width, config.reach_buckets, PROPOSALS]
        # Words in context.
        self.scale = Standardize(encoder)
        self.mix = LayerMix(encoder, width, config.word_dropout)
        self.tags = HashEmbedding(config.word_tag_rows, tag_width, config.tag_scale)
        self.context = BiLSTM(width + tag_width, width)
        self.from_tags = nn.Linear(tag_width, width)
        self.dropout = nn.Dropout(config.word_dropout)
        self.anchor = feed_forward(width, config.anchor_width, config.slots, dropout)
        # Boundaries: `seek` gives an anchor's queries, and `edge` gives every word's keys.
        self.slot = nn.Embedding(config.slots, width)
        self.seek = feed_forward(width, width, 2 * sum(self._query_widths), dropout)
        self.edge = hidden_layer(width, 2 * config.boundary_width, dropout)
        # Mentions: `kinds` embeds their tags, and `direct` is a shortcut from the encoder.
        self.kinds = HashEmbedding(config.mention_tag_rows, tag_width, config.tag_scale)
        self.mention = feed_forward(4 * width + tag_width, width, width, dropout)
        self.direct = LayerMix(encoder, width, config.word_dropout)
        self.norm = nn.LayerNorm(width)

    def read(self, vectors: Tensor, word_tags: Tensor) -> tuple[Tensor, Tensor]:
        """Put a segment's words in context. `vectors` are the encoder's, standardized.

        Return their states, [words, width], and their logits as anchors, [words, slots].
        """
        config = self.config
        tags = self.tags(word_tags)  # [words, tag width]
        mixed = self.mix(vectors)  # [words, width]
        inputs = self.dropout(torch.cat([mixed, tags], 1))
        length = torch.ones_like(word_tags[:, 0]).sum(0, keepdim=True)
        context = self.context(inputs[None], length)[0]
        states = config.residual_scale * mixed + config.context_scale * context
        states = self.dropout(states + self.from_tags(tags))
        return states, self.anchor(states) + config.anchor_bias

    def boundaries(self, states: Tensor, anchor: Tensor, slot: Tensor, *features: Tensor) -> Tensor:
        """[mentions, 2, reach]: score each number of words before the anchor, and after it.

        `features` are the fields of `BoundaryFeatures`.
        """
        positions, is_possible, is_proposed, buckets = features
        config = self.config
        queries = self.seek(rows_at(states, anchor) + self.slot(slot))
        queries = queries.reshape(-1, 2, sum(self._query_widths))
        query, by_distance, by_proposal = queries.split(self._query_widths, 2)
        keys = self.edge(states).reshape(-1, 2, config.boundary_width)
        scores = (query.transpose(0, 1) @ keys.permute(1, 2, 0)).gather(
            2, positions.transpose(0, 1)
        )
        scores = scores.transpose(0, 1) / config.boundary_divisor
        scores = scores + by_distance.index_select(2, buckets)
        scores = scores + config.proposal_scale * (by_proposal[..., None] * is_proposed).sum(2)
        return torch.masked_fill(scores, ~is_possible, IMPOSSIBLE)

    def embed(self, vectors: Tensor, states: Tensor, *inputs: Tensor) -> Tensor:
        """[mentions, width]. `inputs` are the fields of `MentionInputs`."""
        anchor, start, end, parent, tags = inputs
        parts = (
            rows_at(states, anchor),
            rows_at(states, start),
            _span_means(states, start, end),
            rows_at(states, parent.clamp(min=0)) * (parent >= 0)[:, None],
            self.kinds(tags),
        )
        combined = self.mention(torch.cat(parts, 1))
        combined = combined + self.config.residual_scale * self.direct(rows_at(vectors, anchor))
        embedded: Tensor = self.norm(combined)
        return embedded


def channels_of(vectors: Tensor, anchor: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """[mentions, channels, encoder width]: the encoder's own vectors, with a length of 1."""
    means = [_span_means(vectors[:, layer], start, end)[:, None] for layer in SPAN_LAYERS]
    return normalize(torch.cat([rows_at(vectors, anchor), *means], 1), dim=2)


def similarities_of(channels: Tensor, first: int) -> Tensor:
    """[m, channels, n]: the cosines of the candidates from `first` on with all of them."""
    return (channels[first:].transpose(0, 1) @ channels.permute(1, 2, 0)).transpose(0, 1)


class LinkNetwork(nn.Module):
    """Scores pairs of mentions: all of them coarsely, and then a shortlist finely."""

    def __init__(self, encoder: EncoderSpec, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        width, pair_width, output_width = config.width, config.pair_width, config.pair_output_width
        channels = len(encoder.layers) + len(SPAN_LAYERS)
        self.dropout = nn.Dropout(config.link_dropout)
        # The coarse score. `rough` gives each mention's weights for similarities and features.
        self.query = nn.Linear(width, config.coarse_width)
        self.key = nn.Linear(width, config.coarse_width)
        self.rough = nn.Linear(width, channels + COARSE_FEATURES)
        # The fine score. `likeness` reads the similarities, and `cues` the pair features.
        self.anaphor = nn.Linear(width, pair_width)
        self.antecedent = nn.Linear(width, pair_width, bias=False)
        self.product = nn.Linear(width, pair_width, bias=False)
        self.likeness = nn.Linear(channels, pair_width, bias=False)
        self.cues = nn.Linear(COLUMNS, pair_width, bias=False)
        self.decide = nn.Sequential(
            nn.ReLU(), nn.Linear(pair_width, output_width), nn.ReLU(), nn.Linear(output_width, 1)
        )
        # Only for an auxiliary loss.
        self.status = feed_forward(width, config.status_width, _STATUSES, config.hidden_dropout)

    def coarse(
        self, vectors: Tensor, similarities: Tensor, log_probability: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Score the last m candidates against all n. `features` is [m, COARSE_FEATURES, n].

        Return the priors, which are the part that the fine score shares, and the scores.
        """
        config, first = self.config, vectors.shape[0] - features.shape[0]
        anaphors = vectors[first:]
        priors = self.query(anaphors) @ self.key(vectors).T / config.coarse_divisor
        priors = priors + log_probability[first:, None] + log_probability
        numbers = torch.arange(vectors.shape[0], device=vectors.device)
        priors = priors.masked_fill(numbers >= numbers[first:, None], IMPOSSIBLE)
        weights = 1 + self.rough(anaphors)[:, None]  # [m, 1, channels + COARSE_FEATURES]
        scores = (config.coarse_similarity_scale * weights[..., :-COARSE_FEATURES]) @ similarities
        scores = scores + weights[..., -COARSE_FEATURES:] @ features
        return priors, priors + scores[:, 0] + config.link_bias

    def fine(self, vectors: Tensor, priors: Tensor, pairs: Pairs, masks: Tensor) -> Tensor:
        """[m, masks, 1 + k]: score the pairs, with each of the masks on their features.

        Having no antecedent comes first, and always scores 0.
        """
        config, (indices, shortlist, similarities, columns) = self.config, pairs
        anaphors = rows_at(vectors, indices)
        products = (config.product_scale * anaphors)[:, None] * rows_at(vectors, shortlist)
        hidden = self.product(products)  # [m, k, pair width]
        hidden += self.likeness(config.fine_similarity_scale * similarities)
        hidden += rows_at(self.antecedent(vectors), shortlist)
        hidden += self.anaphor(anaphors)[:, None]
        weights = config.pair_feature_scale * masks[..., None] * self.cues.weight.T
        outputs = self.decide(hidden.flatten(0, 1) + columns.flatten(0, 1) @ weights)
        scores = config.fine_scale * outputs.reshape(-1, *shortlist.shape).transpose(0, 1)
        return pad(scores + priors[:, None] + config.link_bias, (1, 0))


class Model(nn.Module):
    """Both networks, from one seed."""

    def __init__(self, encoder: EncoderSpec, config: ModelConfig) -> None:
        super().__init__()
        self.encoder, self.config = encoder, config
        self.mentions = MentionNetwork(encoder, config)
        self.links = LinkNetwork(encoder, config)


def _span_means(rows: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """[spans, width]: the mean of each span's rows."""
    # Sums are several times as fast along the last dimension, and over rows without gaps.
    sums = pad(rows.contiguous().T.cumsum(1).T, (0, 0, 1, 0))
    return (rows_at(sums, end) - rows_at(sums, start)) / (end - start)[:, None]
