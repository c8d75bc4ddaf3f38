"""The base class of a resolver whose answers cost money. It is not public."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from scorer import InputError

from . import Document, Mention, Resolution


class Store(Protocol):
    """A cache of JSON values. `get` returns None for a value that is absent or unfit."""

    def get(self, key: str, schema: Any) -> Any: ...

    def put(self, key: str, value: object) -> None: ...


class Conditions(NamedTuple):
    """The settings of the run that a metered resolver must follow."""

    cache: Store | None = None
    # Go on with the other documents after one fails.
    keep_going: bool = False
    # Count the requests, but send none.
    dry_run: bool = False


class UnusableAnswer(InputError):
    """The model answered with nonsense. That counts against its score, and the run goes on."""


class Metered(ABC):
    """A resolver that caches each of its replies itself, and counts its requests and tokens."""

    # The harness sets `conditions`, and reads and resets `usage`.
    conditions = Conditions()
    usage: Counter[str]
    # How many documents `batch` should be given at a time.
    batch_size: int

    @abstractmethod
    def batch(
        self, pairs: Sequence[tuple[Document, Sequence[Mention]]]
    ) -> Sequence[Resolution | InputError]:
        """Resolve several documents. Errors are returned, so that the other results are kept."""

    def __call__(self, document: Document, mentions: Sequence[Mention]) -> Resolution:
        (result,) = self.batch([(document, mentions)])
        if isinstance(result, InputError):
            raise result
        return result
