"""Undeclared heads, for which the official scorer takes the first node and we use the tree."""

from collections.abc import Iterator

from ..document import Annotation, Document, derived_head
from ..problems import Log, Place, quoted


def with_other_heads(document: Document, key: Document) -> Iterator[Annotation]:
    """Yield the mentions that declare no head, and whose head in the key's tree is not first."""
    for mention in document.annotations:
        is_open = mention.head is None and key.has_tree
        if is_open and derived_head(mention.nodes, key) != mention.nodes[0]:
            yield mention


def other_head(mention: Annotation) -> str:
    """Describe one of the mentions that `with_other_heads` yields."""
    return (
        f"a mention of {quoted(mention.entity)} declares no head. The official scorer takes its "
        "first word, and we take another from the key's tree."
    )


class HeadWarning:
    """Counts such mentions in a response whose header has the field `head`, to warn of them once.

    Such a file looks fit for the official scorer. One without the field plainly leaves heads open.
    """

    def __init__(self) -> None:
        self._first: tuple[Place, Annotation] | None = None
        self._count = 0
        self._has_header = False

    def add(self, response: Document, key: Document) -> None:
        # A header holds for the rest of its file.
        self._has_header = self._has_header or response.has_entity_header
        if self._has_header and "head" in response.entity_fields.split("-"):
            for mention in with_other_heads(response, key):
                self._first = self._first or (response.place.at(mention.line), mention)
                self._count += 1

    def report(self, log: Log) -> None:
        if self._first:
            place, mention = self._first
            log.note(
                place,
                f"{other_head(mention)} Its figures can therefore differ from these (mentions: "
                f"{self._count:,}). `harness convert --key` declares the heads.",
                kind="files with undeclared heads",
            )
