"""Fine-tuning an encoder: all of it, or low-rank adapters on its top layers (Hu et al. 2022)."""

import hashlib
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from scorer import InputError

from . import INSTALL, pretrained
from .devices import mixed_precision
from .encoder import Encoder, EncoderSpec
from .features import Array
from .model_card import Tuning
from .options import TrainingOptions
from .pretrained import UNUSED_WEIGHTS, TorchTransformer
from .torch_encoder import TorchEncoder, encoder_for
from .vectors import Encoded
from .windows import Window, split_text

# The usual peak learning rates for a model of BERT's size.
_RATES = {"adapters": 3e-4, "whole": 2e-5}


def encoder_to_train(spec: EncoderSpec, options: TrainingOptions, seed: int) -> TorchEncoder:
    """Return the shared frozen encoder, or a new one to fine-tune."""
    if options.tune == "off":
        return encoder_for(spec)
    torch.manual_seed(seed)
    layers = spec.layers[-1] if options.tune == "whole" else options.tuned_layers
    tuning = Tuning(options.tune, min(layers, spec.layers[-1]))
    return TrainableEncoder(spec, tuning, options.encoder_rate or _RATES[options.tune])


def _load_to_tune(spec: EncoderSpec, tuning: Tuning) -> TorchTransformer:
    transformer = pretrained.load(spec)
    longest = transformer.vocabulary.max_length
    vocabulary = transformer.vocabulary._replace(max_length=min(longest, tuning.window or longest))
    return transformer._replace(vocabulary=vocabulary)


class TunedEncoder(TorchEncoder):
    """A pretrained encoder with the weights that a model folder holds for it."""

    tuning: Tuning

    def __init__(self, spec: EncoderSpec, tuning: Tuning, weights: Mapping[str, Tensor]) -> None:
        super().__init__(spec)
        self.tuning, self.weights = tuning, weights
        self._digest = hashlib.sha256(save(dict(weights))).hexdigest()

    @property
    def identity(self) -> tuple[object, ...]:
        return *self.spec, self.tuning, self._digest

    def _load(self) -> TorchTransformer:
        transformer = _load_to_tune(self.spec, self.tuning)
        tuned = _tunable_weights(transformer.model, self.tuning)
        if _shapes(tuned) != _shapes(self.weights):
            raise InputError(
                f"the fine-tuned weights do not fit the encoder {self.spec.name}. Use the versions "
                "of transformers and peft that the model was trained with, or train it again."
            )
        transformer.model.load_state_dict(self.weights, strict=False)
        transformer.model.requires_grad_(False)
        return transformer


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


class TrainableEncoder(TorchEncoder):
    """An encoder in training. Its vectors keep changing, so they are never stored."""

    _may_unload = False
    tuning: Tuning

    def __init__(
        self, spec: EncoderSpec, tuning: Tuning, learning_rate: float, has_dropout: bool = True
    ) -> None:
        super().__init__(spec)
        self.tuning, self.learning_rate, self._has_dropout = tuning, learning_rate, has_dropout
        self.weights = _tunable_weights(self.transformer.model, tuning)

    def _load(self) -> TorchTransformer:
        return _load_to_tune(self.spec, self.tuning)

    def train(self, mode: bool) -> None:
        """Turn dropout on or off. Call this whenever the weights have changed."""
        self.transformer.model.train(mode and self._has_dropout)
        self._recent.clear()

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """With gradients on, a window is run only when its vectors are asked for."""
        if not torch.is_grad_enabled():
            return Encoder.encode(self, texts)
        split = (split_text(text, self.transformer.vocabulary) for text in texts)
        return [
            Encoded(_LiveVectors(windows, self.transformer), starts, ends)
            for windows, starts, ends in split
        ]


class _LiveVectors:
    def __init__(self, windows: Sequence[Window], transformer: TorchTransformer) -> None:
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
        _add_adapters(model, tuning)
    return {
        name: weight
        for name, weight in model.named_parameters()
        if weight.requires_grad and not name.startswith(UNUSED_WEIGHTS)
    }


def _add_adapters(model: Any, tuning: Tuning) -> None:
    if not find_spec("peft"):
        raise InputError(f"adapters need peft. {INSTALL}")
    from peft import LoraConfig, inject_adapter_in_model

    count = model.config.num_hidden_layers
    lists = (m for m in model.modules() if isinstance(m, nn.ModuleList) and len(m) == count)
    top = set(next(lists, nn.ModuleList())[-tuning.layers :].modules())
    targets = [name for name, m in model.named_modules() if m in top and isinstance(m, nn.Linear)]
    if not targets:
        raise InputError("this encoder has no separate linear layers to adapt. Use tune=whole.")
    config = LoraConfig(r=tuning.rank, lora_alpha=tuning.alpha, target_modules=targets)
    inject_adapter_in_model(config, model).eval()
