"""The networks, in torch. Antecedents are scored coarse to fine (Lee et al. 2018).

Mentions are found word by word, as in Dobrovolskii 2021. The layers' attribute names are the keys
of stored weights, so they cannot change. Shapes use m for the mentions being linked, n for all
candidates, and k for the shortlist.
"""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize, pad

from ..neural.devices import tensor
from ..neural.features import IMPOSSIBLE, Array
from ..neural.layers import BiLSTM, HashEmbedding, LayerMix, Standardize, feed_forward, hidden_layer
from ..neural.pretrained import EncoderSpec
from ..neural.vectors import Encoded
from .candidates import BoundaryFeatures, Spans
from .config import ModelConfig
from .pair_features import COARSE_FEATURES, COLUMNS
from .rule_features import PROPOSALS
from .token_features import word_tags

# A candidate is no mention, a singleton, its entity's first mention, or a later one.
_STATUSES = 4
# Mentions are compared by their anchors in each layer, and by their means in these two layers.
SPAN_LAYERS = [0, -1]


class Words(NamedTuple):
    vectors: Tensor  # [words, layers, encoder width], standardized
    states: Tensor  # [words, width]
    logits: Tensor  # [words, slots]


class Pairs(NamedTuple):
    vectors: Tensor  # [n, width]
    similarities: Tensor  # [m, channels, n]: cosines of the encoder's vectors
    priors: Tensor  # [m, n]: the part that the coarse and the fine scores share
    coarse_scores: Tensor  # [m, n]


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

    def read(self, encoded: Encoded | None, tokens: Array) -> Words:
        """Put a segment's words in context. Without `encoded`, each gets the mean vector."""
        config, mean = self.config, self.scale.mean
        if encoded:
            vectors = self.scale(encoded.pool(tokens["characters"]))
        else:
            vectors = mean.new_zeros(len(tokens), *mean.shape)
        tags = self.tags(tensor(word_tags(tokens, config)))  # [words, tag width]
        mixed = self.mix(vectors)  # [words, width]
        inputs = self.dropout(torch.cat([mixed, tags], 1))
        context = self.context(inputs[None], tensor([len(tokens)]))[0]
        states = config.residual_scale * mixed + config.context_scale * context
        states = self.dropout(states + self.from_tags(tags))
        return Words(vectors, states, self.anchor(states) + config.anchor_bias)

    def boundaries(
        self, words: Words, anchor: Array, slot: Array, features: BoundaryFeatures
    ) -> Tensor:
        """[mentions, 2, reach]: score each number of words before the anchor, and after it."""
        positions, is_possible, is_proposed, buckets = map(tensor, features)
        queries = self.seek(words.states[tensor(anchor)] + self.slot(tensor(slot)))
        query, by_distance, by_proposal = queries.unflatten(1, (2, -1)).split(self._query_widths, 2)
        keys = self.edge(words.states).unflatten(1, (2, -1))  # [words, 2, boundary width]
        scores = torch.einsum("msw,nsw->msn", query, keys).gather(2, positions)
        scores = scores / self.config.boundary_divisor + by_distance[..., buckets]
        scores = scores + self.config.proposal_scale * (by_proposal[..., None] * is_proposed).sum(2)
        return torch.masked_fill(scores, ~is_possible, IMPOSSIBLE)

    def embed(self, words: Words, spans: Spans, mentions: Array) -> tuple[Tensor, Tensor]:
        """Return vectors, [mentions, width], and unit vectors, [mentions, channels, encoder width].

        The unit vectors are the encoder's own, for measuring how similar two mentions are.
        """
        vectors, states, _ = words
        anchor, _, start, end = map(tensor, spans)
        parent = tensor(mentions["parent_in_segment"])
        parts = (
            states[anchor],
            states[start],
            _span_means(states, start, end),
            states[parent] * (parent >= 0)[:, None],
            self.kinds(tensor(mentions["tags"])),
        )
        combined = self.mention(torch.cat(parts, 1))
        combined = combined + self.config.residual_scale * self.direct(vectors[anchor])
        means = _span_means(vectors.flatten(1), start, end).view(-1, *vectors.shape[1:])
        channels = torch.cat([vectors[anchor], means[:, SPAN_LAYERS]], 1)
        return self.norm(combined), normalize(channels, dim=2)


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

    def coarse(self, vectors: Tensor, channels: Tensor, mentions: Array, features: Array) -> Pairs:
        """Score the last m candidates against all n. `features` is [m, COARSE_FEATURES, n]."""
        config, first = self.config, len(vectors) - len(features)
        vectors = self.dropout(vectors)
        anaphors = vectors[first:]
        log_probability = tensor(mentions["log_probability"]).float()
        similarities = torch.einsum("mcw,ncw->mcn", channels[first:], channels)
        priors = self.query(anaphors) @ self.key(vectors).T / config.coarse_divisor
        priors = priors + log_probability[first:, None] + log_probability
        priors = priors.masked_fill(torch.ones_like(priors).bool().triu(first), IMPOSSIBLE)
        inputs = torch.cat([config.coarse_similarity_scale * similarities, tensor(features)], 1)
        weights = 1 + self.rough(anaphors)  # [m, channels + COARSE_FEATURES]
        scores = priors + (weights[:, None] @ inputs)[:, 0] + config.link_bias
        return Pairs(vectors, similarities, priors, scores)

    def fine(self, pairs: Pairs, shortlist: Tensor, columns: Iterable[Tensor]) -> Tensor:
        """[m, versions, 1 + k]: scores for each version of the pair features, [m, k, COLUMNS].

        Having no antecedent comes first, and always scores 0.
        """
        config, (vectors, similarities, priors, _) = self.config, pairs
        anaphors = vectors[-len(shortlist) :]
        similarities = similarities.take_along_dim(shortlist[:, None], 2).mT  # [m, k, channels]
        products = (config.product_scale * anaphors)[:, None] * _rows(vectors, shortlist)
        hidden = self.product(products)  # [m, k, pair width]
        hidden += self.likeness(config.fine_similarity_scale * similarities)
        hidden += _rows(self.antecedent(vectors), shortlist)
        hidden += self.anaphor(anaphors)[:, None]
        outputs = [self.decide(hidden + self.cues(config.pair_feature_scale * c)) for c in columns]
        scores = config.fine_scale * torch.stack(outputs, 1)[..., 0]
        return pad(scores + priors.gather(1, shortlist)[:, None] + config.link_bias, (1, 0))


