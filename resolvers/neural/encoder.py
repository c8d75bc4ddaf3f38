"""Vectors for the subword pieces of a text, from a transformer. This module needs no torch."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from threading import Lock
from typing import NamedTuple

from scorer.spacing import Span

from ..progress import tracked
from .features import Array
from .memory import release_memory
from .vectors import HALF, Encoded, VectorFile, empty_vectors
from .windows import SplitText, Transformer, Window, split_text

_PIECES_PER_BATCH = 512
# Enough for the batch that the parser has just read. The latest call is kept in any case.
_PIECES_CACHED = 10_000
# After this many pieces at once, the transformer is unloaded to make room for the later steps.
# Loading it again takes a small share of the time that it then ran for.
_PIECES_BEFORE_UNLOADING = 50_000


class EncoderSpec(NamedTuple):
    """Everything that the vectors depend on. A model folder records it."""

    name: str
    # A commit on the hub, or the hash of a folder's weights.
    revision: str
    layers: tuple[int, ...]
    width: int
    # Whether gender stereotypes are removed from nouns, as `debiasing` does.
    debiased: bool = False


class Encoder(ABC):
    """Keeps the latest texts' vectors, so that the parser and the resolver share one pass."""

    _may_unload = True

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._lock = Lock()

    @cached_property
    def transformer(self) -> Transformer:
        return self._load()

    @abstractmethod
    def _load(self) -> Transformer: ...

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        """Encode texts that have a line for each paragraph or turn."""
        with self._lock:
            found = {text: self._recent.get(text) for text in texts}
            missing = [text for text in found if not found[text]]
            computed = dict(zip(missing, self._compute(missing), strict=True))
            encoded = {text: known or computed[text] for text, known in found.items()}
            self._cache(encoded)
        return [encoded[text] for text in texts]

    def _cache(self, encoded: dict[str, Encoded]) -> None:
        for text, vectors in encoded.items():
            self._recent[text] = vectors
            self._recent.move_to_end(text)
        held = sum(len(cached.starts) for cached in self._recent.values())
        while held > _PIECES_CACHED and len(self._recent) > len(encoded):
            held -= len(self._recent.popitem(last=False)[1].starts)

    def _split(self, texts: Sequence[str]) -> list[SplitText]:
        return [split_text(t, self.transformer.vocabulary, self._neutral_nouns(t)) for t in texts]

    def _neutral_nouns(self, text: str) -> Iterable[Span]:
        """Return the characters of each noun to debias."""
        return ()

    def _compute(self, texts: Sequence[str]) -> list[Encoded]:
        encoded: list[Encoded] = []
        # Each window, with the vectors of its text.
        work: list[tuple[Window, Array | VectorFile]] = []
        for windows, starts, ends in self._split(texts):
            vectors = empty_vectors((len(starts), len(self.spec.layers), self.spec.width))
            encoded.append(Encoded(vectors, starts, ends))
            work += [(window, vectors) for window in windows]
        # Pad each window by its own length, so that results don't depend on the batch.
        work.sort(key=lambda pair: pair[0].padded)
        batches = []
        for length, group in groupby(work, lambda pair: pair[0].padded):
            alike, size = list(group), max(1, _PIECES_PER_BATCH // length)
            batches += [alike[at : at + size] for at in range(0, len(alike), size)]
        for batch in tracked(batches, "encoding"):
            found = self.transformer.run([window for window, _ in batch])
            for (window, vectors), rows in zip(batch, found, strict=True):
                vectors[window.in_text] = rows.astype(HALF, copy=False)
        pieces = sum(len(text.starts) for text in encoded)
        if self._may_unload and pieces > _PIECES_BEFORE_UNLOADING:
            del self.transformer
            release_memory(pieces)
        return encoded
