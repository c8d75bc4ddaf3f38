"""The parser's networks. Arcs are scored as in Dozat and Manning 2017.

The layers' attribute names are the keys of stored weights, so they cannot change.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..devices import tensor
from ..features import IMPOSSIBLE, hash_of, shape_of
from ..layers import BiLSTM, HashEmbedding, LayerMix, Standardize, feed_forward, hidden_layer
from ..pretrained import EncoderSpec
from .atoms import BOUNDARIES
from .config import ParserConfig
from .labels import Labels


def word_tags(form: str) -> list[int]:
    """Hash the word's shape and its last one, two and three letters."""
    suffixes = (f"{length} {form.lower()[-length:]}" for length in (1, 2, 3))
    return [hash_of(tag) for tag in (f"shape {shape_of(form)}", *suffixes)]


def batches_by_length(lengths: Sequence[int], max_words: int) -> Iterator[list[int]]:
    """Group sentences' indices by length, into batches of `max_words` with the padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > max_words:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class Segmenter(nn.Module):
    def __init__(self, encoder: EncoderSpec, config: ParserConfig) -> None:
        super().__init__()
        width, context, dropout = config.segmenter_width, config.segmenter_context, config.dropout
        self.mix = LayerMix(encoder, width, dropout)
        self.tags = HashEmbedding(config.tag_rows, width, config.tag_scale)
        self.around = nn.Conv1d(width, width, 2 * context + 1, padding=context)
        self.decide = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, BOUNDARIES))

    def forward(self, vectors: Tensor, tags: Tensor) -> Tensor:
        """[atoms, BOUNDARIES]: whether each joins the next, ends a token or ends a sentence."""
        atoms = nn.functional.gelu(self.mix(vectors)) + self.tags(tags)  # [atoms, width]
        scores: Tensor = self.decide(self.around(atoms.T).T)
        return scores


class SentenceScores(NamedTuple):
    """The output for a batch of sentences. Position 0 of each sentence is the root."""

    states: Tensor  # [sentences, 1 + longest, width]
    is_word: Tensor  # [sentences, longest]: false for padding
    arcs: Tensor  # [sentences, longest, 1 + longest]: from each word to each head
    analyses: Tensor  # [words, analyses]
    edits: Tensor  # [words, edits]


class ParserModel(nn.Module):
    def __init__(self, encoder: EncoderSpec, labels: Labels, config: ParserConfig) -> None:
        super().__init__()
        self.encoder, self.labels, self.config = encoder, labels, config
        width, arc_width, dropout = config.width, config.arc_width, config.dropout
        self.scale = Standardize(encoder)
        self.segmenter = Segmenter(encoder, config)
        self.mix = LayerMix(encoder, width, dropout)
        self.tags = HashEmbedding(config.tag_rows, config.tag_width, config.tag_scale)
        self.root = nn.Parameter(torch.zeros(width))
        self.layers = nn.ModuleList(BiLSTM(width, width) for _ in range(config.lstm_layers))
        self.dropout = nn.Dropout(dropout)
        self.word = hidden_layer(width + config.tag_width, config.label_width, dropout)
        self.analysis = nn.Linear(config.label_width, len(labels.analyses))
        self.edit = nn.Linear(config.label_width, len(labels.edits))
        self.dependent, self.head = (hidden_layer(width, arc_width, dropout) for _ in range(2))
        self.arc = nn.Linear(arc_width, arc_width)
        self.distance = nn.Linear(arc_width, 2 * config.max_distance + 1)
        self.relation = feed_forward(2 * width, config.label_width, len(labels.relations), dropout)

    def forward(self, vectors: Tensor, tags: Tensor, lengths: list[int]) -> SentenceScores:
        """Score sentences of these lengths. `vectors` and `tags` have a row for each word."""
        config, sizes = self.config, tensor(lengths)
        words = pad_sequence(list(self.mix(self.scale(vectors)).split(lengths)), batch_first=True)
        states = torch.cat([self.root.expand(len(lengths), 1, -1), words], 1)
        for layer in self.layers:
            context = layer(self.dropout(states), sizes + 1)
            states = config.residual_scale * states + config.context_scale * context
        states = self.dropout(states)
        positions = torch.arange(states.shape[1], device=states.device)
        is_word = positions[1:] <= sizes[:, None]
        dependents = self.dependent(states[:, 1:])  # [sentences, longest, arc width]
        arcs = self.arc(dependents) @ self.head(states).mT / config.arc_width**0.5
        offsets = positions - positions[1:, None]  # [longest, 1 + longest]
        buckets = offsets.clamp(-config.max_distance, config.max_distance) + config.max_distance
        arcs = arcs + self.distance(dependents).take_along_dim(buckets[None], 2)
        arcs = arcs.masked_fill((positions > sizes[:, None, None]) | (offsets == 0), IMPOSSIBLE)
        hidden = self.word(torch.cat([states[:, 1:][is_word], self.tags(tags)], -1))
        return SentenceScores(states, is_word, arcs, self.analysis(hidden), self.edit(hidden))

    def relations(self, scores: SentenceScores, heads: Tensor) -> Tensor:
        """[words, relations]: score each word's relation to its head in `heads`."""
        sentences = scores.is_word.nonzero()[:, 0]
        pairs = scores.states[:, 1:][scores.is_word], scores.states[sentences, heads]
        relations: Tensor = self.relation(torch.cat(pairs, -1))
        return relations
