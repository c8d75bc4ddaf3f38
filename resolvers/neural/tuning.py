"""Fine-tuning an encoder: all of it, or adapters on its top layers."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor

from scorer import InputError

from . import adapters, debiasing, pretrained
from .devices import mixed_precision
from .encoder import Encoder, EncoderSpec
from .features import Array
from .model_card import Tuning
from .options import TrainingOptions
from .pretrained import UNUSED_WEIGHTS, TorchTransformer
from .top_layers import TopLayers, top_layers_of
from .torch_encoder import TorchEncoder, encoder_for
from .vectors import Encoded
from .windows import SplitText, Window

# The usual peak learning rates for a model of BERT's size.
_RATES = {"adapters": 3e-4, "whole": 2e-5}


def encoder_to_train(
    spec: EncoderSpec, options: TrainingOptions, seed: int, store: Path | None = None
) -> TorchEncoder:
    """Return the shared frozen encoder, or a new one to fine-tune.

    With adapters, the frozen layers' vectors are kept in `store`.
    """
    spec = spec._replace(debiased=options.debias and debiasing.path_of(spec).exists())
    if options.tune == "off":
        return encoder_for(spec)
    torch.manual_seed(seed)
    top = spec.layers[-1]
    tuning = Tuning(
        options.tune, top if options.tune == "whole" else min(options.tuned_layers, top)
    )
    if options.tune == "adapters":
        # The adapted layers read the one below them.
        spec = spec._replace(layers=tuple(sorted({*spec.layers, top - tuning.layers})))
    return TrainableEncoder(spec, tuning, options.encoder_rate or _RATES[options.tune], store=store)


class _FineTuned(TorchEncoder):
    """With adapters, it runs only the top layers, and gets the others from the frozen encoder."""

    tuning: Tuning

    def __init__(self, spec: EncoderSpec, tuning: Tuning, store: Path | None = None) -> None:
        super().__init__(spec)
        self.tuning, self._store = tuning, store

    def _pretrained(self) -> TorchTransformer:
        transformer = pretrained.load(self.spec)
        longest = transformer.vocabulary.max_length
        window = min(longest, self.tuning.window or longest)
        return transformer._replace(vocabulary=transformer.vocabulary._replace(max_length=window))

    def _load(self) -> TorchTransformer | TopLayers:
        whole = self.load_whole()
        return whole if self.tuning.method == "whole" else top_layers_of(whole, self.tuning.layers)

    def _split(self, texts: Sequence[str]) -> list[SplitText]:
        if self.tuning.method == "whole":
            return super()._split(texts)
        # This comes first, so that a book's frozen encoder is unloaded before this one is loaded.
        frozen = encoder_for(self.spec).encode(texts, self._store) if texts else []
        return [
            split._replace(windows=[w._replace(frozen=vectors) for w in split.windows])
            for split, (vectors, _, _) in zip(super()._split(texts), frozen, strict=True)
        ]


class TunedEncoder(_FineTuned):
    """A pretrained encoder with the weights that a model folder holds for it."""

    def __init__(self, spec: EncoderSpec, tuning: Tuning, weights: Mapping[str, Tensor]) -> None:
        super().__init__(spec, tuning)
        self.weights = weights
        self._digest = hashlib.sha256(save(dict(weights))).hexdigest()

    @property
    def identity(self) -> tuple[object, ...]:
        return *super().identity, self.tuning, self._digest

    def load_whole(self) -> TorchTransformer:
        transformer = self._pretrained()
        model, weights = transformer.model, self.weights
        has_adapters = self.tuning.method == "adapters"
        expected = (
            adapters.shapes(model, self.tuning)
            if has_adapters
            else _shapes(_tunable_weights(model, self.tuning))
        )
        if _shapes(weights) != expected:
            raise InputError(
                f"the fine-tuned weights do not fit the encoder {self.spec.name}. Use the version "
                "of transformers that the model was trained with, or train it again."
            )
        model.requires_grad_(False)
        if has_adapters:
            adapters.merge(model, self.tuning, weights)
        else:
            model.load_state_dict(weights, strict=False)
        return transformer


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: weight.shape for name, weight in weights.items()}


class TrainableEncoder(_FineTuned):
    """An encoder in training. Its vectors keep changing, so they are never stored."""

    _may_unload = False
    transformer: TorchTransformer | TopLayers

    def __init__(
        self,
        spec: EncoderSpec,
        tuning: Tuning,
        learning_rate: float,
        has_dropout: bool = True,
        store: Path | None = None,
    ) -> None:
        super().__init__(spec, tuning, store)
        self.learning_rate, self._has_dropout = learning_rate, has_dropout
        self.transformer = self._load()

    def load_whole(self) -> TorchTransformer:
        transformer = self._pretrained()
        self.weights = _tunable_weights(transformer.model, self.tuning)
        return transformer

    def train(self, mode: bool) -> None:
        """Turn dropout on or off. Call this whenever the weights have changed."""
        self.transformer.model.train(mode and self._has_dropout)
        self._recent.clear()

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """With gradients on, a window is run only when its vectors are asked for."""
        if not torch.is_grad_enabled():
            return Encoder.encode(self, texts)
        return [
            Encoded(_LiveVectors(windows, self.transformer), starts, ends)
            for windows, starts, ends in self._split(texts)
        ]


class _LiveVectors:
    def __init__(
        self, windows: Sequence[Window], transformer: TorchTransformer | TopLayers
    ) -> None:
        self._windows, self._transformer = windows, transformer
        self._firsts = np.array([window.in_text.start for window in windows])

    def __getitem__(self, pieces: Array) -> Tensor:
        window_of_piece = np.searchsorted(self._firsts, pieces, side="right") - 1
        needed, places = np.unique(window_of_piece, return_inverse=True)
        with mixed_precision():
            found = self._transformer.tensors([self._windows[number] for number in needed])
        sizes = np.array([len(vectors) for vectors in found])
        rows = (sizes.cumsum() - sizes)[places] + pieces - self._firsts[window_of_piece]
        return torch.cat(found).index_select(0, torch.from_numpy(rows))


def _tunable_weights(model: Any, tuning: Tuning) -> dict[str, Tensor]:
    """Make a frozen model trainable in place, and return the weights that are now trainable."""
    if tuning.method == "whole":
        model.requires_grad_(True)
        model.get_input_embeddings().requires_grad_(tuning.embeddings)
    else:
        adapters.add(model, tuning)
    return {
        name: weight
        for name, weight in model.named_parameters()
        if weight.requires_grad and not name.startswith(UNUSED_WEIGHTS)
    }
