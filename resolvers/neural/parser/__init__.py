"""The built-in parser: a segmenter, taggers and a biaffine parser over the shared encoder.

This module has only the types of a parser's output, and needs no torch.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

# A word's ten CoNLL-U columns.
Columns: TypeAlias = Sequence[str]


class Token(NamedTuple):
    """A token of the text with its words, of which a multiword token has several."""

    form: str
    words: Sequence[Columns]


# A paragraph's sentences.
Paragraph: TypeAlias = Sequence[Sequence[Token]]
