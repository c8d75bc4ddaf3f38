"""Scoring a model on the development data while it is trained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from .. import Examples, Mention, Resolution
from ..neural.torch_encoder import TorchEncoder
from .calibration import best_temperature
from .config import ModelConfig, Scheme
from .dataset import Dataset
from .decoding import decode
from .ensemble import Ensemble
from .inference import MentionScorer
from .model import Model
from .options import Options
from .scored import ScoredMention
from .stored import TrainedModel


class Dev:
    """The development data, read as the finished model will read any text."""

    def __init__(
        self,
        examples: Examples,
        encoder: TorchEncoder,
        options: Options,
        config: ModelConfig,
        scheme: Scheme,
        work: Path,
    ) -> None:
        self._examples, self.scheme, self.scoring = examples, scheme, examples.scoring
        self._encoder = encoder
        self._options = replace(options, other_schemes=False, swap=False, trees=scheme.has_trees)
        self.dataset = Dataset(examples, encoder, self._options, config, work / "dev")

    def _scored(
        self, model: TrainedModel, number: int, given: Sequence[Mention] = ()
    ) -> list[ScoredMention]:
        config = model.networks.config
        scorer = MentionScorer(model.average(), config, model.scheme, gives_reasons=False)
        text, tokens, _ = self.dataset.arrays(number)
        encoded = (self.dataset.encode(text, part.encoder) for part in model.parts())
        return scorer.run(list(filter(None, encoded)), tokens, given)

    def _resolutions(self, model: TrainedModel) -> Iterator[Resolution]:
        for number, (document, given, _) in enumerate(self._examples):
            yield decode(document, self._scored(model, number, given), model.scheme, self._options)

    @torch.no_grad()
    def conll(self, model: TrainedModel) -> float:
        return self._examples.score(self._resolutions(model))

    def conll_of_network(self, network: Model) -> float:
        """Score one network by itself, without calibration."""
        return self.conll(TrainedModel(self._encoder, Ensemble([network]), self.scheme))

    @torch.no_grad()
    def temperature(self, model: TrainedModel) -> float:
        """The model must not be calibrated yet."""
        return best_temperature(
            (self._scored(model, number), self.dataset.arrays(number)[-1])
            for number in range(len(self._examples))
        )
