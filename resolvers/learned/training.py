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
from scorer.problems import Place

from .. import Examples
from ..neural.devices import device
from ..neural.pretrained import describe
from ..neural.torch_encoder import TorchEncoder
from ..neural.training import Scores, TrainingConfig, fit, log, work_folder
from ..neural.tuning import encoder_to_train
from .candidates import spans_in_segment
from .config import ModelConfig, Scheme
from .dataset import Dataset, Segment
from .dev import Dev
from .ensemble import Ensemble
from .losses import drop_inputs, segment_loss
from .model import Model
from .options import Options
from .stored import TrainedModel, read_model, write_model
from .type_training import with_trained_types

_RESOLVING_OPTIONS = ("model", "threshold")


def train(examples: Examples, dev: Examples, options: Options, folder: Path, seed: int) -> None:
    """Train on `examples`, keep the epoch that is best on `dev`, calibrate it and save it."""
    record = record_of(examples, dev, options, seed)
    with work_folder(folder) as work:
        make = _with_new_types if options.types_for else _new_model
        write_model(folder, make(examples, dev, options, record, work))


def record_of(examples: Examples, dev: Examples, options: Options, seed: int) -> dict[str, Any]:
    """Say how a model is trained, for `model.json`."""
    # Models are shared, so a folder goes by its name alone.
    partner, start = (folder and Path(folder).name for folder in (options.partner, options.start))
    options = replace(options, partner=partner, start=start)
    return {
        "options": {k: v for k, v in asdict(options).items() if k not in _RESOLVING_OPTIONS},
        "seed": seed,
        "corpora": list(examples.corpora),
        "dev_corpora": list(dev.corpora),
    }


def _new_model(
    examples: Examples, dev: Examples, options: Options, record: Mapping[str, Any], work: Path
) -> TrainedModel:
    seed, config = record["seed"], ModelConfig()
    encoder = encoder_to_train(describe(options.encoder, options.depth), options, seed, work)
    start = _read_start(options, encoder, config)
    dataset = Dataset(examples, encoder, options, config, work / "train")
    scheme = dataset.scheme()
    partner = _read_partner(options, config, scheme)
    held_out = Dev(dev, encoder, options, config, scheme, work)
    inputs = {**record, "encoder": encoder.spec, "scoring": dev.scoring}
    members, epochs = [], []
    for member_seed in range(seed, seed + options.seeds):
        torch.manual_seed(member_seed)
        model = Model(encoder.spec, config).to(device())
        if start:
            model.load_state_dict(start.networks.members[0].state_dict())
        elif options.vectors:
            model.mentions.scale.fit(dataset.sample_vectors())
        stage = f"seed {member_seed}" if options.seeds > 1 else ""
        plan = TrainingConfig(options.epochs, options.rate, member_seed, inputs, stage)
        if dataset.taught_segments:
            task = _Task(model, dataset, dataset.taught_segments, held_out)
            fit(model, task, plan.for_teacher(options.teacher_epochs), work, encoder)
        best = fit(model, _Task(model, dataset, dataset.segments, held_out), plan, work, encoder)
        members.append(model)
        epochs.append(best["epoch"])
    share = options.partner_share if partner else 0
    seen = (earlier.record["trained_on"] for earlier in (start, partner) if earlier)
    record = {**record, "trained_on": " ".join(seen)}
    trained = TrainedModel(encoder, Ensemble(members), scheme, record, partner, share)
    return finished(trained, epochs, dataset, held_out, inputs, work)


@torch.no_grad()
def _read_start(
    options: Options, encoder: TorchEncoder, config: ModelConfig
) -> TrainedModel | None:
    """Read the model that `start` names, and copy its fine-tuned weights into `encoder`."""
    if not options.start:
        return None
    start, stored = read_model(options.start)
    differences = {
        "has networks of other sizes": stored.card.config != config,
        "has another encoder, or other layers of it": (
            start.encoder.spec._replace(debiased=encoder.spec.debiased) != encoder.spec
        ),
        "was trained with other settings of tune or tuned_layers": (
            start.encoder.tuning not in (None, encoder.tuning)
        ),
    }
    _refuse("training cannot start from this model", differences, options.start)
    for name, weight in start.encoder.weights.items():
        encoder.weights[name].copy_(weight)
    return start


