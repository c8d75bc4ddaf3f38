"""Deterministic passes over UD trees, the surest first, with a reason for every link.

This is a multi-pass sieve after Raghunathan et al. 2010 and Lee et al. 2013. Each pass is a
function that links mentions in a shared `Discourse`, and has an option that switches it off.
"""

from collections.abc import Callable, Sequence
from functools import partial

from .. import CastMember, Document, Mention, Resolution
from ..contract import Resolve
from . import (
    clauses,
    constructions,
    head_match,
    identity_passes,
    lexical_match,
    name_match,
    pronouns,
    text_match,
)
from .discourse import Discourse
from .options import Options
from .speaker_match import speaker

__all__ = ["ABLATIONS", "PASSES", "Options", "load"]

# The passes by name, in the order in which they run.
PASSES: dict[str, Callable[[Discourse], None]] = {
    "names": identity_passes.names,
    "speaker": speaker,
    "exact": text_match.exact,
    "relaxed": text_match.relaxed,
    "appos": constructions.appos,
    "pred": constructions.pred,
    "relpron": constructions.relpron,
    "acronym": text_match.acronym,
    "reflexive": constructions.reflexive,
    "extraposition": clauses.extraposition,
    "strict_a": head_match.strict_a,
    "strict_b": head_match.strict_b,
    "strict_c": head_match.strict_c,
    "elaboration": head_match.elaboration,
    "proper_head": name_match.proper_head,
    "relaxed_head": name_match.relaxed_head,
    "demonym": lexical_match.demonym,
    "hypernym": lexical_match.hypernym,
    "cataphora": pronouns.cataphora,
    "pronoun": pronouns.pronoun,
    "demonstrative": pronouns.demonstrative,
    "deixis": clauses.deixis,
    "quotations": identity_passes.quotations,
}
# The variants that `harness ablate` tries, besides switching each pass on or off.
ABLATIONS: dict[str, dict[str, object]] = {
    "Hobbs order": {"order": "hobbs"},
    "salience order": {"order": "salience"},
    "recency order": {"order": "recency"},
    "window of 1": {"window": 1},
    "window of 5": {"window": 5},
    "no animacy preference": {"prefer_animate": False},
    "no notional they": {"notional_they": False},
    "no weather it": {"it_weather": False},
    "with clausal it": {"it_clause": True},
    "no object it": {"it_object": False},
    "with event it": {"it_event": True},
    "no ban on indefinites": {"ban_indefinite": False},
    "no ban on quantifiers": {"ban_quantified": False},
    "all compounds as mentions": {"compounds": True},
    "appositions in spans": {"appositions": True},
}


def load(options: Options) -> Resolve:
    """Return the sieve with these options."""
    return partial(_resolve, options)


def _resolve(
    options: Options,
    document: Document,
    mentions: Sequence[Mention],
    cast: Sequence[CastMember] = (),
) -> Resolution:
    return run_passes(document, mentions, options, cast).resolution()


def run_passes(
    document: Document,
    mentions: Sequence[Mention],
    options: Options,
    cast: Sequence[CastMember] = (),
) -> Discourse:
    """Run the passes that are switched on, and return the state that they leave."""
    discourse = Discourse(document, mentions, options, cast)
    for name, run in PASSES.items():
        if getattr(options, name):
            discourse.rule = name
            run(discourse)
    return discourse
