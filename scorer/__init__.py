"""A coreference scorer that gives the official CorefUD scorer's numbers."""

from .lazy import TYPE_CHECKING, lazy_exports
from .version import __version__

if TYPE_CHECKING:
    from .clusters import score_clusters
    from .document import Document, Mention, Sentence
    from .problems import InputError, SelfCheckError
    from .result import Result, Score
    from .scoring import score
    from .storage import read, write
    from .words import Word

__all__ = [
    "Document",
    "InputError",
    "Mention",
    "Result",
    "Score",
    "SelfCheckError",
    "Sentence",
    "Word",
    "__version__",
    "read",
    "score",
    "score_clusters",
    "write",
]
_MODULES = "problems", "words", "document", "result", "storage", "scoring", "clusters"
__getattr__, __dir__ = lazy_exports(globals(), _MODULES)
