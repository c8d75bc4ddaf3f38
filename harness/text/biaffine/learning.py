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

from resolvers.neural import DEFAULT_ENCODER, model_folder
from resolvers.neural.encoder import Encoded, device, encoder_for
from resolvers.neural.passages import Passages, passages_of
from resolvers.neural.pretrained import describe
from resolvers.neural.training import Scores, TrainingConfig, fit, with_progress, work_folder
from scorer import Document

from . import atoms
from .labels import Labels, analysis_of, edit_of
from .network import LONGEST, Network, by_length, tags_of
from .parsing import KIND, BiaffineParser
from .segmenting import sentences_of

_WORDS_PER_STEP = 600
# Sentences are shuffled and batched among this many words, so memory does not follow the corpus.
_WORDS_HELD = 15_000
_ATOMS_PER_STEP = 300
_UNKNOWN = -100


@dataclass(frozen=True)
class Options:
    encoder: str = DEFAULT_ENCODER
    depth: int | None = None
    epochs: int = 8
    rate: float = 0.002


class _Item(NamedTuple):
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
) -> Scores:
    """`sources` names the corpora, for the model's card."""
    with work_folder(folder) as work:
        torch.manual_seed(seed)
        trainer = _Trainer(treebank, dev, options, work)
        for document in with_progress(dev, "encoding dev"):
            trainer.encoded(document)
        card = {"options": asdict(options), "seed": seed, **sources}
        inputs = card | {"encoder": trainer.encoder}
        config = TrainingConfig(options.epochs, options.rate, seed, inputs)
        best = fit(trainer.network, trainer, config, work)
        card |= {"dev_scores": best, "labels": asdict(trainer.labels)}
        model_folder.write(folder, KIND, trainer.encoder, card, trainer.network)
    return best


class _Trainer:
    def __init__(
        self, treebank: Sequence[Document], dev: Sequence[Document], options: Options, work: Path
    ) -> None:
        self._treebank, self._dev, self._work = treebank, dev, work
        self.encoder = describe(options.encoder, options.depth)
        self.labels = labels = Labels.of(treebank)
        self._numbers = [
            {label: number for number, label in enumerate(kind)}
            for kind in (labels.relations, labels.analyses, labels.edits)
        ]
        self.network = Network(self.encoder, labels).to(device())
        self._words, samples = 0, []
        for number, document in enumerate(with_progress(treebank, "encoding")):
            self._words += len(document.forms)
            (_, spans), encoded = self.encoded(document)
            if number % (1 + len(treebank) // 40) == 0:
                samples.append(encoded.pool(spans[:250]))
        self.network.scale.fit(samples)

    def encoded(self, document: Document) -> tuple[Passages, Encoded]:
        passages = passages_of(document)
        return passages, encoder_for(self.encoder).encode([passages.text], self._work)[0]

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        sentences: list[_Item] = []
        runs: list[_Item] = []
        order = random.sample(range(len(self._treebank)), len(self._treebank))
        for number in order:
            document = self._treebank[number]
            passages, encoded = self.encoded(document)
            sentences += self._sentences(document, passages, encoded)
            runs += _runs(document, passages, encoded)
            lengths = [len(sentence.spans) for sentence in sentences]
            if sum(lengths) >= _WORDS_HELD or number == order[-1]:
                batches = list(by_length(lengths, min(_WORDS_PER_STEP, self._words // 20)))
                for batch in random.sample(batches, len(batches)):
                    loss = self._parsing_loss([sentences[at] for at in batch])
                    share = sum(lengths[at] for at in batch) / self._words
                    yield loss + self._segmenting_loss(random.choice(runs)), share
                sentences, runs = [], []

    def _sentences(
        self, document: Document, passages: Passages, encoded: Encoded
    ) -> Iterator[_Item]:
        relations, analyses, edits = self._numbers
        tags = torch.tensor([tags_of(form) for form in document.forms])
        gold = torch.tensor(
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
            if end - start <= LONGEST:
                yield _Item(encoded, passages.spans[start:end], tags[start:end], gold[start:end])

    def _parsing_loss(self, sentences: Sequence[_Item]) -> Tensor:
        network = self.network
        vectors = network.scale(torch.cat([one.encoded.pool(one.spans) for one in sentences]))
        tags = torch.cat([one.tags for one in sentences]).to(device())
        heads, relations, analyses, edits = torch.cat([s.gold for s in sentences]).to(device()).T
        reading = network.read(vectors, tags, [len(one.spans) for one in sentences])
        pairs = (
            (reading.arcs[reading.is_word], heads),
            (network.relations(reading, heads), relations),
            (reading.analyses, analyses),
            (reading.edits, edits),
        )
        losses = [cross_entropy(scores, gold, reduction="sum") for scores, gold in pairs]
        return torch.stack(losses).sum() / len(heads)

    def _segmenting_loss(self, run: _Item) -> Tensor:
        vectors = self.network.scale(run.encoded.pool(run.spans))
        scores = self.network.segmenter(vectors, run.tags.to(device()))
        return cross_entropy(scores, run.gold.to(device()), reduction="sum") / _ATOMS_PER_STEP

    def dev_scores(self) -> Scores:
        """On gold words, but for the sentences, which are found in the running text."""
        parser = BiaffineParser(self.encoder, self.labels, self.network)
        counts: Counter[str] = Counter()
        for document in self._dev:
            (text, spans), encoded = self.encoded(document)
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
            own = {(one[0][0], one[-1][1]) for one in sentences_of(text, encoded, self.network)}
            counts.update(words=len(spans), same=2 * len(gold & own), all=len(gold) + len(own))
        scores = {name: counts[name] / counts["words"] for name in ("LAS", "UPOS", "lemmas")}
        return scores | {"sentences": counts["same"] / counts["all"]}


def _runs(document: Document, passages: Passages, encoded: Encoded) -> Iterator[_Item]:
    text, spans = passages
    inside = {at for start, end, *_ in document.multiword_tokens for at in range(start, end - 1)}
    endings = {end: atoms.ENDS_TOKEN for at, (_, end) in enumerate(spans) if at not in inside}
    endings |= {spans[sentence.end - 1][1]: atoms.ENDS_SENTENCE for sentence in document.sentences}
    found = atoms.atoms_of(text)
    tags = torch.tensor([atoms.tags_of(text, atom) for atom in found])
    gold = torch.tensor([endings.get(atom.end, atoms.JOINS) for atom in found])
    for start, end in pairwise([*range(0, len(found), _ATOMS_PER_STEP), len(found)]):
        yield _Item(encoded, atoms.spans_of(found[start:end]), tags[start:end], gold[start:end])
