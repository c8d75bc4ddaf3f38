"""Run coreference resolvers and compare them."""

from scorer import __version__
from scorer.lazy import TYPE_CHECKING, lazy_exports

if TYPE_CHECKING:
    from .evaluation.breakdowns import breakdown
    from .evaluation.comparison import Comparison
    from .library import compare, resolve
    from .model import Model, load
    from .resolved_text import ResolvedText

__all__ = [
    "Comparison",
    "Model",
    "ResolvedText",
    "__version__",
    "breakdown",
    "compare",
    "load",
    "resolve",
]
_MODULES = "evaluation.comparison", "evaluation.breakdowns", "library", "model"
__getattr__, __dir__ = lazy_exports(globals(), _MODULES)
