"""Where the encoder and the networks over it run."""

import os
from functools import cache

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from scorer import InputError
from scorer.problems import quoted

from . import DEVICE_VARIABLE
from .features import Array


@cache
def encoder_device() -> torch.device:
    """Return the device that HARNESS_DEVICE names, or else the best one that torch finds."""
    found = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    found = ["cuda", *found] if torch.cuda.is_available() else []
    found += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    name = os.environ.get(DEVICE_VARIABLE) or found[0]
    if name not in found:
        raise InputError(
            f"{DEVICE_VARIABLE} is {quoted(name)}, but torch finds only {', '.join(found)}."
        )
    return torch.device(name)


def device() -> torch.device:
    """Return the device of the small networks. They use operations that Apple's MPS may lack."""
    return torch.device("cpu") if encoder_device().type == "mps" else encoder_device()


def tensor(values: ArrayLike) -> Tensor:
    """Return the values as a tensor on the device of the small networks."""
    array = np.ascontiguousarray(values)
    # A field of a single record counts as contiguous, but has a stride that torch refuses.
    if any(stride % array.itemsize for stride in array.strides):
        array = array.copy()
    return torch.as_tensor(array, device=device())


class TorchSteps:
    """Implements `Steps` with the methods of a module."""

    def __init__(self, module: nn.Module) -> None:
        self.module = module

    @torch.no_grad()
    def __call__(self, step: str, *inputs: ArrayLike) -> list[Array]:
        outputs = getattr(self.module, step)(*map(tensor, inputs))
        return [output.numpy(force=True) for output in outputs]


def mixed_precision() -> torch.autocast:
    """Use bfloat16 on a GPU that has it. Unlike float16, it needs no scaling of the loss."""
    is_cuda = encoder_device().type == "cuda"
    has_bfloat16 = is_cuda and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda" if is_cuda else "cpu", torch.bfloat16, enabled=has_bfloat16)
