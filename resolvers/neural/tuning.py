"""Fine-tuning an encoder: all of it, or low-rank adapters on its top layers (Hu et al. 2022)."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from scorer import InputError

from . import INSTALL
from .devices import mixed_precision
from .encoder import Encoder, encoder_for
from .model_card import Tuning
from .options import TrainingOptions
from .pretrained import UNUSED_WEIGHTS, EncoderSpec, Transformer
from .vectors import Encoded
from .windows import Window, run_windows, split_text

# The usual peak learning rates for a model of BERT's size.
_RATES = {"adapters": 3e-4, "whole": 2e-5}


def encoder_to_train(spec: EncoderSpec, options: TrainingOptions, seed: int) -> Encoder:
    """Return the shared frozen encoder, or a new one to fine-tune."""
    if options.tune == "off":
        return encoder_for(spec)
    torch.manual_seed(seed)
    layers = spec.layers[-1] if options.tune == "whole" else options.tuned_layers
    tuning = Tuning(options.tune, min(layers, spec.layers[-1]))
    return TrainableEncoder(spec, tuning, options.encoder_rate or _RATES[options.tune])


class TunedEncoder(Encoder):
    """A pretrained encoder with the weights that a model folder holds for it."""

    tuning: Tuning

    def __init__(
        self, spec: EncoderSpec, tuning: Tuning, weights: Mapping[str, Tensor], digest: str
    ) -> None:
        super().__init__(spec)
        self.tuning, self.weights, self._digest = tuning, weights, digest

    @property
    def _identity(self) -> tuple[object, ...]:
        return *self.spec, self._digest

    def _load(self) -> Transformer:
        transformer = super()._load()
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


class TrainableEncoder(Encoder):
    """An encoder in training. Its vectors keep changing, so they are never stored."""

    _may_unload = False

    def __init__(self, spec: EncoderSpec, tuning: Tuning, learning_rate: float) -> None:
        super().__init__(spec)
        self.tuning, self.learning_rate = tuning, learning_rate
        self.weights = _tunable_weights(self._transformer.model, tuning)

    def train(self, mode: bool) -> None:
        """Turn dropout on or off. Call this whenever the weights have changed."""
        self._transformer.model.train(mode)
        self._recent.clear()

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """With gradients on, a window is run only when its vectors are asked for."""
        if not torch.is_grad_enabled():
            return self._encode(texts, None)
        return [
            Encoded(_LiveVectors(windows, self._transformer, self.spec.layers), starts, ends)
            for windows, starts, ends in (split_text(text, self._transformer) for text in texts)
        ]


class _LiveVectors:
    def __init__(
        self, windows: Sequence[Window], transformer: Transformer, layers: Sequence[int]
    ) -> None:
        self._windows, self._transformer, self._layers = windows, transformer, layers
        self._firsts = torch.tensor([window.in_text.start for window in windows])

    def __getitem__(self, pieces: Tensor) -> Tensor:
        window_of_piece = torch.searchsorted(self._firsts, pieces, right=True) - 1
        needed, places = torch.unique(window_of_piece, return_inverse=True)
        windows = [self._windows[number] for number in needed.tolist()]
        with mixed_precision():
            found = run_windows(windows, self._transformer, self._layers)
        sizes = torch.tensor([len(vectors) for vectors in found])
        rows = (sizes.cumsum(0) - sizes)[places] + pieces - self._firsts[window_of_piece]
        return torch.cat(found).index_select(0, rows)


def _tunable_weights(model: Any, tuning: Tuning) -> dict[str, Tensor]:
    """Make a frozen model trainable in place, and return the weights that are now trainable."""
    if tuning.method == "whole":
        model.requires_grad_(True)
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
