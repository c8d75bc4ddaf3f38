"""Running coreference resolvers and comparing them."""

from importlib import import_module
from typing import TYPE_CHECKING

from scorer import __version__

if TYPE_CHECKING:
    from .breakdowns import breakdown
    from .comparison import Comparison, compare
    from .resolving import resolve

__all__ = ["Comparison", "__version__", "breakdown", "compare", "resolve"]
_MODULES = {
    "Comparison": "comparison",
    "breakdown": "breakdowns",
    "compare": "comparison",
    "resolve": "resolving",
}


def __getattr__(name: str) -> object:
    # Imported on use, so that `harness score` does not wait for what it never calls.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
