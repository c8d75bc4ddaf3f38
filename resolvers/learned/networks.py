"""The trained networks, in the order in which they run on a segment. This needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..neural.encoder import EncoderSpec
from ..neural.features import Array
from ..neural.steps import Steps
from ..neural.vectors import Encoded
from .candidates import BoundaryFeatures, MentionInputs, Spans
from .config import ModelConfig
from .token_features import word_tags


@dataclass(frozen=True)
class Networks:
    """Gives each of `Ensemble`'s steps its inputs.

    The states of words and of pairs, and the mentions' embeddings, are several arrays each.
    """

    steps: Steps
    config: ModelConfig
    encoder: EncoderSpec

    def score_anchors(
        self, encoded: Encoded | None, tokens: Array
    ) -> tuple[Sequence[Array], Array]:
        """Return the words' states, and [words, slots] logits of anchoring a mention.

        `encoded` is the encoder's output for the document, or None to run without it.
        """
        shape = len(tokens), len(self.encoder.layers), self.encoder.width
        vectors = encoded.pool(tokens["characters"]) if encoded else np.zeros(shape, np.float32)
        weight = np.array([bool(encoded)], np.float32)
        *words, logits = self.steps(
            "score_anchors", vectors, weight, word_tags(tokens, self.config)
        )
        return words, logits

    def score_boundaries(
        self, words: Sequence[Array], anchor: Array, slot: Array, features: BoundaryFeatures
    ) -> Array:
        """[mentions, 2, reach]: score each number of words before the anchor, and after it."""
        _, states = words
        return self.steps("score_boundaries", states, anchor, slot, *features)[0]

    def embed_mentions(
        self, words: Sequence[Array], spans: Spans, mentions: Array
    ) -> Sequence[Array]:
        """Return all that the later steps need of the words. Each array has a row per mention."""
        return self.steps("embed_mentions", *words, *MentionInputs.of(spans, mentions))

    def score_types(self, embeddings: Sequence[Array]) -> Array:
        """[mentions, types]: the probability of each of the scheme's entity types."""
        return self.steps("score_types", *embeddings)[0]

    def score_coarse(
        self, embeddings: Sequence[Array], mentions: Array, features: Array
    ) -> tuple[Sequence[Array], Array]:
        """Score the last m of n candidates against all n, given their `coarse_features`.

        Return the pairs' states, and [m, n] scores, about IMPOSSIBLE unless the other is earlier.
        """
        log_probability = mentions["log_probability"].astype(np.float32)
        *pairs, scores = self.steps("score_coarse", *embeddings, log_probability, features)
        return [embeddings[0], *pairs], scores

    def score_fine(
        self, pairs: Sequence[Array], rows: Array, shortlist: Array, columns: Array, masks: Array
    ) -> Array:
        """[rows, masks, 1 + k]: score having no antecedent, and each of `shortlist`, [m, k].

        Only these `rows` of the m mentions are scored. `columns` is the one-hot pair features.
        Each of `masks`, [masks, COLUMNS], multiplies them.
        """
        vectors, *coarse = pairs
        similarities, priors = (array[rows[:, None], :, shortlist[rows]] for array in coarse)
        anaphors = len(vectors) - len(shortlist) + rows
        # The step projects every vector that it gets, so it gets only those of these pairs.
        needed, places = np.unique(
            np.column_stack([anaphors, shortlist[rows]]), return_inverse=True
        )
        places = places.reshape(len(rows), -1)
        inputs = priors, places[:, 0], places[:, 1:], similarities, columns[rows]
        return self.steps("score_fine", vectors[needed], masks.astype(np.float32), *inputs)[0]
