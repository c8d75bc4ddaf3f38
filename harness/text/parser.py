"""The interface of a parser."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeAlias

from scorer import Document

# A word's ten CoNLL-U columns.
Columns: TypeAlias = Sequence[str]


class Token(NamedTuple):
    """A token of the text with its words, of which a multiword token has several."""

    form: str
    words: Sequence[Columns]


# A paragraph's sentences.
Paragraph: TypeAlias = Sequence[Sequence[Token]]


class Parser(Protocol):
    """Each method takes several documents, so that a parser can work in batches."""

    # Changes when the model does.
    fingerprint: str

    def parse_texts(self, texts: Sequence[Sequence[str]]) -> Sequence[Sequence[Paragraph]]:
        """Parse texts, given as paragraphs with single spaces and no line breaks."""

    def parse_words(self, documents: Sequence[Document]) -> Sequence[Sequence[Sequence[Columns]]]:
        """Parse documents, keeping their words and any sentence breaks that they have."""
