"""Small layers over the encoder's vectors. Attribute names are the keys of stored weights."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from .pretrained import EncoderSpec

# `Standardize` is fitted on the first words of some of the training documents.
_SAMPLE_DOCUMENTS, SAMPLE_WORDS = 40, 250
_MIN_DEVIATION = 0.01


def sample_documents(count: int) -> range:
    """Return the numbers of the documents to fit `Standardize` on, spread evenly."""
    return range(0, count, 1 + count // _SAMPLE_DOCUMENTS)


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

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.mean).div_(self.deviation)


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
        order = ((lengths[:, None] - 1 - steps) % rows.shape[1])[..., None]
        back = self.back(rows.take_along_dim(order, 1))[0].take_along_dim(order, 1)
        return torch.cat([self.ahead(rows)[0], back], -1)
