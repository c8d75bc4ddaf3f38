"""The settings of a run, in a module that is quick to import for the command line."""

from dataclasses import dataclass, field
from typing import get_args

from scorer import InputError
from scorer.formats.lines import FilePath
from scorer.guard import note_input
from scorer.settings import Settings

from ..corpora.extensions import Markup
from .cast_table import CastTable


@dataclass(frozen=True)
class RunSettings:
    """The options that commands share. Most fields are named after their flags."""

    scoring: Settings = field(default_factory=Settings)
    trees: FilePath | None = None
    parser: str | None = None
    gold_mentions: bool = False
    strict: bool = False
    key_format: str | None = None
    response_format: str | None = None
    cache: FilePath | None = None
    keep_going: bool = False
    jobs: int = 1
    repair: bool = False
    # Only count the requests that would be sent. Every resolution is then empty.
    dry_run: bool = False
    cast: CastTable | None = None
    # That of every text. If it is None, a file's extension decides.
    markup: Markup | None = None

    def __post_init__(self) -> None:
        if self.markup not in (None, *get_args(Markup)):
            raise InputError(f"markup is {self.markup!r}. Choose from markdown, html.")
        if self.trees and self.parser:
            raise InputError("give --trees or --parser, not both.")
        if self.parser:
            # A worker may be the one that reads it.
            note_input(self.parser)
