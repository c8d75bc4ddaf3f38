"""The training loop: seeded, resumable, and keeping the epoch that is best on dev."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any, Protocol, TypeVar

import torch
from rich.console import Console
from rich.progress import Progress
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from scorer.files import atomic_write

from .model_folder import trained_weights
from .torch_encoder import TorchEncoder
from .tuning import TrainableEncoder

T = TypeVar("T")
Scores = dict[str, float]
_CHECKPOINT_VERSION = 1


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _progress() -> Progress:
    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def with_progress(items: Iterable[T], description: str) -> Iterator[T]:
    with _progress() as progress:
        yield from progress.track(items, description=description)


@contextmanager
def work_folder(folder: Path) -> Iterator[Path]:
    """Make a folder for vectors and the checkpoint. It is removed only if training finishes."""
    work = folder / "unfinished"
    work.mkdir(parents=True, exist_ok=True)
    yield work
    shutil.rmtree(work)


class Task(Protocol):
    """What a network is trained to do."""

    def losses(self, random: Random) -> Iterable[tuple[Tensor, float]]:
        """Yield the loss of each step of one epoch, with the share of the epoch that it covers."""

    def dev_scores(self) -> Scores:
        """Score the network on dev. The first figure decides which epoch is kept."""


@dataclass(frozen=True)
class TrainingConfig:
    epochs: int
    learning_rate: float
    seed: int
    # Everything else that the result depends on. A checkpoint with other inputs is not resumed.
    inputs: Mapping[str, Any]
    # What is trained, if a model is made in several runs. Each has its own checkpoint.
    stage: str = ""
    # The share of the steps in which the learning rate rises. It then falls linearly to 0.
    warm_up: float = 0.03
    # Multiplies the learning rates of both the network and the encoder.
    rate_factor: float = 1
    betas: tuple[float, float] = (0.9, 0.98)
    weight_decay: float = 0.05
    max_gradient_norm: float = 1.0

    def for_teacher(self, epochs: int) -> "TrainingConfig":
        """Return the stage on a teacher's labels, which comes before this one."""
        return replace(self, epochs=epochs, stage=f"{self.stage} teacher".strip())


def fit(
    network: nn.Module,
    task: Task,
    config: TrainingConfig,
    work: Path,
    encoder: TorchEncoder | None = None,
) -> Scores:
    """Train the network, leave it with its best epoch's weights, and return that epoch's scores.

    A checkpoint is written to the folder `work` after each epoch, and resumed if one is there.
    A `TrainableEncoder` is trained along with the network.
    """
    tuned = encoder if isinstance(encoder, TrainableEncoder) else None
    checkpoint = work / ("-".join(["checkpoint", *config.stage.split()]) + ".safetensors")
    run = _TrainingRun(network, tuned, task, config, checkpoint)
    run.resume()
    # Gradients fade to denormal numbers along an LSTM, and a CPU is very slow with those.
    torch.set_flush_denormal(True)
    while len(run.history) < config.epochs:
        run.train_epoch()
    torch.set_flush_denormal(False)
    run.load(run.best)
    return run.history[run.best_epoch] | {"epoch": run.best_epoch + 1}


class _TrainingRun:
    def __init__(
        self,
        network: nn.Module,
        encoder: TrainableEncoder | None,
        task: Task,
        config: TrainingConfig,
        checkpoint: Path,
    ) -> None:
        self._network, self._encoder, self._task = network, encoder, task
        self._config, self._checkpoint = config, checkpoint
        self._prefix = f"{config.stage}, " if config.stage else ""
        self._weights = trained_weights(network, encoder)
        groups: list[dict[str, Any]] = [{"params": list(network.parameters())}]
        self._rates = [config.learning_rate]
        if encoder:
            groups.append({"params": list(encoder.weights.values())})
            self._rates.append(encoder.learning_rate)
        self._optimiser = torch.optim.AdamW(
            groups, betas=config.betas, weight_decay=config.weight_decay, fused=True
        )
        self._identity = json.dumps([_CHECKPOINT_VERSION, asdict(config)])
        self.history: list[Scores] = []
        self.best: dict[str, Tensor] = {}

    @property
    def best_epoch(self) -> int:
        figures = [next(iter(scores.values())) for scores in self.history]
        return max(range(len(figures)), key=lambda epoch: (figures[epoch], epoch))

    def load(self, weights: Mapping[str, Tensor]) -> None:
        for name, weight in self._weights.items():
            weight.copy_(weights[name])
        self._set_training(False)

    def _set_training(self, mode: bool) -> None:
        self._network.train(mode)
        if self._encoder:
            self._encoder.train(mode)

    def train_epoch(self) -> None:
        config, started = self._config, perf_counter()
        epoch = len(self.history)
        title = f"{self._prefix}epoch {epoch + 1} of {config.epochs}"
        # Seed each epoch, so that a resumed run gives the same model as an uninterrupted one.
        random = Random(f"{config.seed} {epoch}")
        torch.manual_seed(random.getrandbits(63))
        self._set_training(True)
        mean_loss = done = 0.0
        with _progress() as progress:
            bar = progress.add_task(title, total=1)
            for loss, share in self._task.losses(random):
                self._step(loss, (epoch + done + share / 2) / config.epochs)
                done += share
                mean_loss += share * loss.item()
                progress.update(bar, completed=done)
        self._set_training(False)
        with torch.no_grad():
            self.history.append(self._task.dev_scores())
        if self.best_epoch == epoch:
            # Round to half precision, as a model folder does.
            self.best = {key: value.half().cpu() for key, value in self._weights.items()}
        self._save()
        figures = ", ".join(f"{name} {100 * value:.2f}" for name, value in self.history[-1].items())
        log(f"{title}: loss {mean_loss:.3f}; dev {figures}; {perf_counter() - started:.0f} s")

    def _step(self, loss: Tensor, progress: float) -> None:
        config = self._config
        factor = config.rate_factor * min(progress / config.warm_up, 1 - progress)
        for group, rate in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * factor
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        for group in self._optimiser.param_groups:
            nn.utils.clip_grad_norm_(group["params"], config.max_gradient_norm)
        self._optimiser.step()

    def _save(self) -> None:
        parts = {"now": self._weights, "best": self.best}
        parts |= self._optimiser.state_dict()["state"]
        tensors = {
            f"{part}/{key}": value.cpu().contiguous()
            for part in parts
            for key, value in parts[part].items()
        }
        metadata = {"identity": self._identity, "history": json.dumps(self.history)}
        with atomic_write(self._checkpoint) as stream:
            stream.write(save(tensors, metadata))

    def resume(self) -> None:
        parts: dict[str, dict[str, Tensor]] = {}
        try:
            with safe_open(self._checkpoint, "pt") as file:
                metadata = file.metadata()
                for key in file.keys():  # noqa: SIM118 (it is not a dict)
                    part, _, name = key.partition("/")
                    parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
        except (OSError, SafetensorError):
            return
        if metadata["identity"] != self._identity:
            log("The unfinished run in this folder had other inputs, so training starts again.")
            return
        self.load(parts.pop("now"))
        self.best, self.history = parts.pop("best"), json.loads(metadata["history"])
        state = {int(number): tensors for number, tensors in parts.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state})
        log(f"Resuming after {self._prefix}epoch {len(self.history)}.")
