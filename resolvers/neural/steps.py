"""How inference calls a model's networks, so that torch or ONNX Runtime can run them."""

from collections.abc import Sequence
from typing import Protocol

from numpy.typing import ArrayLike

from .features import Array


class Steps(Protocol):
    """A step is a method of the torch module that takes tensors and returns a tuple of them.

    `export` turns each step that a model runs into an ONNX graph of the same name.
    """

    def __call__(self, step: str, *inputs: ArrayLike) -> Sequence[Array]: ...
