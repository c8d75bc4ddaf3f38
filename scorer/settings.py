"""The options that a score depends on."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from .problems import InputError

Match: TypeAlias = Literal["head", "partial", "exact"]
Zeros: TypeAlias = Literal["dependent", "linear"]
Heads: TypeAlias = Literal["auto", "declared", "tree"]
Average: TypeAlias = Literal["corpus", "documents"]
Across: TypeAlias = Literal["all", "topic"]
Trait: TypeAlias = Literal["head-tag", "mention-length", "entity-size", "distance"]
# The options that go beyond identity within a document, as signatures and stored runs name them.
EXTENSIONS = "split-antecedents", "deixis", "across-documents"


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
    # Set these three with `extended`.
    split_antecedents: bool = False
    deixis: bool = False
    across_documents: Across | None = None

    def __post_init__(self) -> None:
        choices = {"match": Match, "zeros": Zeros, "heads": Heads, "average": Average, "by": Trait}
        optional = "match", "by", "across_documents"
        for name, kind in (choices | {"across_documents": Across}).items():
            value = getattr(self, name)
            if value not in get_args(kind) and not (value is None and name in optional):
                raise InputError(f"{name} is {value!r}. Choose from {', '.join(get_args(kind))}.")
        if self.by and self.split_antecedents:
            raise InputError(f"split antecedents and deixis cannot be broken down by {self.by}.")

    def extended(
        self, split_antecedents: bool, deixis: bool, across_documents: Across | None
    ) -> "Settings":
        """Add what goes beyond identity within a document, and the options that it implies.

        As in the Universal Anaphora scorer, deixis is scored with split antecedents, and those
        with singletons.
        """
        return replace(
            self,
            singletons=self.singletons or split_antecedents or deixis,
            split_antecedents=split_antecedents or deixis,
            deixis=deixis,
            across_documents=across_documents,
        )

    @property
    def extensions(self) -> dict[str, str]:
        """Those of the options of `extended` that are in use, as a signature names them."""
        values = "yes" * self.split_antecedents, "yes" * self.deixis, self.across_documents
        return {name: value for name, value in zip(EXTENSIONS, values, strict=True) if value}
