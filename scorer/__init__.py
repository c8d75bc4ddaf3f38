"""A coreference scorer that gives the official CorefUD scorer's numbers."""

from .clusters import score_clusters
from .document import Document, Mention, Sentence
from .problems import InputError
from .result import Result, Score
from .scoring import score
from .selfcheck import SelfCheckError
from .version import __version__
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
    "score",
    "score_clusters",
]
