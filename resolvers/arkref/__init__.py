"""O'Connor and Heilman's ARKref: one antecedent per mention, the nearest in the tree."""

from collections.abc import Sequence
from functools import partial

from .. import Document, Mention, Resolution
from ..contract import Resolve
from .options import Options
from .resolver import DocumentResolver

__all__ = ["ABLATIONS", "Options", "load"]

# The variants that `harness ablate` tries.
ABLATIONS: dict[str, dict[str, object]] = {
    "no word lists": {"word_lists": False},
    "no gender check": {"gender": False},
    "no personhood check": {"personhood": False},
    "no number check": {"number": False},
    "no pronouns resolved": {"pronouns": False},
    "second person never resolved": {"second_person": False},
    "never pronoun to pronoun": {"pronoun_to_pronoun": False},
    "strict types between pronouns": {"strict_types": True},
    "grammatical person must agree": {"same_person": True},
    "no role appositives": {"role_appositives": False},
    "surface distance": {"distance": "surface"},
}


def load(options: Options) -> Resolve:
    """Return ARKref with these options."""
    return partial(_resolve, options)


def _resolve(options: Options, document: Document, mentions: Sequence[Mention]) -> Resolution:
    return DocumentResolver(document, mentions, options).run()