def _read_partner(options: Options, config: ModelConfig, scheme: Scheme) -> TrainedModel | None:
    """Read the model that `partner` names. It must take the same features as the new one."""
    if not options.partner:
        return None
    partner, stored = read_model(options.partner)
    theirs = stored.card.options
    differences = {
        "has networks of other sizes": stored.card.config != config,
        "was trained with other settings of vectors or rules": (
            (theirs.vectors, theirs.rules) != (options.vectors, options.rules)
        ),
        "differs from the corpus in having heads, singletons or trees": (
            replace(partner.scheme, temperature=1.0, types=()) != scheme
        ),
    }
    _refuse("this model cannot be a partner", differences, options.partner)
    return partner


def _refuse(refusal: str, differences: Mapping[str, bool], model: str) -> None:
    for cause, holds in differences.items():
        if holds:
            raise InputError(f"{refusal}: it {cause}.", Place(model))


def finished(
    model: TrainedModel,
    epochs: Sequence[float],
    dataset: Dataset,
    dev: Dev,
    inputs: Mapping[str, Any],
    work: Path,
) -> TrainedModel:
    """Calibrate a model whose members kept these epochs, and give it the corpus's entity types."""
    model = model._replace(scheme=replace(model.scheme, temperature=dev.temperature(model)))
    conll = dev.conll(model)
    log(f"Kept epoch {', '.join(map(str, epochs))}: dev CoNLL {100 * conll:.2f} once calibrated.")
    scores = {"CoNLL": conll, "epoch": epochs if len(epochs) > 1 else epochs[0]}
    record = {**model.record, "dev_scores": scores | {"scoring": dev.scoring}}
    earlier = record.get("trained_on", "").split()
    model = model._replace(record=record | _trained_on([*dataset.hashes, *earlier]))
    if not dataset.types:
        return model
    return with_trained_types(model, dataset, dev.dataset, record["seed"], inputs, work)


def _with_new_types(
    examples: Examples, dev: Examples, options: Options, record: Mapping[str, Any], work: Path
) -> TrainedModel:
    """Return the model that `types_for` names, with the entity types of `examples`."""
    if not any(any(examples.entity_types(number)) for number in range(len(examples))):
        raise InputError("types_for needs a corpus whose entities have types.")
    model, stored = read_model(options.types_for or "")
    options, config = stored.card.limit(options), model.networks.config
    dataset = Dataset(examples, model.encoder, options, config, work / "train")
    held_out = Dev(dev, model.encoder, options, config, model.scheme, work).dataset
    sources = {name: record[name] for name in ("seed", "corpora", "dev_corpora")}
    trained_on = _trained_on([*stored.card.trained_on.split(), *dataset.hashes])
    model = model._replace(record={**model.record, "type_training": sources} | trained_on)
    inputs = {**record, "model": stored.fingerprint}
    return with_trained_types(model, dataset, held_out, record["seed"], inputs, work)


def _trained_on(hashes: Sequence[str]) -> dict[str, str]:
    return {"trained_on": " ".join(sorted(set(hashes)))}


@dataclass(frozen=True)
class _Task:
    model: Model
    dataset: Dataset
    segments: Sequence[Segment]
    dev: Dev

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        dataset, has_trees = self.dataset, self.dev.scheme.has_trees
        for number, start, end in random.sample(self.segments, len(self.segments)):
            encoded, tokens, gold = dataset.prepared(number, dataset.draws_swap(number, random))
            inputs = drop_inputs(encoded, tokens[start:end], has_trees, random)
            loss = segment_loss(self.model, *inputs, *spans_in_segment(gold, start, end))
            if loss is not None:
                yield loss / (end - start), 1 / len(self.segments)

    def dev_scores(self) -> Scores:
        return {"CoNLL": self.dev.conll_of_network(self.model)}
