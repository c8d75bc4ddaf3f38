"""A resolver whose slow first stage does not depend on the user's cast. It is not public."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar, runtime_checkable

from . import CastMember, Document, Mention, Resolution

Scores = TypeVar("Scores")


@runtime_checkable
class TwoStage(Protocol[Scores]):
    """The harness keeps the scores, so that a new cast needs only `decode`."""

    def score(self, pairs: Sequence[tuple[Document, Sequence[Mention]]]) -> Iterator[Scores]: ...

    def decode(
        self, document: Document, scores: Scores, cast: Sequence[CastMember], /
    ) -> Resolution: ...

    def pack_scores(self, scores: Scores, /) -> bytes: ...

    def unpack_scores(self, packed: bytes, /) -> Scores:
        """The inverse of `pack_scores`. It raises ValueError for a format that it does not know."""
