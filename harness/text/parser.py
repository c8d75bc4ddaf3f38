"""The interface of a parser."""

from collections.abc import Sequence
from typing import Protocol

from resolvers.neural.parser import Columns, Paragraph, Token
from scorer import Document

__all__ = ["Columns", "Paragraph", "Parser", "Token"]


class Parser(Protocol):
    """Each method takes several documents, so that a parser can work in batches."""

    # Changes when the model does.
    fingerprint: str

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> Sequence[Sequence[Paragraph]]:
        """Parse texts, given as paragraphs with single spaces and no line breaks."""

    def parse_words(self, documents: Sequence[Document]) -> Sequence[Sequence[Sequence[Columns]]]:
        """Parse documents, keeping their words and any sentence breaks that they have."""
