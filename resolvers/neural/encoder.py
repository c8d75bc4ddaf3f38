"""Vectors for the subword pieces of a text, from a transformer."""

import hashlib
import os
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from threading import Lock

import torch
from torch import Tensor

from ..progress import tracked
from . import pretrained
from .memory import release_memory
from .model_card import Tuning
from .pretrained import EncoderSpec, Transformer
from .vectors import Encoded, VectorFile, empty_vectors, read_vectors, write_vectors
from .windows import Window, run_windows, split_text

STORE_VARIABLE = "HARNESS_VECTORS"
STORE_VERSION = 1
_PIECES_PER_BATCH = 512
_PIECES_CACHED = 50_000
# After this many pieces at once, the transformer is unloaded to make room for the later steps.
# Loading it again takes a small share of the time that it then ran for.
_PIECES_BEFORE_UNLOADING = 50_000


class Encoder:
    """Keeps the latest texts' vectors, so that the parser and the resolver share one pass.

    Attributes:
        tuning: How it is fine-tuned, or None if it is as it was pretrained.
        weights: The weights that fine-tuning adds or replaces.
    """

    _may_unload = True

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self.tuning: Tuning | None = None
        self.weights: Mapping[str, Tensor] = {}
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._lock = Lock()

    @cached_property
    def _transformer(self) -> Transformer:
        return self._load()

    def _load(self) -> Transformer:
        return pretrained.load(self.spec)

    @property
    def _identity(self) -> tuple[object, ...]:
        """Everything besides the text that the vectors depend on."""
        return tuple(self.spec)

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """Encode texts that have a line for each paragraph or turn.

        Vectors are saved in, and read from, the folder that HARNESS_VECTORS names, or else `store`.
        """
        store = Path(os.environ[STORE_VARIABLE]) if os.environ.get(STORE_VARIABLE) else store
        return self._encode(texts, store)

    def _encode(self, texts: Sequence[str], store: Path | None) -> list[Encoded]:
        with self._lock:
            found = {text: self._recent.get(text) or self._read(text, store) for text in texts}
            missing = [text for text in found if not found[text]]
            computed = dict(zip(missing, self._compute(missing), strict=True))
            encoded = {text: known or computed[text] for text, known in found.items()}
            for text in encoded:
                if store and (text in computed or not self._path(text, store).exists()):
                    store.mkdir(parents=True, exist_ok=True)
                    write_vectors(self._path(text, store), encoded[text])
            self._cache(encoded)
        return [encoded[text] for text in texts]

    def _path(self, text: str, store: Path) -> Path:
        key = repr((STORE_VERSION, self._identity, text)).encode(errors="surrogatepass")
        return store / f"{hashlib.sha256(key).hexdigest()}.safetensors"

    def _read(self, text: str, store: Path | None) -> Encoded | None:
        return read_vectors(self._path(text, store)) if store else None

    def _cache(self, encoded: dict[str, Encoded]) -> None:
        for text, vectors in encoded.items():
            self._recent[text] = vectors
            self._recent.move_to_end(text)
        held = sum(len(cached.starts) for cached in self._recent.values())
        while held > _PIECES_CACHED and len(self._recent) > len(encoded):
            held -= len(self._recent.popitem(last=False)[1].starts)

    @torch.no_grad()
    def _compute(self, texts: Sequence[str]) -> list[Encoded]:
        encoded: list[Encoded] = []
        # Each window, with the vectors of its text.
        work: list[tuple[Window, Tensor | VectorFile]] = []
        for text in texts:
            windows, starts, ends = split_text(text, self._transformer)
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
            found = run_windows(
                [window for window, _ in batch], self._transformer, self.spec.layers
            )
            for (window, vectors), rows in zip(batch, found, strict=True):
                vectors[window.in_text] = rows.half()
        pieces = sum(len(text.starts) for text in encoded)
        if self._may_unload and pieces > _PIECES_BEFORE_UNLOADING:
            del self._transformer
            release_memory(pieces)
        return encoded


@cache
def encoder_for(spec: EncoderSpec) -> Encoder:
    return Encoder(spec)
