"""Small layers over the encoder's vectors. Attribute names are the keys of stored weights.

Exporting traces these layers, and would fix whatever `len` gives. So sizes come from `shape`.
"""

from collections.abc import Iterable

import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from .devices import device, tensor
from .encoder import EncoderSpec
from .vectors import Encoded

# `Standardize` is fitted on the first words of some of the training documents.
_SAMPLE_DOCUMENTS, SAMPLE_WORDS = 40, 250
_MIN_DEVIATION = 0.01


def sample_documents(count: int) -> range:
    """Return the numbers of the documents to fit `Standardize` on, spread evenly."""
    return range(0, count, 1 + count // _SAMPLE_DOCUMENTS)


def pool(encoded: Encoded, spans: ArrayLike) -> Tensor:
    """As `Encoded.pool`, but gradients reach an encoder that is being trained."""
    vectors, counts, span_of_further = encoded.pieces(spans)
    pooled, further = torch.as_tensor(vectors).to(device()).float().tensor_split([len(counts)])
    return pooled.index_add(0, tensor(span_of_further), further) / tensor(counts)[:, None, None]


def rows_at(matrix: Tensor, indices: Tensor) -> Tensor:
    """Return `matrix[indices]`, by an operation whose gradient is much faster."""
    return matrix.index_select(0, indices.flatten()).reshape(*indices.shape, *matrix.shape[1:])


def hidden_layer(inputs: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.GELU(), nn.Dropout(dropout))


def feed_forward(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(hidden_layer(inputs, hidden, dropout), nn.Linear(hidden, outputs))


class HashEmbedding(nn.Module):
    """[..., tags] to [..., width]: the scaled sum of the embeddings of hashed tags. 0 is no tag."""

    def __init__(self, rows: int, width: int, scale: float) -> None:
        super().__init__()
        self.scale = scale
        self.table = nn.Embedding(rows, width, padding_idx=0)
        # Starting from 0, a tag that training never saw adds nothing.
        nn.init.zeros_(self.table.weight)

    def forward(self, tags: Tensor) -> Tensor:
        rows = torch.where(tags > 0, 1 + tags % (self.table.num_embeddings - 1), 0)
        summed: Tensor = self.table(rows).sum(-2)
        return self.scale * summed


class Standardize(nn.Module):
    """Standardizes each dimension, since a few of a transformer's are huge and nearly constant."""

    mean: Tensor  # [layers, encoder width]
    deviation: Tensor

    def __init__(self, encoder: EncoderSpec) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(len(encoder.layers), encoder.width))
        self.register_buffer("deviation", torch.ones(len(encoder.layers), encoder.width))

    @torch.no_grad()
    def fit(self, samples: Iterable[Tensor]) -> None:
        vectors = torch.cat(list(samples))
        self.mean.copy_(vectors.mean(0))
        self.deviation.copy_(vectors.std(0, correction=0).clamp(min=_MIN_DEVIATION))

    def forward(self, vectors: Tensor, weight: Tensor | float = 1) -> Tensor:
        """With a weight of 0, each word gets the mean vector."""
        return (vectors - self.mean) * (weight / self.deviation)


class LayerMix(nn.Module):
    """[words, layers, encoder width] to [words, outputs], by a learned mix of the layers."""

    def __init__(self, encoder: EncoderSpec, outputs: int, dropout: float) -> None:
        super().__init__()
        layers = len(encoder.layers)
        self.weights = nn.Parameter(torch.full((layers, encoder.width), 1 / layers))
        self.project = nn.Sequential(nn.Dropout(dropout), nn.Linear(encoder.width, outputs))

    def forward(self, vectors: Tensor) -> Tensor:
        projected: Tensor = self.project((vectors * self.weights).sum(-2))
        return projected


class BiLSTM(nn.Module):
    """A BiLSTM layer that ignores padding, and is several times as fast as a packed one on CPU."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, outputs // 2, batch_first=True)
        self.back = nn.LSTM(inputs, outputs // 2, batch_first=True)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """[rows, longest, inputs] to [rows, longest, outputs]."""
        steps = torch.arange(rows.shape[1], device=rows.device)
        # Reverses each row up to its length, so that the padding stays at the end.
        order = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
        order = order + rows.shape[1] * torch.arange(rows.shape[0], device=rows.device)[:, None]
        back = self.back(rows_at(rows.flatten(0, 1), order))[0]
        return torch.cat([self.ahead(rows)[0], rows_at(back.flatten(0, 1), order)], -1)
