"""Training the built-in parser on a Universal Dependencies treebank."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from scorer import Document

from .. import DEFAULT_ENCODER, model_folder
from ..devices import device, tensor
from ..encoder import encoder_for
from ..layers import SAMPLE_WORDS, sample_documents
from ..passages import Passages, passages_of
from ..pretrained import describe
from ..training import Scores, TrainingConfig, fit, with_progress, work_folder
from ..vectors import Encoded
from . import atoms
from .config import ParserConfig
from .labels import Labels, analysis_of, edit_of
from .model import ParserModel, batches_by_length, word_tags
from .parsing import KIND, BiaffineParser
from .segmenting import sentences_of

_WORDS_PER_STEP = 600
# A small treebank gets smaller batches, so that an epoch has at least this many steps.
_MIN_STEPS = 20
# Sentences are shuffled in a buffer of this many words, so memory does not grow with the corpus.
_BUFFER_WORDS = 15_000
_ATOMS_PER_STEP = 300
# The label that `cross_entropy` ignores.
_UNKNOWN = -100


@dataclass(frozen=True)
class Options:
    encoder: str = DEFAULT_ENCODER
    depth: int | None = None
    epochs: int = 8
    rate: float = 0.002


class _Example(NamedTuple):
    """A sentence's words, or a run of atoms."""

    encoded: Encoded
    spans: Sequence[tuple[int, int]]
    tags: Tensor
    # For a word: its head, relation, analysis and edit. For an atom: what ends with it.
    gold: Tensor


def train(
    treebank: Sequence[Document],
    dev: Sequence[Document],
    options: Options,
    folder: Path,
    seed: int,
    sources: Mapping[str, Any],
) -> None:
    """Train a parser and write it to `folder`. `sources` names the corpora, for `model.json`."""
    with work_folder(folder) as work:
        torch.manual_seed(seed)
        encoder, labels = describe(options.encoder, options.depth), Labels.of(treebank)
        model = ParserModel(encoder, labels, ParserConfig()).to(device())
        card = {"config": asdict(model.config), "options": asdict(options), "seed": seed, **sources}
        config = TrainingConfig(options.epochs, options.rate, seed, card | {"encoder": encoder})
        best = fit(model, _Trainer(model, treebank, dev, work), config, work)
        card |= {"dev_scores": best, "labels": asdict(labels)}
        model_folder.write(folder, KIND, encoder, card, model)


class _Trainer:
    def __init__(
        self, model: ParserModel, treebank: Sequence[Document], dev: Sequence[Document], work: Path
    ) -> None:
        self._model, self._treebank, self._dev, self._work = model, treebank, dev, work
        self._label_numbers = [
            {label: number for number, label in enumerate(labels)}
            for labels in (model.labels.relations, model.labels.analyses, model.labels.edits)
        ]
        self._words = sum(len(document.forms) for document in treebank)
        for name, documents in ("train", treebank), ("dev", dev):
            for document in with_progress(documents, f"encoding {name}"):
                self._encode(document)
        sample = (self._encode(treebank[number]) for number in sample_documents(len(treebank)))
        model.scale.fit(encoded.pool(spans[:SAMPLE_WORDS]) for (_, spans), encoded in sample)

    def _encode(self, document: Document) -> tuple[Passages, Encoded]:
        passages = passages_of(document)
        return passages, encoder_for(self._model.encoder).encode([passages.text], self._work)[0]

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        sentences: list[_Example] = []
        runs: list[_Example] = []
        order = random.sample(range(len(self._treebank)), len(self._treebank))
        for number in order:
            document = self._treebank[number]
            passages, encoded = self._encode(document)
            sentences += self._sentences(document, passages, encoded)
            runs += _runs(document, passages, encoded)
            lengths = [len(sentence.spans) for sentence in sentences]
            if sum(lengths) >= _BUFFER_WORDS or number == order[-1]:
                batches = list(
                    batches_by_length(lengths, min(_WORDS_PER_STEP, self._words // _MIN_STEPS))
                )
                for batch in random.sample(batches, len(batches)):
                    loss = self._parsing_loss([sentences[at] for at in batch])
                    share = sum(lengths[at] for at in batch) / self._words
                    yield loss + self._segmenting_loss(random.choice(runs)), share
                sentences, runs = [], []

    def _sentences(
        self, document: Document, passages: Passages, encoded: Encoded
    ) -> Iterator[_Example]:
        relations, analyses, edits = self._label_numbers
        tags = tensor([word_tags(form) for form in document.forms])
        gold = tensor(
            [
                (
                    max(0, word.parent + 1 - document.sentences[word.sentence].start),
                    relations[word.deprel],
                    analyses[analysis_of(row)],
                    edits.get(edit_of(word), _UNKNOWN),
                )
                for word, row in zip(document.words, document.rows, strict=True)
            ]
        )
        for start, end, *_ in document.sentences:
            if end - start <= self._model.config.max_sentence:
                yield _Example(encoded, passages.spans[start:end], tags[start:end], gold[start:end])

    def _parsing_loss(self, sentences: Sequence[_Example]) -> Tensor:
        vectors = torch.cat([sentence.encoded.pool(sentence.spans) for sentence in sentences])
        tags = torch.cat([sentence.tags for sentence in sentences])
        heads, relations, analyses, edits = torch.cat([sentence.gold for sentence in sentences]).T
        scores = self._model(vectors, tags, [len(sentence.spans) for sentence in sentences])
        pairs = (
            (scores.arcs[scores.is_word], heads),
            (self._model.relations(scores, heads), relations),
            (scores.analyses, analyses),
            (scores.edits, edits),
        )
        losses = [cross_entropy(logits, gold, reduction="sum") for logits, gold in pairs]
        return torch.stack(losses).sum() / len(heads)

    def _segmenting_loss(self, run: _Example) -> Tensor:
        vectors = self._model.scale(run.encoded.pool(run.spans))
        scores = self._model.segmenter(vectors, run.tags)
        return cross_entropy(scores, run.gold, reduction="sum") / _ATOMS_PER_STEP

    def dev_scores(self) -> Scores:
        """Score trees, tags and lemmas on the gold words, and sentences on the running text."""
        parser = BiaffineParser(self._model)
        counts: Counter[str] = Counter()
        for document in self._dev:
            (text, spans), encoded = self._encode(document)
            found = chain.from_iterable(parser.parse_words([document])[0])
            for row, (_, _, lemma, upos, _, _, head, deprel, *_) in zip(
                document.rows, found, strict=True
            ):
                _, _, gold_lemma, gold_upos, _, _, gold_head, gold_deprel, *_ = row.split("\t")
                same_relation = deprel.partition(":")[0] == gold_deprel.partition(":")[0]
                counts["LAS"] += head == gold_head and same_relation
                counts["UPOS"] += upos == gold_upos
                counts["lemmas"] += lemma == gold_lemma
            gold = {(spans[start][0], spans[end - 1][1]) for start, end, *_ in document.sentences}
            split = {(s[0][0], s[-1][1]) for s in sentences_of(text, encoded, self._model)}
            counts.update(words=len(spans), same=2 * len(gold & split), all=len(gold) + len(split))
        scores = {name: counts[name] / counts["words"] for name in ("LAS", "UPOS", "lemmas")}
        return scores | {"sentences": counts["same"] / counts["all"]}


def _runs(document: Document, passages: Passages, encoded: Encoded) -> Iterator[_Example]:
    """Cut a document's atoms into examples for the segmenter."""
    text, spans = passages
    inside = {at for start, end, *_ in document.multiword_tokens for at in range(start, end - 1)}
    endings = {end: atoms.ENDS_TOKEN for at, (_, end) in enumerate(spans) if at not in inside}
    endings |= {spans[sentence.end - 1][1]: atoms.ENDS_SENTENCE for sentence in document.sentences}
    found = atoms.atoms_of(text)
    tags = tensor([atoms.atom_tags(text, atom) for atom in found])
    gold = tensor([endings.get(atom.end, atoms.JOINS) for atom in found])
    for start, end in pairwise([*range(0, len(found), _ATOMS_PER_STEP), len(found)]):
        yield _Example(encoded, atoms.spans_of(found[start:end]), tags[start:end], gold[start:end])
