"""Cutting a text of any length into subword pieces, and those into overlapping windows."""

from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import Any, NamedTuple, Protocol

import numpy as np

from scorer.spacing import Span

from .features import Array, equal_parts
from .vectors import Vectors

# In pieces. A window's margins are only context. Earlier text matters most for coreference.
_WINDOW, _BEFORE, _AFTER = 510, 56, 16
_PAD_TO_MULTIPLE = 8


class Vocabulary(NamedTuple):
    # A `tokenizers.Tokenizer`.
    tokenizer: Any
    # The ids of special tokens.
    start: int
    separator: int
    # In pieces, with the special tokens.
    max_length: int


class Window(NamedTuple):
    ids: list[int]
    # The pieces that are not margin: their places in `ids`, and in the text.
    kept: slice
    in_text: slice
    # The places in the text of the margins too.
    with_margins: slice
    # The places in `ids` of each noun to debias.
    neutral_nouns: Sequence[slice] = ()
    # The text's vectors from the frozen encoder, if only the top layers are to be run.
    frozen: Vectors | None = None

    @property
    def padded(self) -> int:
        return ceil(len(self.ids) / _PAD_TO_MULTIPLE) * _PAD_TO_MULTIPLE


class Transformer(Protocol):
    """A loaded encoder, in torch or in ONNX Runtime."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    def run(self, windows: Sequence[Window]) -> Sequence[Array]:
        """Return each window's vectors without its margins, [pieces, layers, width]."""


class SplitText(NamedTuple):
    windows: list[Window]
    starts: Array  # [pieces], in characters
    ends: Array  # [pieces]


def plain_tokenizer(tokenizer: Any) -> Any:
    """Set a `tokenizers.Tokenizer` to keep all of a text, and to read *[SEP]* in it as text."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


def split_text(text: str, vocabulary: Vocabulary, neutral_nouns: Iterable[Span] = ()) -> SplitText:
    """Cut a text into subword pieces, with a separator after each line, and those into windows."""
    ids: list[int] = []
    spans: list[Span] = []
    at = 0
    for line in text.split("\n"):
        cut = vocabulary.tokenizer.encode(line, add_special_tokens=False)
        ids += [*cut.ids, vocabulary.separator]
        spans += [(at + start, at + end) for start, end in (*cut.offsets, (len(line), len(line)))]
        at += len(line) + 1
    starts, ends = map(np.copy, np.maximum.accumulate(np.array(spans, np.int64)).T)
    firsts, lasts = np.array(list(neutral_nouns), np.int64).reshape(-1, 2).T
    nouns = np.column_stack([ends.searchsorted(firsts, "right"), starts.searchsorted(lasts)])
    return SplitText(list(_windows(ids, nouns, vocabulary)), starts, ends)


def _windows(ids: list[int], nouns: Array, vocabulary: Vocabulary) -> Iterator[Window]:
    """`nouns` has the first piece of each, and the piece after it."""
    # A window also needs room for the start and end tokens.
    room = min(_WINDOW, vocabulary.max_length - 2)
    before, after = (margin * room // _WINDOW for margin in (_BEFORE, _AFTER))
    for start, end in equal_parts(len(ids), room if len(ids) <= room else room - before - after):
        first = max(0, start - before)
        inner = ids[first : end + after]
        closing = [vocabulary.separator] * (inner[-1] != vocabulary.separator)
        kept = slice(1 + start - first, 1 + end - first)
        in_text, with_margins = slice(start, end), slice(first, first + len(inner))
        places = 1 + (nouns - first).clip(0, len(inner))
        within = [slice(*noun) for noun in places[places[:, 0] < places[:, 1]].tolist()]
        yield Window([vocabulary.start, *inner, *closing], kept, in_text, with_margins, within)
