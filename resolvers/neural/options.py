"""The training options that the resolver and the parser have in common. They need no torch."""

from typing import Literal, Protocol, TypeAlias

Tune: TypeAlias = Literal["off", "adapters", "whole"]
TUNED_LAYERS, TEACHER_EPOCHS = 4, 2


class TrainingOptions(Protocol):
    @property
    def debias(self) -> bool:
        """Whether to remove gender stereotypes from the encoder, if it has debiasers."""

    @property
    def tune(self) -> Tune:
        """What is trained of the encoder."""

    @property
    def tuned_layers(self) -> int:
        """How many of the highest layers in use get adapters."""

    @property
    def encoder_rate(self) -> float | None:
        """The encoder's peak learning rate. None is the usual one for `tune`."""

    @property
    def rate(self) -> float:
        """The peak learning rate of the networks over the encoder."""

    @property
    def epochs(self) -> int:
        """The epochs on gold."""

    @property
    def teacher_epochs(self) -> int:
        """The epochs on a teacher's labels, which come first."""


def check(options: TrainingOptions) -> None:
    for name in ("epochs", "rate", "teacher_epochs", "tuned_layers", "encoder_rate"):
        if (value := getattr(options, name)) is not None and not 0 < value < float("inf"):
            raise ValueError(f"{name} must be above 0")
    if options.tune == "off" and options.encoder_rate:
        raise ValueError("encoder_rate needs tune=adapters or tune=whole")
    if options.tune != "adapters" and options.tuned_layers != TUNED_LAYERS:
        raise ValueError("tuned_layers needs tune=adapters")
