"""Running the networks over a document, one segment at a time. This module needs no torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .. import Mention
from ..neural.features import IMPOSSIBLE, Array, equal_parts
from ..neural.memory import trim_heap
from ..progress import tracked
from . import candidates, pair_features
from .candidates import BoundaryFeatures, Spans
from .config import ModelConfig, Scheme
from .memory import Memory
from .pair_features import COLUMN_GROUPS, GROUPS
from .scored import ScoredMention

# [ablations, GROUPS]: which pair features are shown. All, then all but each group, then none.
_ABLATIONS = np.vstack([np.ones(len(GROUPS)), 1 - np.eye(len(GROUPS)), np.zeros(len(GROUPS))])
# Each is compared with up to 3,000 candidates, which takes 0.4 MB.
_MENTIONS_PER_BATCH = 200


class Networks(Protocol):
    """The trained networks, in the order in which they run on a segment.

    Scores go in and out as NumPy arrays. What is typed `Any` is only handed back to the same
    object, so it can be tensors, an ONNX session's outputs, or a list with one for each seed.
    """

    def score_anchors(self, encoded: Any, tokens: Array) -> tuple[Any, Array]:
        """Return the words' states, and [words, slots] logits of anchoring a mention.

        `encoded` is the encoder's output for the document, or None to run without it.
        """

    def score_boundaries(
        self, words: Any, anchor: Array, slot: Array, features: BoundaryFeatures
    ) -> Array:
        """[mentions, 2, reach]: score each number of words before the anchor, and after it."""

    def embed_mentions(self, words: Any, spans: Spans, mentions: Array) -> Array:
        """[mentions, any width]: all that the later steps need of the words' states."""

    def score_types(self, embeddings: Array) -> Array:
        """[mentions, types]: the probability of each of the scheme's entity types."""

    def score_coarse(
        self, embeddings: Array, mentions: Array, features: Array
    ) -> tuple[Any, Array]:
        """Score the last m of n candidates against all n, given their `coarse_features`.

        Return the pairs' states, and [m, n] scores, about IMPOSSIBLE unless the other is earlier.
        """

    def score_fine(self, pairs: Any, shortlist: Array, columns: Array, masks: Array) -> Array:
        """[m, masks, 1 + k]: score having no antecedent, and each of `shortlist`, [m, k].

        `columns` is the one-hot pair features. Each of `masks`, [masks, COLUMNS], multiplies them.
        """


@dataclass(frozen=True)
class MentionScorer:
    """Finds a document's candidate mentions, and the probabilities of their antecedents."""

    networks: Networks
    config: ModelConfig
    scheme: Scheme
    gives_reasons: bool = True

    def run(self, encoded: Any, tokens: Array, given: Sequence[Mention]) -> list[ScoredMention]:
        """Return the document's candidate mentions, each with its antecedents' probabilities.

        Args:
            encoded: The encoder's output for the document, or None to run without it.
            tokens: The document's token features.
            given: The mentions to link. If there are none, the networks find them.
        """
        memory = Memory(self.config)
        # For the candidates that can still be antecedents: indices, features and embeddings.
        known: list[Array] = []
        for mentions, features, embeddings in self._candidates(encoded, tokens, given):
            new = [len(memory.mentions) + np.arange(len(mentions)), features, embeddings]
            known = list(map(np.concatenate, zip(known, new, strict=True))) if known else new
            earlier = len(known[0]) - len(mentions)
            for start, end in equal_parts(len(mentions), _MENTIONS_PER_BATCH):
                so_far = (array[: earlier + end] for array in known)
                for scored in self._score(mentions[start:end], *so_far):
                    memory.add(scored)
            is_kept = memory.worth_keeping(known[0].tolist())
            known = [array[is_kept] for array in known]
            trim_heap(len(tokens))
        return memory.mentions

    def _candidates(
        self, encoded: Any, tokens: Array, given: Sequence[Mention]
    ) -> Iterator[tuple[list[Mention], Array, Array]]:
        """Yield each segment's candidates, with their features and embeddings."""
        table = candidates.mention_table(given, self.scheme.has_heads)
        for start, end in tracked(candidates.segments(tokens, self.config), "resolving"):
            segment = tokens[start:end]
            words, logits = self.networks.score_anchors(encoded, segment)
            if given:
                spans, indices = candidates.spans_in_segment(table, start, end)
                mentions = [given[index] for index in indices]
            else:
                spans = self._find_spans(words, logits, segment)
                rows = start + np.column_stack([spans.start, spans.end, spans.anchor])
                mentions = [Mention.span(*row) for row in rows.tolist()]
            if mentions:
                known_logits = None if given else logits
                features = candidates.mention_features(segment, spans, known_logits, self.config)
                yield mentions, features, self.networks.embed_mentions(words, spans, features)

    def _find_spans(self, words: Any, logits: Array, tokens: Array) -> Spans:
        anchor, slot = candidates.select_anchors(logits, self.config).nonzero()
        features = candidates.boundary_features(tokens, anchor, self.config)
        scores = self.networks.score_boundaries(words, anchor, slot, features)
        spans = candidates.best_spans(anchor, slot, scores)
        return candidates.without_crossings(spans, logits[anchor, slot], tokens["sentence"])

    def _score(
        self, mentions: Sequence[Mention], indices: Array, features: Array, embeddings: Array
    ) -> Iterator[ScoredMention]:
        """Score the antecedents of `mentions`, which are the last of the arrays' candidates."""
        new = features[-len(mentions) :]
        coarse = pair_features.coarse_features(features, len(new), self.config)
        pairs, coarse_scores = self.networks.score_coarse(embeddings, features, coarse)
        shortlist = pair_features.best_antecedents(coarse_scores, self.config)
        values = pair_features.pair_features(new, features[shortlist])
        masks = (_ABLATIONS if self.gives_reasons else _ABLATIONS[:1])[:, COLUMN_GROUPS]
        scores = self.networks.score_fine(pairs, shortlist, pair_features.one_hot(values), masks)
        is_likely = np.exp(new["log_probability"]) > 0.5
        # As objects, the mentions' lists of antecedents share their numbers.
        antecedents = indices.astype(object)[shortlist]
        columns = is_likely, new["is_name"] > 0, new["stated_gender"], antecedents
        probabilities = _softmax(scores, self.scheme.temperature)
        arrays = probabilities, values, self.networks.score_types(embeddings[-len(new) :])
        return map(ScoredMention, mentions, *(c.tolist() for c in columns), *arrays)


def _softmax(scores: Array, temperature: float) -> Array:
    """Return probabilities over the last axis, exactly 0 for impossible antecedents."""
    logits = np.where(scores < IMPOSSIBLE / 2, -np.inf, scores.astype(np.float64)) / temperature
    weights: Array = np.exp(logits - logits.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights
