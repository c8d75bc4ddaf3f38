"""A trained network over an encoder, which gives each link a probability and its reasons.

A document goes through `token_features`, `candidates`, `pair_features` and `decoding`, which are
NumPy. `inference` runs the networks between those steps, and `model` implements them in torch.
"""

from pathlib import Path

from .. import Examples, neural
from ..contract import Resolve
from .options import Options

__all__ = ["ABLATIONS", "NEEDS", "Options", "load", "train"]

# Training needs no trees. A loaded model asks for them if it was trained with them.
NEEDS: set[str] = set()
ABLATIONS: dict[str, dict[str, object]] = {
    "no names first": {"names": False},
    "no speakers": {"speakers": False},
    "no rules": {"rules": False},
    "no trees, and so no rules": {"trees": False},
    "no encoder": {"vectors": False},
    "only links of 0.7 or more": {"threshold": 0.7},
    "only links of 0.9 or more": {"threshold": 0.9},
}


def load(options: Options) -> Resolve:
    """Load the model that `options` names. torch is optional, so it is imported only now."""
    neural.require("the resolver 'learned'")
    from .stored import read_resolver

    return read_resolver(options)


def train(examples: Examples, dev: Examples, options: Options, folder: Path, seed: int) -> None:
    """Train on `examples`, choose the epoch on `dev`, and write the model to `folder`."""
    neural.require("training 'learned'")
    from . import training

    training.train(examples, dev, options, folder, seed)
