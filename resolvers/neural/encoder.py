"""Vectors for the subword pieces of a text, from a frozen transformer."""

import hashlib
import os
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby
from math import ceil
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from scorer.files import atomic_write
from scorer.spacing import Span

from . import pretrained
from .features import equal_parts
from .pretrained import EncoderSpec

STORE_VARIABLE = "HARNESS_VECTORS"
STORE_VERSION = 1
# In pieces. A window's margins are only context. Earlier text matters most for coreference.
_WINDOW, _BEFORE, _AFTER = 510, 56, 16
_PAD_TO_MULTIPLE = 8
_PIECES_PER_BATCH = 512
_PIECES_CACHED = 50_000


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensor(values: ArrayLike) -> Tensor:
    """Return the values as a tensor on the device that the networks run on."""
    return torch.as_tensor(np.ascontiguousarray(values), device=device())


class Encoded(NamedTuple):
    vectors: Tensor  # [pieces, layers, width], in half precision
    starts: Tensor  # [pieces], in characters
    ends: Tensor  # [pieces]

    def pool(self, spans: ArrayLike) -> Tensor:
        """[spans, layers, width]: the mean of the pieces that each span touches."""
        edges = torch.tensor(np.array(spans)).reshape(-1, 2)
        first = torch.searchsorted(self.ends, edges[:, 0].contiguous(), right=True)
        first = first.clamp(max=len(self.ends) - 1)
        after = torch.searchsorted(self.starts, edges[:, 1].contiguous())
        counts = (after - first).clamp(min=1)
        pooled = self.vectors[first].float()
        several = (counts > 1).nonzero()[:, 0]
        # Most words are one piece; the further pieces of the others are added to it.
        rest = counts[several] - 1
        span_of_piece = several.repeat_interleave(rest)
        steps = (
            torch.arange(len(span_of_piece)) - (rest.cumsum(0) - rest).repeat_interleave(rest) + 1
        )
        pooled.index_add_(0, span_of_piece, self.vectors[first[span_of_piece] + steps].float())
        pooled[several] /= counts[several, None, None]
        return pooled.to(device())


class _Window(NamedTuple):
    ids: list[int]
    # The pieces that are not margin, and the rows of the text's vectors that they fill.
    kept: slice
    target: Tensor

    @property
    def padded(self) -> int:
        return ceil(len(self.ids) / _PAD_TO_MULTIPLE) * _PAD_TO_MULTIPLE


class Encoder:
    """Keeps the latest texts in memory, so that the parser and the resolver share one pass."""

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._lock = Lock()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer, model = pretrained.load(self.spec)
        return tokenizer, model.to(device())

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """Encode texts that have a line for each paragraph or turn.

        Vectors are saved in, and read from, the folder that HARNESS_VECTORS names, or else `store`.
        """
        store = Path(os.environ[STORE_VARIABLE]) if os.environ.get(STORE_VARIABLE) else store
        with self._lock:
            found = {text: self._recent.get(text) or self._read(text, store) for text in texts}
            missing = [text for text in found if not found[text]]
            computed = dict(zip(missing, self._compute(missing), strict=True))
            encoded = {text: known or computed[text] for text, known in found.items()}
            for text in encoded:
                if store and (text in computed or not self._path(text, store).exists()):
                    store.mkdir(parents=True, exist_ok=True)
                    with atomic_write(self._path(text, store)) as stream:
                        stream.write(save(encoded[text]._asdict()))
            self._cache(encoded)
        return [encoded[text] for text in texts]

    def _path(self, text: str, store: Path) -> Path:
        key = repr((STORE_VERSION, tuple(self.spec), text)).encode(errors="surrogatepass")
        return store / f"{hashlib.sha256(key).hexdigest()}.safetensors"

    def _read(self, text: str, store: Path | None) -> Encoded | None:
        try:
            return Encoded(**load_file(self._path(text, store))) if store else None
        except (OSError, SafetensorError, TypeError):
            return None

    def _cache(self, encoded: dict[str, Encoded]) -> None:
        for text, vectors in encoded.items():
            self._recent[text] = vectors
            self._recent.move_to_end(text)
        held = sum(len(cached.starts) for cached in self._recent.values())
        while held > _PIECES_CACHED and len(self._recent) > len(encoded):
            held -= len(self._recent.popitem(last=False)[1].starts)

    def _compute(self, texts: Sequence[str]) -> list[Encoded]:
        encoded: list[Encoded] = []
        windows: list[_Window] = []
        for text in texts:
            ids, spans = self._pieces(text)
            shape = len(ids), len(self.spec.layers), self.spec.width
            edges = torch.tensor(spans).T.cummax(1).values
            encoded.append(Encoded(torch.empty(shape, dtype=torch.half), *map(torch.clone, edges)))
            windows += self._windows(ids, encoded[-1].vectors)
        # Pad each window by its own length, so that results don't depend on the batch.
        windows.sort(key=lambda window: window.padded)
        for length, group in groupby(windows, lambda window: window.padded):
            alike, size = list(group), max(1, _PIECES_PER_BATCH // length)
            for at in range(0, len(alike), size):
                self._run(alike[at : at + size], length)
        return encoded

    def _pieces(self, text: str) -> tuple[list[int], list[Span]]:
        tokenizer = self._loaded[0]
        lines = text.split("\n")
        cut = tokenizer(
            lines, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True
        )
        ids: list[int] = []
        spans: list[Span] = []
        at = 0
        for line, pieces, offsets in zip(
            lines, cut["input_ids"], cut["offset_mapping"], strict=True
        ):
            ids += [*pieces, tokenizer.sep_token_id]
            spans += [(at + start, at + end) for start, end in (*offsets, (len(line), len(line)))]
            at += len(line) + 1
        return ids, spans

    def _windows(self, ids: list[int], vectors: Tensor) -> Iterator[_Window]:
        tokenizer = self._loaded[0]
        # A window also needs room for the start and end tokens.
        room = min(_WINDOW, tokenizer.model_max_length - 2)
        before, after = (margin * room // _WINDOW for margin in (_BEFORE, _AFTER))
        for start, end in equal_parts(
            len(ids), room if len(ids) <= room else room - before - after
        ):
            first = max(0, start - before)
            inner = ids[first : end + after]
            closing = [tokenizer.sep_token_id] * (inner[-1] != tokenizer.sep_token_id)
            kept = slice(1 + start - first, 1 + end - first)
            yield _Window([tokenizer.cls_token_id, *inner, *closing], kept, vectors[start:end])

    @torch.no_grad()
    def _run(self, windows: Sequence[_Window], length: int) -> None:
        tokenizer, model = self._loaded
        ids = [w.ids + [tokenizer.pad_token_id] * (length - len(w.ids)) for w in windows]
        mask = [[at < len(w.ids) for at in range(length)] for w in windows]
        states = model(
            input_ids=tensor(ids),
            attention_mask=tensor(mask),
            output_hidden_states=True,
        ).hidden_states
        kept = torch.stack([states[layer] for layer in self.spec.layers], 2).half().cpu()
        for window, vectors in zip(windows, kept, strict=True):
            window.target.copy_(vectors[window.kept])


@cache
def encoder_for(spec: EncoderSpec) -> Encoder:
    return Encoder(spec)
