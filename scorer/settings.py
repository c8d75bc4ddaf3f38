"""The options that a score depends on."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from .problems import InputError

Match: TypeAlias = Literal["head", "partial", "exact"]
Zeros: TypeAlias = Literal["dependent", "linear"]
Heads: TypeAlias = Literal["auto", "declared", "tree"]
Average: TypeAlias = Literal["corpus", "documents"]
Trait: TypeAlias = Literal["head-tag", "mention-length", "entity-size", "distance"]


@dataclass(frozen=True)
class Settings:
    """The scoring options, which `scorer.score` describes."""

    # None means the default, which `choose_match` fills in once it has seen the key.
    match: Match | None = None
    singletons: bool = False
    zeros: Zeros = "dependent"
    heads: Heads = "auto"
    average: Average = "corpus"
    # Also count each document separately for each class of this trait.
    by: Trait | None = None

    def __post_init__(self) -> None:
        choices = {"match": Match, "zeros": Zeros, "heads": Heads, "average": Average, "by": Trait}
        for name, kind in choices.items():
            value = getattr(self, name)
            if value not in get_args(kind) and not (value is None and name in ("match", "by")):
                raise InputError(f"{name} is {value!r}. Choose from {', '.join(get_args(kind))}.")
