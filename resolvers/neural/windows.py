"""Running a transformer over a text of any length, in overlapping windows."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

import torch
from torch import Tensor

from scorer.spacing import Span

from .devices import encoder_device
from .features import equal_parts
from .pretrained import Transformer

# In pieces. A window's margins are only context. Earlier text matters most for coreference.
_WINDOW, _BEFORE, _AFTER = 510, 56, 16
_PAD_TO_MULTIPLE = 8


class Window(NamedTuple):
    ids: list[int]
    # The pieces that are not margin: their places in `ids`, and in the text.
    kept: slice
    in_text: slice

    @property
    def padded(self) -> int:
        return ceil(len(self.ids) / _PAD_TO_MULTIPLE) * _PAD_TO_MULTIPLE


class SplitText(NamedTuple):
    windows: list[Window]
    starts: Tensor  # [pieces], in characters
    ends: Tensor  # [pieces]


def split_text(text: str, transformer: Transformer) -> SplitText:
    """Cut a text into subword pieces, with a separator after each line, and those into windows."""
    ids: list[int] = []
    spans: list[Span] = []
    at = 0
    for line in text.split("\n"):
        cut = transformer.tokenizer(
            line,
            add_special_tokens=False,
            return_offsets_mapping=True,
            split_special_tokens=True,
            # Otherwise it warns of each line that is longer than a window.
            verbose=False,
        )
        ids += [*cut["input_ids"], transformer.separator]
        offsets = *cut["offset_mapping"], (len(line), len(line))
        spans += [(at + start, at + end) for start, end in offsets]
        at += len(line) + 1
    edges = torch.tensor(spans).T.cummax(1).values
    return SplitText(list(_windows(ids, transformer)), *map(torch.clone, edges))


def _windows(ids: list[int], transformer: Transformer) -> Iterator[Window]:
    # A window also needs room for the start and end tokens.
    room = min(_WINDOW, transformer.max_length - 2)
    before, after = (margin * room // _WINDOW for margin in (_BEFORE, _AFTER))
    for start, end in equal_parts(len(ids), room if len(ids) <= room else room - before - after):
        first = max(0, start - before)
        inner = ids[first : end + after]
        closing = [transformer.separator] * (inner[-1] != transformer.separator)
        kept = slice(1 + start - first, 1 + end - first)
        yield Window([transformer.start, *inner, *closing], kept, slice(start, end))


def run_windows(
    windows: Sequence[Window], transformer: Transformer, layers: Sequence[int]
) -> list[Tensor]:
    """Return each window's vectors without its margins, [pieces, layers, width], on the CPU."""
    length = min(max(window.padded for window in windows), transformer.max_length)
    ids = [w.ids + [transformer.padding] * (length - len(w.ids)) for w in windows]
    mask = [[at < len(w.ids) for at in range(length)] for w in windows]
    states = transformer.model(
        input_ids=torch.tensor(ids, device=encoder_device()),
        attention_mask=torch.tensor(mask, device=encoder_device()),
        output_hidden_states=True,
    ).hidden_states
    # Vectors are kept in half precision, which a few of T5's exceed.
    largest = torch.finfo(torch.half).max
    used = torch.stack([states[layer].float() for layer in layers], 2).clamp(-largest, largest)
    return [vectors[window.kept] for window, vectors in zip(windows, used.cpu(), strict=True)]
