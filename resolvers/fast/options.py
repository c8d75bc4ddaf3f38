"""The fast resolver's options."""

from dataclasses import asdict, dataclass
from typing import Any

from ..learned import options as learned


@dataclass(frozen=True)
class Options:
    # A folder from `harness export` or `harness train fast`. By default, the shipped model.
    model: str | None = None
    # These are as for `learned`.
    threshold: float = 0.0
    vectors: bool = True
    trees: bool = True
    rules: bool = True
    names: bool = True
    speakers: bool = True
    # For training only, and also as for `learned`. All of the encoder is fine-tuned.
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    depth: int | None = None
    other_schemes: bool = False
    swap: bool = False
    epochs: int = 4
    teacher_epochs: int = 3
    rate: float = 0.0015
    encoder_rate: float = 0.0002

    def __post_init__(self) -> None:
        self.for_training()

    def for_resolving(self) -> learned.Options:
        inputs = self.vectors, self.trees, self.rules
        return learned.Options("", self.threshold, *inputs, self.names, self.speakers)

    def for_training(self) -> learned.Options:
        """A model is always trained with the encoder and trees, since it has a parser."""
        fixed: dict[str, Any] = {"model": "", "tune": "whole", "vectors": True, "trees": True}
        return learned.Options(**asdict(self) | fixed, debias=False)
