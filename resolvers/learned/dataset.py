"""Training documents as arrays on disk, so that each is prepared once and memory stays flat."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from torch import Tensor

from scorer.fingerprint import text_hash

from .. import Document, Example, Examples
from ..english.gender_swap import with_genders_swapped
from ..neural.features import Array, hash_of
from ..neural.layers import SAMPLE_WORDS, pool, sample_documents
from ..neural.passages import passages_of
from ..neural.torch_encoder import TorchEncoder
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


class Segment(NamedTuple):
    document: int
    start: int
    end: int


class Dataset:
    """The prepared documents of some corpora, in a folder.

    With the option `other_schemes`, later gold corpora are extra training data, and their words
    are marked as such. The model predicts in the first corpus's scheme.

    Attributes:
        segments: The segments of the gold documents.
        taught_segments: Those of the documents that a teacher labelled.
        hashes: The hash of each gold document's text.
        types: The entities' types, for each gold document in the model's scheme that has any.
    """

    def __init__(
        self,
        examples: Examples,
        encoder: TorchEncoder,
        options: Options,
        config: ModelConfig,
        to: Path,
    ) -> None:
        self._examples, self._encoder, self._options, self._folder = examples, encoder, options, to
        to.mkdir(exist_ok=True)
        self.segments: list[Segment] = []
        self.taught_segments: list[Segment] = []
        self.hashes: list[str] = []
        self.types: dict[int, Sequence[str | None]] = {}
        self._has_swapped_copy: set[int] = set()
        # Whether each gold document in the model's scheme has heads, singletons and trees.
        self._traits: list[tuple[bool, bool, bool]] = []
        corpora = [at for at, card in enumerate(examples.corpora) for _ in range(card["documents"])]
        for number, example in enumerate(with_progress(examples, f"encoding {to.name}")):
            if "teacher" in examples.corpora[corpora[number]]:
                # These come last, so the model's scheme is known by now.
                has_heads = _has_heads(example) and self.scheme().has_heads
                self.taught_segments += self._add(number, example, has_heads, 0, config)
                continue
            scheme = corpora[number] * options.other_schemes
            self.segments += self._add(number, example, _has_heads(example), scheme, config)
            self.hashes.append(text_hash(example.document))
            if not scheme:
                has_singletons = 1 in map(len, example.entities)
                has_trees = options.trees and example.document.has_tree
                self._traits.append((_has_heads(example), has_singletons, has_trees))
                if any(types := examples.entity_types(number)):
                    self.types[number] = types

    def scheme(self) -> Scheme:
        """A model has heads or singletons if most documents do, and trees if any does."""
        heads, singletons, trees = np.mean(self._traits, axis=0).tolist()
        return Scheme(heads > 0.5, singletons > 0.5, trees > 0)

    def type_names(self) -> tuple[str, ...]:
        return tuple(sorted({name for types in self.types.values() for name in types if name}))

    def _add(
        self, number: int, example: Example, has_heads: bool, scheme: int, config: ModelConfig
    ) -> list[Segment]:
        document, _, entities = example
        gold = mention_table([mention for entity in entities for mention in entity], has_heads)
        sizes = [len(entity) for entity in entities]
        gold[:, -1] = np.repeat(np.arange(1, len(sizes) + 1), sizes)[gold[:, -1]]
        tokens = self._save(str(number), document, gold, scheme)
        if self._options.swap:
            swapped = self.document(number, is_swapped=True)
            if list(swapped.forms) != list(document.forms):
                self._save(f"{number}-swapped", swapped, gold, scheme)
                self._has_swapped_copy.add(number)
        return [Segment(number, *span) for span in segments(tokens, config)]

    def _save(self, name: str, document: Document, gold: Array, scheme: int) -> Array:
        passages = passages_of(document)
        tokens = token_features(document, passages, self._options.trees, self._options.rules)
        if scheme:
            tokens["scheme_tag"] = hash_of(f"scheme {scheme}")
        text = np.frombuffer(passages.text.encode(errors="surrogatepass"), np.uint8)
        np.savez(self._folder / f"{name}.npz", text=text, tokens=tokens, gold=gold)
        self.encode(passages.text, self._encoder)
        return tokens

    def encode(self, text: str, encoder: TorchEncoder) -> Encoded | None:
        store = self._folder.parent / "vectors"
        return encoder.encode([text], store)[0] if self._options.vectors else None

    def draws_swap(self, number: int, random: Random) -> bool:
        """Say whether to read a document's copy with the genders swapped: half of the time."""
        return number in self._has_swapped_copy and bool(random.getrandbits(1))

    def document(self, number: int, is_swapped: bool = False) -> Document:
        document, _, entities = self._examples[number]
        return with_genders_swapped(document, entities, Random(number)) if is_swapped else document

    def arrays(self, number: int, is_swapped: bool = False) -> tuple[str, Array, Array]:
        """Return the text that the encoder reads, and the arrays of a `PreparedDocument`."""
        with np.load(self._folder / f"{number}{'-swapped' * is_swapped}.npz") as arrays:
            text = arrays["text"].tobytes().decode(errors="surrogatepass")
            return text, arrays["tokens"], arrays["gold"]

    def prepared(self, number: int, is_swapped: bool = False) -> PreparedDocument:
        text, tokens, gold = self.arrays(number, is_swapped)
        return PreparedDocument(self.encode(text, self._encoder), tokens, gold)

    def sample_vectors(self) -> Iterator[Tensor]:
        """Yield the vectors that `Standardize` is fitted on."""
        for number in sample_documents(len(self.hashes)):
            encoded, tokens, _ = self.prepared(number)
            if encoded:
                yield pool(encoded, tokens["characters"][:SAMPLE_WORDS])


def _has_heads(example: Example) -> bool:
    """Without declared heads or a tree, every mention's first word stands in for its head."""
    mentions = (mention for entity in example.entities for mention in entity)
    return example.document.has_tree or any(m.head != m.nodes[0] for m in mentions)
