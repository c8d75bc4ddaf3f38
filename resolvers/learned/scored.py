"""The networks' output for one mention, which is all that decoding needs of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorer.document import derived_head

from .. import Document, Mention
from ..neural.features import Array

# If having no antecedent is this likely, no entity can beat it.
UNLINKABLE = 0.5


class ScoredMention(NamedTuple):
    """A candidate mention, with the networks' output for its k possible antecedents."""

    mention: Mention
    # Whether it is more likely than not to be a mention. If not, it is output only when linked.
    is_likely: bool
    is_name: bool
    # MALE or FEMALE if it is a pronoun or has a title that shows one, and otherwise 0.
    gender: int
    # [k]: indices among the document's scored mentions. Any that is not earlier has probability 0.
    antecedents: Sequence[int]
    # [ablations, 1 + k]. Column 0 is for having no antecedent. Row 0 has all the pair features.
    # If reasons are wanted, each further row lacks one of GROUPS, and the last lacks them all.
    # A mention that cannot be linked needs no reasons, and just repeats row 0.
    probabilities: Array
    pair_features: Array  # [k, PAIR_FEATURES]
    # The probability of each of the scheme's entity types.
    types: Array = np.zeros(0, np.float32)


def with_tree_heads(document: Document, mentions: Sequence[ScoredMention]) -> list[ScoredMention]:
    """Replace the stand-in heads of a model that predicts none, since names are found by heads."""
    heads = (derived_head(scored.mention.nodes, document) for scored in mentions)
    return [
        scored._replace(mention=scored.mention._replace(head=head))
        for scored, head in zip(mentions, heads, strict=True)
    ]
