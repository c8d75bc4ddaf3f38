"""`learned` with one small encoder, which runs on ONNX Runtime and needs no torch.

`folder` reads an exported model and `runtime` runs it. `training` and `exporting` need torch.
"""

import os
from pathlib import Path

from .. import Examples, neural
from ..contract import Resolve
from ..learned import ABLATIONS
from .options import Options

__all__ = ["ABLATIONS", "NEEDS", "Options", "load", "train"]

# Unless this is set before its import, ONNX Runtime stores a device id and reports usage.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Training needs trees, to teach the parser. A loaded model says for itself what it needs.
NEEDS = {"trees"}


def load(options: Options) -> Resolve:
    """Load the model that `options` names. ONNX Runtime is imported only now."""
    from .folder import read_resolver

    return read_resolver(options)


def train(examples: Examples, dev: Examples, options: Options, folder: Path, seed: int) -> None:
    """Train a resolver and a parser on `examples`, and export them to `folder`."""
    neural.require("training 'fast'", also="onnx")
    from . import exporting, training

    training.train(examples, dev, options, folder, seed)
    exporting.export([folder / training.RESOLVER, folder / training.PARSER], folder, is_int8=True)
