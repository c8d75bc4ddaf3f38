"""Training a model, and writing its folder.

This module is not called `train`, because that name is the package's entry point.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor

from scorer import InputError

from .. import Examples, Mention, Resolution
from ..neural.devices import device
from ..neural.encoder import Encoder
from ..neural.layers import SAMPLE_WORDS, sample_documents
from ..neural.pretrained import describe
from ..neural.training import Scores, TrainingConfig, fit, log, work_folder
from ..neural.tuning import encoder_to_train
from .calibration import best_temperature
from .candidates import spans_in_segment
from .config import ModelConfig, Scheme
from .dataset import Dataset, Segment
from .decoding import decode
from .ensemble import Ensemble
from .inference import MentionScorer
from .losses import segment_loss
from .model import Model
from .options import Options
from .scored import ScoredMention
from .stored import TrainedModel, read_model, write_model
from .token_features import without_rules, without_trees
from .type_training import with_trained_types

# The share of steps that lack each input. The sieve was tuned on GUM and is less reliable
# elsewhere, so the model must not lean on it.
_WITHOUT_RULES, _WITHOUT_TREES, _WITHOUT_VECTORS = 0.2, 0.1, 0.04
_RESOLVING_OPTIONS = ("model", "threshold")


def train(examples: Examples, dev: Examples, options: Options, folder: Path, seed: int) -> None:
    """Train on `examples`, keep the epoch that is best on `dev`, calibrate it and save it."""
    record = {
        "options": {k: v for k, v in asdict(options).items() if k not in _RESOLVING_OPTIONS},
        "seed": seed,
        "corpora": list(examples.corpora),
        "dev_corpora": list(dev.corpora),
    }
    with work_folder(folder) as work:
        make = _with_new_types if options.types_for else _new_model
        write_model(folder, make(examples, dev, options, record, work))


def _new_model(
    examples: Examples, dev: Examples, options: Options, record: Mapping[str, Any], work: Path
) -> TrainedModel:
    seed, config = record["seed"], ModelConfig()
    encoder = encoder_to_train(describe(options.encoder, options.depth), options, seed)
    dataset = Dataset(examples, encoder, options, config, work / "train")
    scheme = dataset.scheme()
    held_out = _Dev(dev, encoder, options, config, scheme, work)
    inputs = {**record, "encoder": encoder.spec, "scoring": dev.scoring}
    members, epochs = [], []
    for member_seed in range(seed, seed + options.seeds):
        torch.manual_seed(member_seed)
        model = Model(encoder.spec, config).to(device())
        if options.vectors:
            model.mentions.scale.fit(_sample_vectors(dataset))
        stage = f"seed {member_seed}" if options.seeds > 1 else ""
        plan = TrainingConfig(options.epochs, options.rate, member_seed, inputs, stage)
        if dataset.taught_segments:
            task = _Task(model, dataset, dataset.taught_segments, held_out)
            fit(model, task, plan.for_teacher(options.teacher_epochs), work, encoder)
        best = fit(model, _Task(model, dataset, dataset.segments, held_out), plan, work, encoder)
        members.append(model)
        epochs.append(best["epoch"])
    networks = Ensemble(members)
    scheme = replace(scheme, temperature=held_out.temperature(networks))
    conll = held_out.conll(networks, scheme)
    log(f"Kept epoch {', '.join(map(str, epochs))}: dev CoNLL {100 * conll:.2f} once calibrated.")
    scores = {"CoNLL": conll, "epoch": epochs if options.seeds > 1 else epochs[0]}
    record = {**record, "dev_scores": scores | {"scoring": dev.scoring}}
    trained = TrainedModel(encoder, networks, scheme, record | _trained_on(dataset.hashes))
    if not dataset.types:
        return trained
    return with_trained_types(trained, dataset, held_out.dataset, seed, inputs, work)


def _with_new_types(
    examples: Examples, dev: Examples, options: Options, record: Mapping[str, Any], work: Path
) -> TrainedModel:
    """Return the model that `types_for` names, with the entity types of `examples`."""
    if not any(any(examples.entity_types(number)) for number in range(len(examples))):
        raise InputError("types_for needs a corpus whose entities have types.")
    model, stored = read_model(options.types_for or "")
    options, config = stored.card.limit(options), model.networks.config
    dataset = Dataset(examples, model.encoder, options, config, work / "train")
    held_out = _Dev(dev, model.encoder, options, config, model.scheme, work).dataset
    sources = {name: record[name] for name in ("seed", "corpora", "dev_corpora")}
    trained_on = _trained_on([*stored.card.trained_on.split(), *dataset.hashes])
    model = model._replace(record={**model.record, "type_training": sources} | trained_on)
    inputs = {**record, "model": stored.fingerprint}
    return with_trained_types(model, dataset, held_out, record["seed"], inputs, work)


def _trained_on(hashes: Sequence[str]) -> dict[str, str]:
    return {"trained_on": " ".join(sorted(set(hashes)))}


def _sample_vectors(dataset: Dataset) -> Iterator[Tensor]:
    for number in sample_documents(len(dataset.hashes)):
        encoded, tokens, _ = dataset[number]
        if encoded:
            yield encoded.pool(tokens["characters"][:SAMPLE_WORDS])


class _Dev:
    """The development data, read as the finished model will read any text."""

    def __init__(
        self,
        examples: Examples,
        encoder: Encoder,
        options: Options,
        config: ModelConfig,
        scheme: Scheme,
        work: Path,
    ) -> None:
        self._examples, self.scheme = examples, scheme
        self._options = replace(options, other_schemes=False, swap=False, trees=scheme.has_trees)
        self.dataset = Dataset(examples, encoder, self._options, config, work / "dev")

    def _scored(
        self, networks: Ensemble, scheme: Scheme, number: int, given: Sequence[Mention] = ()
    ) -> list[ScoredMention]:
        scorer = MentionScorer(networks, networks.config, scheme, gives_reasons=False)
        encoded, tokens, _ = self.dataset[number]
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
            (self._scored(networks, self.scheme, number), self.dataset[number].gold)
            for number in range(len(self._examples))
        )


@dataclass(frozen=True)
class _Task:
    model: Model
    dataset: Dataset
    segments: Sequence[Segment]
    dev: _Dev

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        has_trees = self.dev.scheme.has_trees
        for number, start, end in random.sample(self.segments, len(self.segments)):
            encoded, tokens, gold = self.dataset.either_copy(number, random)
            tokens, draw = tokens[start:end], random.random()
            if draw < _WITHOUT_TREES or not has_trees:
                tokens = without_trees(tokens)
            elif draw < _WITHOUT_TREES + _WITHOUT_RULES:
                tokens = without_rules(tokens)
            elif draw > 1 - _WITHOUT_VECTORS:
                encoded = None
            loss = segment_loss(self.model, encoded, tokens, *spans_in_segment(gold, start, end))
            if loss is not None:
                yield loss / (end - start), 1 / len(self.segments)

    def dev_scores(self) -> Scores:
        return {"CoNLL": self.dev.conll(Ensemble([self.model]), self.dev.scheme)}
