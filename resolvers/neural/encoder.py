"""Vectors for the pieces of a text, from a frozen transformer."""

import hashlib
import os
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from scorer.files import replacing
from scorer.spacing import Span

from . import pretrained
from .pretrained import EncoderSpec

STORE_VARIABLE = "HARNESS_VECTORS"
STORE_VERSION = 1
# In pieces. A window's margins are context only; what came before matters most for reference.
_WINDOW, _BEFORE, _AFTER = 510, 56, 16
_PADDED_TO = 8
_PIECES_PER_BATCH = 512
_PIECES_REMEMBERED = 50_000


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
        owners = several.repeat_interleave(rest)
        steps = torch.arange(len(owners)) - (rest.cumsum(0) - rest).repeat_interleave(rest) + 1
        pooled.index_add_(0, owners, self.vectors[first[owners] + steps].float())
        pooled[several] /= counts[several, None, None]
        return pooled.to(device())


class _Window(NamedTuple):
    ids: list[int]
    # Those of its pieces that are kept, and where they go.
    kept: slice
    target: Tensor

    @property
    def padded(self) -> int:
        return -(-len(self.ids) // _PADDED_TO) * _PADDED_TO


class Encoder:
    """The latest texts are remembered, so that the parser and the resolver share one pass."""

    def __init__(self, spec: EncoderSpec) -> None:
        self.spec = spec
        self._recent: OrderedDict[str, Encoded] = OrderedDict()
        self._lock = Lock()

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer, model = pretrained.load(self.spec)
        return tokenizer, model.to(device())

    def encode(self, texts: Sequence[str], store: Path | None = None) -> list[Encoded]:
        """Each line of a text is a passage. Vectors are kept in `store`, or in HARNESS_VECTORS."""
        store = Path(os.environ[STORE_VARIABLE]) if os.environ.get(STORE_VARIABLE) else store
        with self._lock:
            found = {text: self._recent.get(text) or self._read(text, store) for text in texts}
            missing = [text for text in found if not found[text]]
            computed = dict(zip(missing, self._compute(missing), strict=True))
            encoded = {text: known or computed[text] for text, known in found.items()}
            for text in encoded if store else ():
                self._write(text, encoded[text], store, is_new=text in computed)
            self._remember(encoded)
        return [encoded[text] for text in texts]

    def _path(self, text: str, store: Path) -> Path:
        key = repr((STORE_VERSION, tuple(self.spec), text)).encode(errors="surrogatepass")
        return store / f"{hashlib.sha256(key).hexdigest()}.safetensors"

    def _read(self, text: str, store: Path | None) -> Encoded | None:
        try:
            return Encoded(**load_file(self._path(text, store))) if store else None
        except (OSError, SafetensorError, TypeError):
            return None

    def _write(self, text: str, encoded: Encoded, store: Path | None, is_new: bool) -> None:
        if store and (is_new or not self._path(text, store).exists()):
            store.mkdir(parents=True, exist_ok=True)
            with replacing(self._path(text, store)) as stream:
                stream.write(save(encoded._asdict()))

    def _remember(self, encoded: dict[str, Encoded]) -> None:
        for text, vectors in encoded.items():
            self._recent[text] = vectors
            self._recent.move_to_end(text)
        held = sum(len(one.starts) for one in self._recent.values())
        while held > _PIECES_REMEMBERED and len(self._recent) > len(encoded):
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
        # A window's padding follows from its own length, so its company does not change it.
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
        for line, own, offsets in zip(lines, cut["input_ids"], cut["offset_mapping"], strict=True):
            ids += [*own, tokenizer.sep_token_id]
            spans += [(at + start, at + end) for start, end in (*offsets, (len(line), len(line)))]
            at += len(line) + 1
        return ids, spans

    def _windows(self, ids: list[int], vectors: Tensor) -> Iterator[_Window]:
        tokenizer = self._loaded[0]
        room = min(_WINDOW, tokenizer.model_max_length - 2)
        before, after = (margin * room // _WINDOW for margin in (_BEFORE, _AFTER))
        count = 1 if len(ids) <= room else -(-len(ids) // (room - before - after))
        for start, end in pairwise(len(ids) * step // count for step in range(count + 1)):
            first = max(0, start - before)
            inner = ids[first : end + after]
            closing = [tokenizer.sep_token_id] * (inner[-1] != tokenizer.sep_token_id)
            kept = slice(1 + start - first, 1 + end - first)
            yield _Window([tokenizer.cls_token_id, *inner, *closing], kept, vectors[start:end])

    @torch.no_grad()
    def _run(self, windows: Sequence[_Window], length: int) -> None:
        tokenizer, model = self._loaded
        ids = [one.ids + [tokenizer.pad_token_id] * (length - len(one.ids)) for one in windows]
        mask = [[at < len(one.ids) for at in range(length)] for one in windows]
        states = model(
            input_ids=torch.tensor(ids, device=device()),
            attention_mask=torch.tensor(mask, device=device()),
            output_hidden_states=True,
        ).hidden_states
        kept = torch.stack([states[layer] for layer in self.spec.layers], 2).half().cpu()
        for window, vectors in zip(windows, kept, strict=True):
            window.target.copy_(vectors[window.kept])


@cache
def encoder_for(spec: EncoderSpec) -> Encoder:
    return Encoder(spec)
