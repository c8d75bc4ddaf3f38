"""Decoding: from the networks' scores to entities, with names and speakers taken into account.

It runs no network and never changes its input, so the same scores can be decoded more than once.
"""

from collections.abc import Collection, Sequence

from .. import CastMember, Document, Mention, Resolution
from ..english.identities import Identities
from ..english.speech.characters import Antecedents
from .config import Scheme
from .linking import Linker
from .options import Options
from .scored import ScoredMention

# Less likely antecedents are no evidence for a speaker.
_MIN_PROBABILITY = 0.01


def decode(
    document: Document,
    mentions: Sequence[ScoredMention],
    scheme: Scheme,
    options: Options,
    cast: Sequence[CastMember] = (),
) -> Resolution:
    """Return the document's entities, with their links, reasons and quotations.

    Names are clustered first. If there are quotations, a first pass finds the characters, and a
    second knows who speaks. `options.rules` must be off unless the model was trained with them.
    """
    identities = identities_of(document, mentions, options, cast)
    if not identities.turns:
        return Linker(mentions, identities, identities.ties, options).resolution(scheme)
    speech = identities.speech(*first_pass(mentions, identities, options))
    linker = Linker(mentions, identities, [*identities.ties, *speech.ties], options)
    return linker.resolution(scheme, speech.quotations)


def identities_of(
    document: Document,
    mentions: Sequence[ScoredMention],
    options: Options,
    cast: Sequence[CastMember] = (),
) -> Identities:
    """Return what names and quotations show. Without the English rules, that is nothing."""
    has_rules = options.rules and options.trees and document.has_tree
    listed = {mention for member in cast for mention in member.mentions}
    likely = [scored.mention for scored in mentions if scored.is_likely or scored.mention in listed]
    names, speech = has_rules and options.names, has_rules and options.speakers
    return Identities(document, likely, cast, names, speech)


def first_pass(
    mentions: Sequence[ScoredMention], identities: Identities, options: Options
) -> tuple[Sequence[Collection[Mention]], Antecedents]:
    """Return the entities without the *I* and *you* of quotations, and the likely antecedents."""
    antecedents = {}
    for scored in mentions:
        pairs = zip(scored.antecedents, scored.probabilities[0, 1:].tolist(), strict=True)
        likely = ((mentions[at].mention, p) for at, p in pairs if p > _MIN_PROBABILITY)
        antecedents[scored.mention] = [x for x in likely if x[0] not in identities.deferred]
    linker = Linker(mentions, identities, identities.ties, options, is_first_pass=True)
    return linker.entities(keeps_singletons=True), antecedents
