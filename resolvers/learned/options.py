"""The learned resolver's options."""

from dataclasses import dataclass

from .. import neural
from ..neural.options import TEACHER_EPOCHS, TUNED_LAYERS, Tune, check


@dataclass(frozen=True)
class Options:
    # A folder from `harness train`, or a shipped model: gum, litbank or large.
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
    # See `TrainingOptions`.
    debias: bool = True
    tune: Tune = "off"
    tuned_layers: int = TUNED_LAYERS
    encoder_rate: float | None = None
    teacher_epochs: int = TEACHER_EPOCHS
    # How many networks are trained over the one encoder. Their scores are averaged.
    seeds: int = 1
    # A model, as for `model`, whose scores are averaged with the new one's.
    partner: str | None = None
    # The share of the scores that comes from the partner.
    partner_share: float = 0.4
    # A model, as for `model`, whose network and adapters are trained further.
    start: str | None = None
    # Half of the time, a training document has its men and women swapped.
    swap: bool = False
    # A model, as for `model`, of which only the entity types are trained.
    types_for: str | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise ValueError("threshold must be from 0 to 1")
        check(self)
        if not 0 < self.partner_share < 1:
            raise ValueError("partner_share must be between 0 and 1")
        if self.start and self.seeds > 1:
            raise ValueError("start needs seeds=1")
        if self.seeds < 1:
            raise ValueError("seeds must be above 0")
        if self.tune != "off" and (self.seeds > 1 or not self.vectors):
            raise ValueError("tune needs seeds=1 and vectors=on")
        changes_links = self.tune != "off", self.seeds > 1, self.swap, self.partner, self.start
        if self.types_for and any(changes_links):
            raise ValueError(
                "types_for changes no link, so it takes no tune, seeds, swap, partner or start"
            )
