"""A treebank's documents as training examples, and the parser's losses on them."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from scorer import Document

from ..devices import tensor
from ..features import Array
from ..layers import pool
from ..passages import Passages
from ..vectors import Encoded
from . import atoms
from .batches import Layout, word_tags
from .labels import Labels, analysis_of, edit_of
from .model import ParserModel

# The label that `cross_entropy` ignores.
_UNKNOWN = -100


class Units(NamedTuple):
    """Some words or atoms of a text. Each array has a row for each."""

    spans: Array
    tags: Array
    # For a word: its head, relation, analysis and edit. For an atom: what ends with it.
    gold: Array

    def between(self, start: int, end: int) -> "Units":
        return Units(*(rows[start:end] for rows in self))


def gold_words(document: Document, passages: Passages, labels: Labels) -> Units:
    relations, analyses, edits = (
        {label: number for number, label in enumerate(names)}
        for names in (labels.relations, labels.analyses, labels.edits)
    )
    gold = [
        (
            max(0, word.parent + 1 - document.sentences[word.sentence].start),
            relations.get(word.deprel, _UNKNOWN),
            analyses.get(analysis_of(row), _UNKNOWN),
            edits.get(edit_of(word), _UNKNOWN),
        )
        for word, row in zip(document.words, document.rows, strict=True)
    ]
    tags = [word_tags(form) for form in document.forms]
    return Units(*(np.array(rows, np.int64) for rows in (passages.spans, tags, gold)))


def gold_atoms(document: Document, passages: Passages) -> Units:
    text, spans = passages
    inside = {at for start, end, *_ in document.multiword_tokens for at in range(start, end - 1)}
    endings = {end: atoms.ENDS_TOKEN for at, (_, end) in enumerate(spans) if at not in inside}
    endings |= {spans[sentence.end - 1][1]: atoms.ENDS_SENTENCE for sentence in document.sentences}
    found = atoms.atoms_of(text)
    tags = [atoms.atom_tags(text, atom) for atom in found]
    gold = [endings.get(atom.end, atoms.JOINS) for atom in found]
    return Units(*(np.array(rows, np.int64) for rows in (atoms.spans_of(found), tags, gold)))


def parsing_loss(model: ParserModel, sentences: Sequence[tuple[Encoded, Units]]) -> Tensor:
    """Return the loss summed over the words. Each sentence comes with its text's vectors."""
    texts = (list(same) for _, same in groupby(sentences, lambda pair: id(pair[0])))
    vectors = [pool(text[0][0], list(chain(*(w.spans for _, w in text)))) for text in texts]
    _, tags, gold = map(np.concatenate, zip(*(words for _, words in sentences), strict=True))
    layout = Layout.of([len(words.spans) for _, words in sentences])
    scores = model.score_sentences(torch.cat(vectors), *map(tensor, (tags, *layout)))
    places = map(tensor, (layout.places, layout.places_of(gold[:, 0])))
    (relations,) = model.score_relations(scores.states, *places)
    pairs = zip((scores.arcs, relations, scores.analyses, scores.edits), gold.T, strict=True)
    losses = [cross_entropy(logits, tensor(labels), reduction="sum") for logits, labels in pairs]
    return torch.stack(losses).sum()


def segmenting_loss(model: ParserModel, encoded: Encoded, run: Units) -> Tensor:
    """Return the loss summed over a run of atoms."""
    (scores,) = model.score_atoms(pool(encoded, run.spans), tensor(run.tags))
    return cross_entropy(scores, tensor(run.gold), reduction="sum")
