"""The parser's weights. Arcs are scored as in Dozat and Manning 2017."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from resolvers.neural.features import hash_of, shape_of
from resolvers.neural.layers import BiLSTM, HashEmbedding, LayerMix, Standardize, hidden_layer
from resolvers.neural.pretrained import EncoderSpec

from .labels import Labels

# In words. A longer sentence is parsed in parts, which keeps time linear.
LONGEST = 160
_WIDTH, _ARC_WIDTH, _SEGMENTER_WIDTH = 384, 256, 96
_DROPOUT = 0.2
_FARTHEST = 12


def tags_of(form: str) -> list[int]:
    lower = form.lower()
    tags = f"shape {shape_of(form)}", f"1 {lower[-1:]}", f"2 {lower[-2:]}", f"3 {lower[-3:]}"
    return [hash_of(tag) for tag in tags]


def by_length(lengths: Sequence[int], words: int) -> Iterator[list[int]]:
    """Batches of sentences' numbers, alike in length and of about so many words."""
    batch: list[int] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[number] > words:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch


class Segmenter(nn.Module):
    def __init__(self, encoder: EncoderSpec) -> None:
        super().__init__()
        width = _SEGMENTER_WIDTH
        self.mix = LayerMix(encoder, width, _DROPOUT)
        self.tags = HashEmbedding(2048, width, 4)
        self.around = nn.Conv1d(width, width, 5, padding=2)
        self.decide = nn.Sequential(nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(width, 3))

    def forward(self, vectors: Tensor, tags: Tensor) -> Tensor:
        """[atoms, 3]: whether each joins the next, ends a token or ends a sentence."""
        atoms = nn.functional.gelu(self.mix(vectors)) + self.tags(tags)
        scores: Tensor = self.decide(self.around(atoms.T).T)
        return scores


class Reading(NamedTuple):
    """A batch of sentences. Place 0 of each is the root."""

    states: Tensor  # [sentences, 1 + longest, width]
    is_word: Tensor  # [sentences, longest]
    arcs: Tensor  # [sentences, longest, 1 + longest]: from each word to each head
    analyses: Tensor  # [words, analyses]
    edits: Tensor  # [words, edits]


class Network(nn.Module):
    def __init__(self, encoder: EncoderSpec, labels: Labels) -> None:
        super().__init__()
        self.scale = Standardize(encoder)
        self.segmenter = Segmenter(encoder)
        self.mix = LayerMix(encoder, _WIDTH, _DROPOUT)
        self.tags = HashEmbedding(2048, 64, 4)
        self.root = nn.Parameter(torch.zeros(_WIDTH))
        self.layers = nn.ModuleList(BiLSTM(_WIDTH, _WIDTH) for _ in range(2))
        self.dropout = nn.Dropout(_DROPOUT)
        self.word = hidden_layer(_WIDTH + 64, 256, _DROPOUT)
        self.analysis = nn.Linear(256, len(labels.analyses))
        self.edit = nn.Linear(256, len(labels.edits))
        self.dependent, self.head = (hidden_layer(_WIDTH, _ARC_WIDTH, _DROPOUT) for _ in range(2))
        self.arc = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        self.distance = nn.Linear(_ARC_WIDTH, 2 * _FARTHEST + 1)
        self.relation = nn.Sequential(
            hidden_layer(2 * _WIDTH, 256, _DROPOUT), nn.Linear(256, len(labels.relations))
        )

    def read(self, vectors: Tensor, tags: Tensor, lengths: list[int]) -> Reading:
        """`vectors` and `tags` are those of the sentences' words, one after another."""
        words = pad_sequence(list(self.mix(vectors).split(lengths)), batch_first=True)
        states = torch.cat([self.root.expand(len(lengths), 1, -1), words], 1)
        sizes = torch.tensor(lengths, device=states.device)
        for layer in self.layers:
            states = 0.5 * states + 2 * layer(self.dropout(states), sizes + 1)
        states = self.dropout(states)
        places = torch.arange(states.shape[1], device=states.device)
        is_word = places[1:] <= sizes[:, None]
        dependents = self.dependent(states[:, 1:])
        arcs = self.arc(dependents) @ self.head(states).mT / _ARC_WIDTH**0.5
        offsets = (places - places[1:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        arcs = arcs + self.distance(dependents).take_along_dim(offsets[None], 2)
        impossible = (places > sizes[:, None, None]) | (places == places[1:, None])
        word = self.word(torch.cat([states[:, 1:][is_word], self.tags(tags)], -1))
        arcs = arcs.masked_fill(impossible, -1e4)
        return Reading(states, is_word, arcs, self.analysis(word), self.edit(word))

    def relations(self, reading: Reading, heads: Tensor) -> Tensor:
        """[words, relations], given each word's head."""
        sentences = reading.is_word.nonzero()[:, 0]
        pairs = reading.states[:, 1:][reading.is_word], reading.states[sentences, heads]
        scores: Tensor = self.relation(torch.cat(pairs, -1))
        return scores
