"""Training the built-in parser on a Universal Dependencies treebank."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate, chain, groupby
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor

from scorer import Document

from .. import DEFAULT_ENCODER, model_folder
from ..devices import device
from ..layers import SAMPLE_WORDS, pool, sample_documents
from ..options import TEACHER_EPOCHS, TUNED_LAYERS, Tune, check
from ..passages import Passages, passages_of
from ..pretrained import describe
from ..torch_encoder import TorchEncoder
from ..training import Scores, TrainingConfig, fit, with_progress, work_folder
from ..tuning import encoder_to_train
from ..vectors import Encoded
from .batches import batches_by_length
from .config import KIND, ParserConfig
from .labels import Labels
from .losses import Units, gold_atoms, gold_words, parsing_loss, segmenting_loss
from .model import ParserModel
from .stored import parser_of

_WORDS_PER_STEP = 600
# A small treebank gets smaller batches, so that an epoch has at least this many steps.
_MIN_STEPS = 20
# Sentences are shuffled in a buffer of this many words, so memory does not grow with the corpus.
_BUFFER_WORDS = 15_000
_ATOMS_PER_STEP = 300


@dataclass(frozen=True)
class Options:
    encoder: str = DEFAULT_ENCODER
    depth: int | None = None
    epochs: int = 8
    rate: float = 0.002
    # See `TrainingOptions`.
    debias: bool = True
    tune: Tune = "off"
    tuned_layers: int = TUNED_LAYERS
    encoder_rate: float | None = None
    teacher_epochs: int = TEACHER_EPOCHS

    def __post_init__(self) -> None:
        check(self)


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
        encoder = encoder_to_train(describe(options.encoder, options.depth), options, seed, work)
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
        encoder: TorchEncoder,
        treebank: Sequence[Document],
        dev: Sequence[Document],
        work: Path,
    ) -> None:
        self._model, self._encoder = model, encoder
        self._treebank, self._dev, self._work = treebank, dev, work
        self._words = sum(len(document.forms) for document in treebank)
        for name, documents in ("train", treebank), ("dev", dev):
            for document in with_progress(documents, f"encoding {name}"):
                self._encode(document)

    def sample_vectors(self) -> Iterator[Tensor]:
        for number in sample_documents(len(self._treebank)):
            passages, encoded = self._encode(self._treebank[number])
            yield pool(encoded, passages.spans[:SAMPLE_WORDS])

    def _encode(self, document: Document) -> tuple[Passages, Encoded]:
        passages = passages_of(document)
        return passages, self._encoder.encode([passages.text], self._work)[0]

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        model = self._model
        sentences: list[tuple[Encoded, Units]] = []
        runs: list[tuple[Encoded, Units]] = []
        order = random.sample(range(len(self._treebank)), len(self._treebank))
        for number in order:
            document = self._treebank[number]
            passages, encoded = self._encode(document)
            words = gold_words(document, passages, model.labels)
            for start, end, *_ in document.sentences:
                if end - start <= model.config.max_sentence:
                    sentences.append((encoded, words.between(start, end)))
            atoms = gold_atoms(document, passages)
            for start in range(0, len(atoms.spans), _ATOMS_PER_STEP):
                runs.append((encoded, atoms.between(start, start + _ATOMS_PER_STEP)))
            lengths = [len(sentence.spans) for _, sentence in sentences]
            if sum(lengths) >= _BUFFER_WORDS or number == order[-1]:
                # A step that runs the encoder must keep to a few of its windows.
                batches_of = _batches_in_order if self._encoder.tuning else batches_by_length
                batches = list(batches_of(lengths, min(_WORDS_PER_STEP, self._words // _MIN_STEPS)))
                for batch in random.sample(batches, len(batches)):
                    size = sum(lengths[at] for at in batch)
                    loss = parsing_loss(model, [sentences[at] for at in batch]) / size
                    loss = loss + segmenting_loss(model, *random.choice(runs)) / _ATOMS_PER_STEP
                    yield loss, size / self._words
                sentences, runs = [], []

    def dev_scores(self) -> Scores:
        return parser_scores(self._model, self._encoder, self._dev, self._work)


def parser_scores(
    model: ParserModel, encoder: TorchEncoder, dev: Iterable[Document], store: Path | None = None
) -> Scores:
    """Score trees, tags and lemmas on the gold words, and sentences on the running text."""
    parser = parser_of(model, encoder)
    counts: Counter[str] = Counter()
    for document in dev:
        text, spans = passages_of(document)
        (encoded,) = encoder.encode([text], store)
        found = chain.from_iterable(parser.parse_encoded(document, Passages(text, spans), encoded))
        for row, (_, _, lemma, upos, _, _, head, deprel, *_) in zip(
            document.rows, found, strict=True
        ):
            _, _, gold_lemma, gold_upos, _, _, gold_head, gold_deprel, *_ = row.split("\t")
            same_relation = deprel.partition(":")[0] == gold_deprel.partition(":")[0]
            counts["LAS"] += head == gold_head and same_relation
            counts["UPOS"] += upos == gold_upos
            counts["lemmas"] += lemma == gold_lemma
        gold = {(spans[start][0], spans[end - 1][1]) for start, end, *_ in document.sentences}
        split = {(s[0][0], s[-1][1]) for s in parser.sentences_of(text, encoded)}
        counts.update(words=len(spans), same=2 * len(gold & split), all=len(gold) + len(split))
    scores = {name: counts[name] / counts["words"] for name in ("LAS", "UPOS", "lemmas")}
    return scores | {"sentences": counts["same"] / counts["all"]}


def _batches_in_order(lengths: Sequence[int], max_words: int) -> Iterator[list[int]]:
    """Group the indices of neighbouring sentences, into batches of about `max_words`."""
    ends = list(accumulate(lengths))
    for _, batch in groupby(range(len(ends)), lambda at: ends[at] // max(1, max_words)):
        yield list(batch)
