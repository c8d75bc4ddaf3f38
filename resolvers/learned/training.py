"""Training a model, and writing its folder.

This module is not called `train`, because that name is the package's entry point.
"""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from .. import Examples, Resolution
from ..neural import model_folder
from ..neural.devices import device
from ..neural.encoder import encoder_for
from ..neural.layers import SAMPLE_WORDS, sample_documents
from ..neural.pretrained import describe
from ..neural.training import Scores, TrainingConfig, fit, log, work_folder
from .candidates import spans_in_segment
from .config import ModelConfig
from .dataset import Dataset, PreparedDocument
from .decoding import decode
from .inference import MentionScorer
from .losses import SegmentLoss, marginal_loss, segment_loss
from .model import Model
from .options import Options
from .resolver import KIND
from .token_features import without_rules, without_trees

# The share of steps that lack each input. The sieve was tuned on GUM and is less reliable
# elsewhere, so the model must not lean on it.
_WITHOUT_RULES, _WITHOUT_TREES, _WITHOUT_VECTORS = 0.2, 0.1, 0.04
# From 0.7 to 3.
_TEMPERATURES = [step / 20 for step in range(14, 61)]
_RESOLVING_OPTIONS = ("model", "threshold")


def train(examples: Examples, dev: Examples, options: Options, folder: Path, seed: int) -> None:
    """Train on `examples`, keep the epoch that is best on `dev`, calibrate it and save it."""
    with work_folder(folder) as work:
        torch.manual_seed(seed)
        model = Model(describe(options.encoder, options.depth), ModelConfig()).to(device())
        trainer = _Trainer(model, examples, dev, options, work)
        card = {
            "config": asdict(model.config),
            "options": {k: v for k, v in asdict(options).items() if k not in _RESOLVING_OPTIONS},
            "seed": seed,
            "corpora": list(examples.corpora),
            "dev_corpora": list(dev.corpora),
        }
        inputs = card | {"encoder": model.encoder, "scoring": dev.scoring}
        best = fit(model, trainer, TrainingConfig(options.epochs, options.rate, seed, inputs), work)
        trainer.calibrate()
        best |= trainer.dev_scores()
        log(f"Kept epoch {best['epoch']}: dev CoNLL {100 * best['CoNLL']:.2f} once calibrated.")
        card |= {
            "dev_scores": best | {"scoring": dev.scoring},
            "scheme": asdict(trainer.scheme),
            "trained_on": " ".join(sorted(set(trainer.dataset.hashes))),
        }
        model_folder.write(folder, KIND, model.encoder, card, model)


class _Trainer:
    def __init__(
        self, model: Model, examples: Examples, dev: Examples, options: Options, work: Path
    ) -> None:
        self._model, self._dev, self._options = model, dev, options
        encoder = encoder_for(model.encoder)
        self.dataset = Dataset(examples, encoder, options, model.config, work / "train")
        self.scheme = self.dataset.scheme()
        # Dev is read as the finished model will read any text.
        dev_options = replace(options, other_schemes=False, trees=self.scheme.has_trees)
        self._dev_dataset = Dataset(dev, encoder, dev_options, model.config, work / "dev")
        if options.vectors:
            sample = (self.dataset[number] for number in sample_documents(len(examples)))
            model.mentions.scale.fit(
                encoded.pool(tokens["characters"][:SAMPLE_WORDS])
                for encoded, tokens, _ in sample
                if encoded
            )

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        segments = self.dataset.segments
        for number, start, end in random.sample(segments, len(segments)):
            (encoded, tokens, gold), draw = self.dataset[number], random.random()
            if draw < _WITHOUT_TREES:
                tokens = without_trees(tokens)
            elif draw < _WITHOUT_TREES + _WITHOUT_RULES:
                tokens = without_rules(tokens)
            elif draw > 1 - _WITHOUT_VECTORS and self.scheme.has_trees:
                encoded = None
            if result := self._loss(PreparedDocument(encoded, tokens, gold), start, end):
                yield result.loss / (end - start), 1 / len(segments)

    def _loss(self, document: PreparedDocument, start: int, end: int) -> SegmentLoss | None:
        gold = spans_in_segment(document.gold, start, end)
        return segment_loss(self._model, document.encoded, document.tokens[start:end], *gold)

    @torch.no_grad()
    def dev_scores(self) -> Scores:
        return {"CoNLL": self._dev.score(self._dev_resolutions())}

    def _dev_resolutions(self) -> Iterator[Resolution]:
        scorer = MentionScorer(self._model, self._model.config, self.scheme, gives_reasons=False)
        for number, example in enumerate(self._dev):
            encoded, tokens, _ = self._dev_dataset[number]
            scored = scorer.run(encoded, tokens, example.mentions)
            yield decode(example.document, scored, self.scheme, self._options)

    @torch.no_grad()
    def calibrate(self) -> None:
        """Choose the temperature under which dev's antecedents are likeliest."""
        losses = dict.fromkeys(_TEMPERATURES, 0.0)
        for number, start, end in self._dev_dataset.segments:
            if result := self._loss(self._dev_dataset[number], start, end):
                for temperature in losses:
                    scores = result.scores / temperature
                    losses[temperature] += float(marginal_loss(scores, result.is_correct))
        self.scheme = replace(self.scheme, temperature=min(losses, key=losses.__getitem__))
