"""Training documents as arrays on disk, so that each is prepared once and memory stays flat."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from scorer.fingerprint import text_hash

from .. import Example, Examples
from ..neural.encoder import Encoder
from ..neural.features import Array, hash_of
from ..neural.passages import passages_of
from ..neural.training import with_progress
from ..neural.vectors import Encoded
from .candidates import mention_table, segments
from .config import ModelConfig, Scheme
from .options import Options
from .token_features import token_features


class PreparedDocument(NamedTuple):
    encoded: Encoded | None
    tokens: Array
    # A `mention_table` whose last column is each mention's entity, from 1.
    gold: Array


class Dataset:
    """The prepared documents of some corpora, in a folder.

    With the option `other_schemes`, later corpora are extra training data, and their words are
    marked as such. The model predicts in the first corpus's scheme.

    Attributes:
        segments: Each segment's document number, start and end.
        hashes: The hash of each document's text.
    """

    def __init__(
        self, examples: Examples, encoder: Encoder, options: Options, config: ModelConfig, to: Path
    ) -> None:
        self._encoder, self._options, self._folder = encoder, options, to
        to.mkdir(exist_ok=True)
        self.segments: list[tuple[int, int, int]] = []
        self.hashes: list[str] = []
        # Whether each document in the model's scheme has heads, singletons and trees.
        self._traits: list[tuple[bool, bool, bool]] = []
        corpora = [at for at, card in enumerate(examples.corpora) for _ in range(card["documents"])]
        for number, example in enumerate(with_progress(examples, f"encoding {to.name}")):
            tokens = self._prepare(number, example, corpora[number] * options.other_schemes)
            self.segments += [(number, *segment) for segment in segments(tokens, config)]
            self.hashes.append(text_hash(example.document))

    def scheme(self) -> Scheme:
        """A model has heads or singletons if most documents do, and trees if any does."""
        heads, singletons, trees = np.mean(self._traits, axis=0).tolist()
        return Scheme(heads > 0.5, singletons > 0.5, trees > 0)

    def _prepare(self, number: int, example: Example, scheme: int) -> Array:
        (document, _, entities), options = example, self._options
        passages = passages_of(document)
        tokens = token_features(document, passages, options.trees, options.rules)
        mentions = [mention for entity in entities for mention in entity]
        # Without declared heads or a tree, every mention's first word stands in for its head.
        has_heads = document.has_tree or any(m.head != m.nodes[0] for m in mentions)
        gold = mention_table(mentions, has_heads)
        sizes = [len(entity) for entity in entities]
        gold[:, -1] = np.repeat(np.arange(1, len(sizes) + 1), sizes)[gold[:, -1]]
        if scheme:
            tokens["scheme_tag"] = hash_of(f"scheme {scheme}")
        else:
            self._traits.append((has_heads, 1 in sizes, options.trees and document.has_tree))
        text = np.frombuffer(passages.text.encode(errors="surrogatepass"), np.uint8)
        np.savez(self._folder / f"{number}.npz", text=text, tokens=tokens, gold=gold)
        self._encode(passages.text)
        return tokens

    def _encode(self, text: str) -> Encoded | None:
        store = self._folder.parent / "vectors"
        return self._encoder.encode([text], store)[0] if self._options.vectors else None

    def __getitem__(self, number: int) -> PreparedDocument:
        with np.load(self._folder / f"{number}.npz") as arrays:
            encoded = self._encode(arrays["text"].tobytes().decode(errors="surrogatepass"))
            return PreparedDocument(encoded, arrays["tokens"], arrays["gold"])
