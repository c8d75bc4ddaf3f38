"""Scoring a model on the development data while it is trained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from .. import Examples, Mention, Resolution
from ..neural.devices import TorchSteps
from ..neural.torch_encoder import TorchEncoder
from .calibration import best_temperature
from .config import ModelConfig, Scheme
from .dataset import Dataset
from .decoding import decode
from .ensemble import Ensemble
from .inference import MentionScorer
from .networks import Networks
from .options import Options
from .scored import ScoredMention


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
        self._options = replace(options, other_schemes=False, swap=False, trees=scheme.has_trees)
        self.dataset = Dataset(examples, encoder, self._options, config, work / "dev")

    def _scored(
        self, networks: Ensemble, scheme: Scheme, number: int, given: Sequence[Mention] = ()
    ) -> list[ScoredMention]:
        steps = Networks(TorchSteps(networks), networks.config, networks.encoder)
        scorer = MentionScorer(steps, networks.config, scheme, gives_reasons=False)
        encoded, tokens, _ = self.dataset.prepared(number)
        return scorer.run(encoded, tokens, given)

    def _resolutions(self, networks: Ensemble, scheme: Scheme) -> Iterator[Resolution]:
        for number, (document, given, _) in enumerate(self._examples):
            scored = self._scored(networks, scheme, number, given)
            yield decode(document, scored, scheme, self._options)

    @torch.no_grad()
    def conll(self, networks: Ensemble, scheme: Scheme) -> float:
        return self._examples.score(self._resolutions(networks, scheme))

    @torch.no_grad()
    def temperature(self, networks: Ensemble) -> float:
        return best_temperature(
            (self._scored(networks, self.scheme, number), self.dataset.prepared(number).gold)
            for number in range(len(self._examples))
        )
