"""Low-rank adapters (LoRA; Hu et al. 2022) on every linear map of an encoder's top layers."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from torch import Tensor, nn

from scorer import InputError

from . import INSTALL
from .model_card import Tuning
from .pretrained import layers_of

# The names that peft gives to an adapter's two matrices, after the name of its linear map.
_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"


def _adapted_maps(model: Any, tuning: Tuning) -> dict[str, nn.Linear]:
    top = set(layers_of(model)[-tuning.layers :].modules())
    return {name: m for name, m in model.named_modules() if m in top and isinstance(m, nn.Linear)}


def add(model: Any, tuning: Tuning) -> None:
    """Give the model new adapters to train."""
    if not find_spec("peft"):
        raise InputError(f"training adapters needs peft. {INSTALL}")
    from peft import LoraConfig, inject_adapter_in_model

    if not (targets := list(_adapted_maps(model, tuning))):
        raise InputError("this encoder has no separate linear layers to adapt. Use tune=whole.")
    config = LoraConfig(r=tuning.rank, lora_alpha=tuning.alpha, target_modules=targets)
    inject_adapter_in_model(config, model).eval()


def shapes(model: Any, tuning: Tuning) -> dict[str, tuple[int, ...]]:
    """Return the name and shape of each weight that `add` would add."""
    found: dict[str, tuple[int, ...]] = {}
    for name, linear in _adapted_maps(model, tuning).items():
        found[name + _DOWN] = tuning.rank, linear.in_features
        found[name + _UP] = linear.out_features, tuning.rank
    return found


def merge(model: Any, tuning: Tuning, weights: Mapping[str, Tensor]) -> None:
    """Add trained adapters to the model's own weights. They then cost no time, and need no peft."""
    for name, linear in _adapted_maps(model, tuning).items():
        up, down = (weights[name + part].to(linear.weight) for part in (_UP, _DOWN))
        linear.weight.data = linear.weight + tuning.alpha / tuning.rank * up @ down
