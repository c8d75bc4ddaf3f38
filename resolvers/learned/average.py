"""One or more models whose scores are averaged, each over its own encoder. This needs no torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..neural.features import Array
from ..neural.vectors import Encoded
from .candidates import BoundaryFeatures, Spans
from .networks import Networks


@dataclass(frozen=True)
class Average:
    """Has the methods of `Networks`. Scores are averaged at each step, as in an `Ensemble`.

    The arrays of a state are those of the first model, and then those of the next.
    """

    models: Sequence[Networks]
    shares: Sequence[float] = (1,)

    def _each(self, state: Sequence[Array]) -> Iterator[tuple[Networks, Sequence[Array]]]:
        size = len(state) // len(self.models)
        for at, model in enumerate(self.models):
            yield model, state[at * size : (at + 1) * size]

    def _mean(self, scores: Sequence[Array]) -> Array:
        first, *others = (share * each for share, each in zip(self.shares, scores, strict=True))
        return sum(others, start=first)

    def _joined(self, found: Sequence[tuple[Sequence[Array], Array]]) -> tuple[list[Array], Array]:
        states, scores = zip(*found, strict=True)
        return [array for state in states for array in state], self._mean(scores)

    def score_anchors(self, encoded: Sequence[Encoded], tokens: Array) -> tuple[list[Array], Array]:
        """`encoded` has each model's encoder's output, or is empty to run without them."""
        models = enumerate(self.models)
        found = [m.score_anchors(encoded[at] if encoded else None, tokens) for at, m in models]
        return self._joined(found)

    def score_boundaries(
        self, words: Sequence[Array], anchor: Array, slot: Array, features: BoundaryFeatures
    ) -> Array:
        each = self._each(words)
        return self._mean([m.score_boundaries(state, anchor, slot, features) for m, state in each])

    def embed_mentions(self, words: Sequence[Array], spans: Spans, mentions: Array) -> list[Array]:
        each = self._each(words)
        return [array for m, state in each for array in m.embed_mentions(state, spans, mentions)]

    def score_types(self, embeddings: Sequence[Array]) -> Array:
        """The types are the first model's. The others may have none, or other ones."""
        model, state = next(self._each(embeddings))
        return model.score_types(state)

    def score_coarse(
        self, embeddings: Sequence[Array], mentions: Array, features: Array
    ) -> tuple[list[Array], Array]:
        each = self._each(embeddings)
        return self._joined([m.score_coarse(state, mentions, features) for m, state in each])

    def score_fine(self, pairs: Sequence[Array], *inputs: Array) -> Array:
        return self._mean([m.score_fine(state, *inputs) for m, state in self._each(pairs)])
