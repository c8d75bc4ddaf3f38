"""The encoder, model folders, the training loop, and the parser that shares them with `learned`.

This module itself loads no heavy library.
"""

from importlib.util import find_spec
from pathlib import Path

from scorer import InputError

SHIPPED = Path(__file__).parent / "models"
DEFAULT_ENCODER = "FacebookAI/roberta-base"
DEVICE_VARIABLE = "HARNESS_DEVICE"
INSTALL = "Install the extra 'neural' with `pip install '.[neural]'` in coref-harness's folder."


def is_installed() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers", "safetensors"))


def require(feature: str, also: str = "") -> None:
    """Raise an error that names `feature` if the extra, or its package `also`, is not installed."""
    if not is_installed():
        raise InputError(f"{feature} needs torch and transformers. {INSTALL}")
    if also and not find_spec(also):
        raise InputError(f"{feature} needs {also}. {INSTALL}")
