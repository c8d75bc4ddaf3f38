"""Running the networks over a document, one segment at a time. This module needs no torch."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .. import Mention
from ..neural.features import IMPOSSIBLE, Array, equal_parts
from ..neural.memory import release_memory, trim_heap
from ..neural.vectors import Encoded
from ..progress import tracked
from . import candidates, pair_features
from .average import Average
from .candidates import Spans
from .config import ModelConfig, Scheme
from .memory import Memory
from .pair_features import COLUMN_GROUPS, GROUPS
from .scored import UNLINKABLE, ScoredMention

# [ablations, GROUPS]: which pair features are shown. All, then all but each group, then none.
_ABLATIONS = np.vstack([np.ones(len(GROUPS)), 1 - np.eye(len(GROUPS)), np.zeros(len(GROUPS))])
# Each is compared with up to 3,000 candidates, which takes 0.4 MB.
_MENTIONS_PER_BATCH = 200


@dataclass(frozen=True)
class MentionScorer:
    """Finds a document's candidate mentions, and the probabilities of their antecedents."""

    networks: Average
    config: ModelConfig
    scheme: Scheme
    gives_reasons: bool = True

    def run(
        self, encoded: Sequence[Encoded], tokens: Array, given: Sequence[Mention]
    ) -> list[ScoredMention]:
        """Return the document's candidate mentions, each with its antecedents' probabilities.

        Args:
            encoded: Each encoder's output for the document, or none to run without them.
            tokens: The document's token features.
            given: The mentions to link. If there are none, the networks find them.
        """
        words, memory = len(tokens), Memory(self.config)
        release_memory(words)
        # As copies, a book's features are freed one segment at a time, while its scores grow.
        segments = deque(tokens[a:b].copy() for a, b in candidates.segments(tokens, self.config))
        del tokens
        # For the candidates that can still be antecedents: indices, features and embeddings.
        known: list[Array] = []
        for mentions, arrays in self._candidates(encoded, segments, given):
            trim_heap(words)
            arrays.insert(0, len(memory.mentions) + np.arange(len(mentions)))
            # One array at a time, here and below, so that no more than one is held twice.
            for at in range(len(known)):
                arrays[at] = np.concatenate([known.pop(0), arrays[at]])
            known = arrays
            earlier = len(known[0]) - len(mentions)
            for start, end in equal_parts(len(mentions), _MENTIONS_PER_BATCH):
                so_far = (array[: earlier + end] for array in known)
                for scored in self._score(mentions[start:end], *so_far):
                    memory.add(scored)
            is_kept = memory.worth_keeping(known[0].tolist())
            for at in range(len(known)):
                known[at] = known[at][is_kept]
            trim_heap(words)
        return memory.mentions

    def _candidates(
        self, encoded: Sequence[Encoded], segments: deque[Array], given: Sequence[Mention]
    ) -> Iterator[tuple[list[Mention], list[Array]]]:
        """Yield each segment's candidates, with their features and embeddings."""
        table = candidates.mention_table(given, self.scheme.has_heads)
        end = 0
        for _ in tracked(range(len(segments)), "resolving"):
            segment = segments.popleft()
            start, end = end, end + len(segment)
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
                arrays = [features, *self.networks.embed_mentions(words, spans, features)]
                del words
                yield mentions, arrays

    def _find_spans(self, words: Sequence[Array], logits: Array, tokens: Array) -> Spans:
        anchor, slot = candidates.select_anchors(logits, self.config).nonzero()
        if not len(anchor):
            return Spans(anchor, slot, anchor, anchor)
        features = candidates.boundary_features(tokens, anchor, self.config)
        scores = self.networks.score_boundaries(words, anchor, slot, features)
        spans = candidates.best_spans(anchor, slot, scores)
        return candidates.without_crossings(spans, logits[anchor, slot], tokens["sentence"])

    def _score(
        self, mentions: Sequence[Mention], indices: Array, features: Array, *embeddings: Array
    ) -> Iterator[ScoredMention]:
        """Score the antecedents of `mentions`, which are the last of the arrays' candidates."""
        new = features[-len(mentions) :]
        coarse = pair_features.coarse_features(features, len(new), self.config)
        pairs, coarse_scores = self.networks.score_coarse(embeddings, features, coarse)
        shortlist = pair_features.best_antecedents(coarse_scores, self.config)
        values = pair_features.pair_features(new, features[shortlist])
        probabilities = self._probabilities(pairs, shortlist, pair_features.one_hot(values))
        is_likely = np.exp(new["log_probability"]) > 0.5
        # As objects, the mentions' lists of antecedents share their numbers.
        antecedents = indices.astype(object)[shortlist]
        columns = is_likely, new["is_name"] > 0, new["stated_gender"], antecedents
        types = np.zeros((len(new), 0), np.float32)
        if self.scheme.types:
            types = self.networks.score_types([rows[-len(new) :] for rows in embeddings])
        arrays = probabilities, values, types
        return map(ScoredMention, mentions, *(c.tolist() for c in columns), *arrays)

    def _probabilities(
        self, pairs: Sequence[Array], shortlist: Array, columns: Array
    ) -> list[Array]:
        """Return each mention's [ablations, 1 + k], as in `ScoredMention`."""

        def scored(rows: Array, ablations: Array) -> Array:
            masks = ablations[:, COLUMN_GROUPS]
            scores = self.networks.score_fine(pairs, rows, shortlist, columns, masks)
            return _softmax(scores, self.scheme.temperature)

        full = scored(np.arange(len(shortlist)), _ABLATIONS[:1])
        if not self.gives_reasons:
            return list(full)
        probabilities = list(np.broadcast_to(full, (len(full), len(_ABLATIONS), full.shape[2])))
        # Most candidates cannot be linked, and so need no reasons.
        if len(may_link := np.flatnonzero(full[:, 0, 0] < UNLINKABLE)):
            tables = np.hstack([full[may_link], scored(may_link, _ABLATIONS[1:])])
            for row, table in zip(may_link, tables, strict=True):
                probabilities[row] = table
        return probabilities


def _softmax(scores: Array, temperature: float) -> Array:
    """Return probabilities over the last axis, exactly 0 for impossible antecedents."""
    logits = np.where(scores < IMPOSSIBLE / 2, -np.inf, scores.astype(np.float64)) / temperature
    weights: Array = np.exp(logits - logits.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights
