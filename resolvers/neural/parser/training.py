"""Training the built-in parser on a Universal Dependencies treebank."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate, chain, groupby, pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from scorer import Document

from .. import DEFAULT_ENCODER, model_folder
from ..devices import device, tensor
from ..encoder import Encoder
from ..layers import SAMPLE_WORDS, sample_documents
from ..options import TEACHER_EPOCHS, TUNED_LAYERS, Tune, check
from ..passages import Passages, passages_of
from ..pretrained import describe
from ..training import Scores, TrainingConfig, fit, with_progress, work_folder
from ..tuning import encoder_to_train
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
    # See `TrainingOptions`.
    tune: Tune = "off"
    tuned_layers: int = TUNED_LAYERS
    encoder_rate: float | None = None
    teacher_epochs: int = TEACHER_EPOCHS

    def __post_init__(self) -> None:
        check(self)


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
    taught: Sequence[Document] = (),
) -> None:
    """Train a parser on a teacher's trees, `taught`, then on `treebank`, and write it to `folder`.

    `sources` names the corpora, for `model.json`.
    """
    with work_folder(folder) as work:
        encoder = encoder_to_train(describe(options.encoder, options.depth), options, seed)
        torch.manual_seed(seed)
        model = ParserModel(encoder.spec, Labels.of(treebank), ParserConfig()).to(device())
        card = {"config": asdict(model.config), "options": asdict(options), "seed": seed, **sources}
        plan = TrainingConfig(options.epochs, options.rate, seed, card | {"encoder": encoder.spec})
        trainer = _Trainer(model, encoder, treebank, dev, work)
        model.scale.fit(trainer.sample_vectors())
        if taught:
            student = _Trainer(model, encoder, taught, dev, work)
            fit(model, student, plan.for_teacher(options.teacher_epochs), work, encoder)
        best = fit(model, trainer, plan, work, encoder)
        card |= {"dev_scores": best, "labels": asdict(model.labels)}
        model_folder.write(folder, KIND, encoder, card, model)


class _Trainer:
    def __init__(
        self,
        model: ParserModel,
        encoder: Encoder,
        treebank: Sequence[Document],
        dev: Sequence[Document],
        work: Path,
    ) -> None:
        self._model, self._encoder = model, encoder
        self._treebank, self._dev, self._work = treebank, dev, work
        self._label_numbers = [
            {label: number for number, label in enumerate(labels)}
            for labels in (model.labels.relations, model.labels.analyses, model.labels.edits)
        ]
        self._words = sum(len(document.forms) for document in treebank)
        for name, documents in ("train", treebank), ("dev", dev):
            for document in with_progress(documents, f"encoding {name}"):
                self._encode(document)

    def sample_vectors(self) -> Iterator[Tensor]:
        for number in sample_documents(len(self._treebank)):
            passages, encoded = self._encode(self._treebank[number])
            yield encoded.pool(passages.spans[:SAMPLE_WORDS])

    def _encode(self, document: Document) -> tuple[Passages, Encoded]:
        passages = passages_of(document)
        return passages, self._encoder.encode([passages.text], self._work)[0]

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
                # A step that runs the encoder must keep to a few of its windows.
                batches_of = _batches_in_order if self._encoder.tuning else batches_by_length
                batches = list(batches_of(lengths, min(_WORDS_PER_STEP, self._words // _MIN_STEPS)))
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
                    relations.get(word.deprel, _UNKNOWN),
                    analyses.get(analysis_of(row), _UNKNOWN),
                    edits.get(edit_of(word), _UNKNOWN),
                )
                for word, row in zip(document.words, document.rows, strict=True)
            ]
        )
        for start, end, *_ in document.sentences:
            if end - start <= self._model.config.max_sentence:
                yield _Example(encoded, passages.spans[start:end], tags[start:end], gold[start:end])

    def _parsing_loss(self, sentences: Sequence[_Example]) -> Tensor:
        texts = (list(same) for _, same in groupby(sentences, lambda s: id(s.encoded)))
        vectors = torch.cat(
            [text[0].encoded.pool([span for s in text for span in s.spans]) for text in texts]
        )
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
        parser = BiaffineParser(self._model, self._encoder)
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


def _batches_in_order(lengths: Sequence[int], max_words: int) -> Iterator[list[int]]:
    """Group the indices of neighbouring sentences, into batches of about `max_words`."""
    ends = list(accumulate(lengths))
    for _, batch in groupby(range(len(ends)), lambda at: ends[at] // max(1, max_words)):
        yield list(batch)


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
