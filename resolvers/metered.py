"""What the harness does for a resolver whose answers cost money. It is not public."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from scorer import InputError

from . import Document, Mention, Resolution


class Store(Protocol):
    def get(self, key: str) -> Any: ...

    def put(self, key: str, value: object) -> None: ...


class Conditions(NamedTuple):
    cache: Store | None = None
    keep_going: bool = False
    # Only count what would be asked.
    dry_run: bool = False


class UnusableAnswer(InputError):
    """The model's own failure, which is part of its score and so does not end the run."""


class Metered(ABC):
    """It keeps its own replies in the cache, and counts what it uses."""

    # These two are set and emptied by the harness.
    conditions = Conditions()
    usage: Counter[str]
    # How many documents it wants at a time.
    batch_size: int

    @abstractmethod
    def batch(
        self, pairs: Sequence[tuple[Document, Sequence[Mention]]]
    ) -> Sequence[Resolution | InputError]:
        """A document that fails gives its error, so that no other is paid for twice."""

    def __call__(self, document: Document, mentions: Sequence[Mention]) -> Resolution:
        (result,) = self.batch([(document, mentions)])
        if isinstance(result, InputError):
            raise result
        return result
