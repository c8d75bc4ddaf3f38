"""The learned resolver's options."""

from dataclasses import dataclass

from .. import neural


@dataclass(frozen=True)
class Options:
    # A folder from `harness train`, or a shipped model: gum or litbank.
    model: str = "gum"
    # The lowest probability at which a mention is linked.
    threshold: float = 0.0
    # The inputs, for training and resolving: the encoder's vectors, trees and the English rules.
    vectors: bool = True
    trees: bool = True
    rules: bool = True
    # With the rules: names are clustered first, and quotations get speakers.
    names: bool = True
    speakers: bool = True
    # For training only. `depth` is the encoder's highest layer to use.
    encoder: str = neural.DEFAULT_ENCODER
    depth: int | None = None
    # Later corpora are extra training data. The model predicts in the first corpus's scheme.
    other_schemes: bool = False
    epochs: int = 10
    # The peak learning rate.
    rate: float = 0.0015

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise ValueError("threshold must be from 0 to 1")
        if self.epochs < 1 or not self.rate > 0:
            raise ValueError("epochs and rate must be above 0")
