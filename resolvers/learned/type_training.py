"""Training the network for entity types. All else is frozen by then, so no link changes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from scorer.files import atomic_write

from ..neural.devices import TorchSteps, device, tensor
from ..neural.features import Array, equal_parts
from ..neural.training import Scores, TrainingConfig, fit, with_progress
from ..neural.vectors import HALF
from .candidates import mention_features, spans_in_segment
from .dataset import Dataset
from .ensemble import Ensemble, TypeNetwork
from .model import SPAN_LAYERS
from .networks import Networks
from .stored import TrainedModel

_EPOCHS, _RATE, _MENTIONS_PER_STEP = 6, 0.002, 128
# A small corpus gets smaller batches, so that an epoch has at least this many steps.
_MIN_STEPS = 20


class _TypedMentions(NamedTuple):
    embeddings: Array  # [mentions]: records of a vector and channels, in a file
    types: Array  # [mentions]: an index among the model's types, or -1 for any other


def with_trained_types(
    model: TrainedModel,
    dataset: Dataset,
    dev: Dataset,
    seed: int,
    inputs: Mapping[str, Any],
    work: Path,
) -> TrainedModel:
    """Return the model with the dataset's entity types. `inputs` is as in `TrainingConfig`."""
    names = dataset.type_names()
    torch.manual_seed(seed)
    network = TypeNetwork(model.encoder.spec, model.networks.config, len(names)).to(device())
    mentions = _embed(model.networks, dataset, names, work / "train-types")
    # If dev has no types, the last epoch is likely to be the best on the training data.
    held_out = _embed(model.networks, dev, names, work / "dev-types") if dev.types else mentions
    config = TrainingConfig(_EPOCHS, _RATE, seed, inputs, stage="types")
    task = _Task(network, mentions, held_out, "types" if dev.types else "types of train")
    scores = fit(network, task, config, work)
    model.networks.types = network
    record = {**model.record, "type_scores": scores}
    return model._replace(scheme=replace(model.scheme, types=names), record=record)


@torch.no_grad()
def _embed(
    ensemble: Ensemble, dataset: Dataset, names: Sequence[str], path: Path
) -> _TypedMentions:
    """Embed the gold mentions that have a type."""
    numbers = {name: number for number, name in enumerate(names)}
    segments = [segment for segment in dataset.segments if segment.document in dataset.types]
    networks = Networks(TorchSteps(ensemble), ensemble.config, ensemble.encoder)
    channels = len(ensemble.encoder.layers) + len(SPAN_LAYERS), ensemble.encoder.width
    record = np.dtype([("vector", HALF, (ensemble.config.width,)), ("channels", HALF, channels)])
    labels: list[int] = []
    with atomic_write(path) as file:
        for number, start, end in with_progress(segments, "reading entity types"):
            encoded, tokens, gold = dataset.prepared(number)
            spans, entities = spans_in_segment(gold, start, end)
            types = [dataset.types[number][entity - 1] for entity in entities.tolist()]
            if any(types):
                words, _ = networks.score_anchors(encoded, tokens[start:end])
                features = mention_features(tokens[start:end], spans, None, networks.config)
                vectors, embedded = networks.embed_mentions(words, spans, features)
                rows = np.empty(len(types), record)
                rows["vector"], rows["channels"] = vectors[:, 0], embedded
                file.write(rows[list(map(bool, types))].tobytes())
                labels += [numbers.get(name, -1) for name in types if name]
    return _TypedMentions(np.memmap(path, record, "r"), np.array(labels))


class _Task(NamedTuple):
    network: TypeNetwork
    mentions: _TypedMentions
    dev: _TypedMentions
    score_name: str

    def _logits(self, embeddings: Array) -> Tensor:
        vectors, channels = (tensor(embeddings[name].copy()) for name in ("vector", "channels"))
        logits: Tensor = self.network(vectors.float(), channels.float())
        return logits

    def losses(self, random: Random) -> Iterator[tuple[Tensor, float]]:
        embeddings, types = self.mentions
        order = random.sample(range(len(types)), len(types))
        size = min(_MENTIONS_PER_STEP, 1 + len(types) // _MIN_STEPS)
        for start, end in equal_parts(len(types), size):
            batch = order[start:end]
            loss = cross_entropy(self._logits(embeddings[batch]), tensor(types[batch]))
            yield loss, len(batch) / len(types)

    def dev_scores(self) -> Scores:
        """Return the accuracy on gold mentions, each taken by itself."""
        embeddings, types = self.dev
        found = [
            self._logits(embeddings[start:end]).argmax(1).numpy(force=True)
            for start, end in equal_parts(len(types), _MENTIONS_PER_STEP)
        ]
        return {self.score_name: float(np.mean(np.concatenate(found) == types))}