class Model(nn.Module):
    """Both networks, from one seed. `Ensemble` calls its methods, and training its parts."""

    def __init__(self, encoder: EncoderSpec, config: ModelConfig) -> None:
        super().__init__()
        self.encoder, self.config = encoder, config
        self.mentions = MentionNetwork(encoder, config)
        self.links = LinkNetwork(encoder, config)

    def score_anchors(self, encoded: Encoded | None, tokens: Array) -> tuple[Words, Array]:
        words = self.mentions.read(encoded, tokens)
        return words, words.logits.numpy(force=True)

    def score_boundaries(
        self, words: Words, anchor: Array, slot: Array, features: BoundaryFeatures
    ) -> Array:
        return self.mentions.boundaries(words, anchor, slot, features).numpy(force=True)

    def embed_mentions(self, words: Words, spans: Spans, mentions: Array) -> Array:
        vectors, channels = self.mentions.embed(words, spans, mentions)
        return torch.cat([vectors, channels.flatten(1)], 1).numpy(force=True)

    def score_coarse(
        self, embeddings: Array, mentions: Array, features: Array
    ) -> tuple[Pairs, Array]:
        vectors, channels = tensor(embeddings).tensor_split([self.config.width], 1)
        channels = torch.unflatten(channels, 1, (-1, self.encoder.width))
        pairs = self.links.coarse(vectors, channels, mentions, features)
        return pairs, pairs.coarse_scores.numpy(force=True)

    def score_fine(self, pairs: Pairs, shortlist: Array, columns: Array, masks: Array) -> Array:
        unmasked = tensor(columns)
        masked = (unmasked * mask for mask in tensor(masks).float())
        return self.links.fine(pairs, tensor(shortlist), masked).numpy(force=True)


def _span_means(rows: Tensor, start: Tensor, end: Tensor) -> Tensor:
    """[spans, width]: the mean of each span's rows."""
    lengths = end - start
    offsets = lengths.cumsum(0) - lengths
    indices = torch.arange(int(lengths.sum()), device=rows.device)
    indices += (start - offsets).repeat_interleave(lengths)
    return embedding_bag(indices, rows, offsets, mode="mean")


def _rows(matrix: Tensor, indices: Tensor) -> Tensor:
    """Return `matrix[indices]`, by an operation whose gradient is much faster."""
    return matrix.index_select(0, indices.flatten()).reshape(*indices.shape, -1)
