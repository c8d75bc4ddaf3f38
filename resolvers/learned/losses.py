"""The training loss for one segment."""

from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from ..neural.devices import tensor
from ..neural.features import IMPOSSIBLE, Array
from ..neural.layers import pool
from ..neural.vectors import Encoded
from . import candidates, pair_features
from .candidates import MentionInputs, Spans
from .model import Model, Pairs, channels_of, similarities_of
from .token_features import without_rules, without_trees, word_tags

# The share of steps that lack each input. The sieve was tuned on GUM and is less reliable
# elsewhere, so the model must not lean on it.
_WITHOUT_RULES, _WITHOUT_TREES, _WITHOUT_VECTORS = 0.2, 0.1, 0.04
# How often one group of pair features, or all of them, is hidden from a mention. Reasons are
# measured by hiding them, so the network must be used to it.
_GROUP_DROPOUT, _ALL_GROUPS_DROPOUT = 0.05, 0.03
# The fine antecedent loss and the anchor loss have a weight of 1.
_COARSE_WEIGHT, _STATUS_WEIGHT, _BOUNDARY_WEIGHT = 0.3, 0.3, 0.5
_MIN_PROBABILITY = 1e-30


def drop_inputs(
    encoded: Encoded | None, tokens: Array, has_trees: bool, random: Random
) -> tuple[Encoded | None, Array]:
    """Now and then, take away one of the inputs that an option can turn off."""
    draw = random.random()
    if draw < _WITHOUT_TREES or not has_trees:
        return encoded, without_trees(tokens)
    if draw < _WITHOUT_TREES + _WITHOUT_RULES:
        return encoded, without_rules(tokens)
    return None if draw > 1 - _WITHOUT_VECTORS else encoded, tokens


def marginal_loss(scores: Tensor, is_correct: Tensor) -> Tensor:
    """Return the negative log likelihood of choosing any correct antecedent."""
    probability = (scores.softmax(1) * is_correct).sum(1)
    return -probability.clamp(min=_MIN_PROBABILITY).log().sum()


def segment_loss(
    model: Model, encoded: Encoded | None, tokens: Array, gold: Spans, entities: Array
) -> Tensor | None:
    """Run the model on a segment, and compare it with the gold. Return None without candidates.

    `entities` is each gold mention's entity, from 1. The gold anchors are added to the candidates.
    """
    config, scale = model.config, model.mentions.scale
    unread = scale.mean.expand(len(tokens), -1, -1)
    word_vectors = scale(pool(encoded, tokens["characters"]) if encoded else unread)
    states, anchor_scores = model.mentions.read(word_vectors, tensor(word_tags(tokens, config)))
    logits = anchor_scores.numpy(force=True)
    has_slot = gold.slot < config.slots
    gold = Spans(*(column[has_slot] for column in gold))
    entity_at = np.zeros(logits.shape, np.int64)  # [words, slots]
    entity_at[gold.anchor, gold.slot] = entities[has_slot]
    is_gold = entity_at > 0
    anchor, slot = np.nonzero(candidates.select_anchors(logits, config) | is_gold)
    if not len(anchor):
        return None

    boundary_features = candidates.boundary_features(tokens, anchor, config)
    boundaries = model.mentions.boundaries(states, *map(tensor, (anchor, slot, *boundary_features)))
    spans = candidates.best_spans(anchor, slot, boundaries.numpy(force=True))
    mentions = candidates.mention_features(tokens, spans, logits, config)
    inputs = [tensor(column) for column in MentionInputs.of(spans, mentions)]
    vectors = model.mentions.embed(word_vectors, states, *inputs)
    channels = channels_of(word_vectors, *inputs[:3])
    coarse_scores, shortlist, scores = _link_scores(model, vectors, channels, mentions)

    entity = tensor(entity_at[anchor, slot])
    corefers = (entity[:, None] == entity) & (entity > 0)  # [mentions, mentions]
    is_antecedent = corefers.tril(-1)
    is_correct = _with_no_antecedent(is_antecedent.gather(1, shortlist))
    loss = marginal_loss(scores, is_correct)
    coarse_scores = pad(coarse_scores, (1, 0))
    status = corefers.sum(1).clamp(max=2) + is_antecedent.any(1)
    loss += _COARSE_WEIGHT * marginal_loss(coarse_scores, _with_no_antecedent(is_antecedent))
    loss += _STATUS_WEIGHT * cross_entropy(model.links.status(vectors), status, reduction="sum")
    loss += binary_cross_entropy_with_logits(
        anchor_scores, tensor(is_gold).float(), reduction="sum"
    )
    return loss + _BOUNDARY_WEIGHT * _boundary_loss(boundaries[entity > 0], gold)


def _link_scores(
    model: Model, vectors: Tensor, channels: Tensor, mentions: Array
) -> tuple[Tensor, Tensor, Tensor]:
    """Return the coarse scores, [m, m], the shortlist, [m, k], and its fine scores, [m, 1 + k]."""
    config, links = model.config, model.links
    vectors, similarities = links.dropout(vectors), similarities_of(channels, 0)
    features = tensor(pair_features.coarse_features(mentions, len(mentions), config))
    log_probability = tensor(mentions["log_probability"]).float()
    priors, coarse_scores = links.coarse(vectors, similarities, log_probability, features)
    best = pair_features.best_antecedents(coarse_scores.numpy(force=True), config)
    values = pair_features.pair_features(mentions, mentions[best])
    shortlist, columns = tensor(best), _drop_groups(tensor(pair_features.one_hot(values)))
    similarities = similarities.take_along_dim(shortlist[:, None], 2).mT
    pairs = Pairs(tensor(np.arange(len(mentions))), shortlist, similarities, columns)
    scores = links.fine(
        vectors, priors.gather(1, shortlist), pairs, torch.ones_like(columns[0, :1])
    )
    return coarse_scores, shortlist, scores[:, 0]


def _drop_groups(columns: Tensor) -> Tensor:
    draws = torch.rand(len(columns), len(pair_features.GROUPS), device=columns.device)
    is_shown = (draws > _GROUP_DROPOUT) & (torch.rand_like(draws[:, :1]) > _ALL_GROUPS_DROPOUT)
    return columns * is_shown[:, None, pair_features.COLUMN_GROUPS]


def _with_no_antecedent(is_correct: Tensor) -> Tensor:
    """Add a first column for having no antecedent, which is correct if nothing else is."""
    return torch.cat([~is_correct.any(1, keepdim=True), is_correct], 1)


def _boundary_loss(scores: Tensor, gold: Spans) -> Tensor:
    reaches = tensor(np.column_stack([gold.anchor - gold.start, gold.end - 1 - gold.anchor]))
    limit = scores.shape[2]
    chosen = scores.log_softmax(2).gather(2, reaches.clamp(max=limit - 1)[..., None])[..., 0]
    # Skip a boundary that is out of reach, or outside the anchor's sentence.
    return -chosen[(reaches < limit) & (chosen > IMPOSSIBLE / 2)].sum()
