"""A pretrained encoder that runs in torch, and whose vectors can be stored."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from torch import Tensor

from scorer.spacing import Span

from . import pretrained
from .debiasing import neutral_nouns_in
from .encoder import Encoder, EncoderSpec
from .model_card import Tuning
from .pretrained import TorchTransformer
from .vector_store import read_vectors, write_vectors
from .vectors import Encoded
from .windows import Transformer

STORE_VARIABLE = "HARNESS_VECTORS"
STORE_VERSION = 1


class TorchEncoder(Encoder):
    """An encoder as it was pretrained. Its subclasses are fine-tuned.

    Attributes:
        tuning: How it is fine-tuned, or None if it is as it was pretrained.
        weights: The weights that fine-tuning adds or replaces.
    """

    def __init__(self, spec: EncoderSpec) -> None:
        super().__init__(spec)
        self.tuning: Tuning | None = None
        self.weights: Mapping[str, Tensor] = {}

    def _load(self) -> Transformer:
        return self.load_whole()

    def _neutral_nouns(self, text: str) -> Iterable[Span]:
        return neutral_nouns_in(text, self.spec) if self.spec.debiased else ()

    def load_whole(self) -> TorchTransformer:
        """Load a new copy of the transformer, with all its layers."""
        return pretrained.load(self.spec)

    @property
    def identity(self) -> tuple[object, ...]:
        """Everything besides the text that the vectors depend on."""
        # Stores from 0.1.0 have no `debiased` in their keys.
        return tuple(self.spec) if self.spec.debiased else self.spec[:-1]

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """Vectors are kept in the folder that HARNESS_VECTORS names, or else in `store`."""
        store = Path(os.environ[STORE_VARIABLE]) if os.environ.get(STORE_VARIABLE) else store
        if not store:
            return super().encode(texts)
        paths = {text: self._path(text, store) for text in texts}
        stored = {text: read_vectors(path) for text, path in paths.items()}
        missing = [text for text in stored if not stored[text]]
        computed = dict(zip(missing, super().encode(missing), strict=True))
        for text, encoded in computed.items():
            store.mkdir(parents=True, exist_ok=True)
            write_vectors(paths[text], encoded)
        return [stored[text] or computed[text] for text in texts]

    def _path(self, text: str, store: Path) -> Path:
        key = repr((STORE_VERSION, self.identity, text)).encode(errors="surrogatepass")
        return store / f"{hashlib.sha256(key).hexdigest()}.safetensors"


@cache
def encoder_for(spec: EncoderSpec) -> TorchEncoder:
    return TorchEncoder(spec)
