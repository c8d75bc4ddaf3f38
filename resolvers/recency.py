"""A baseline: link each pronoun to the nearest earlier mention that agrees."""

from collections.abc import Sequence

from . import Document, Evidence, Link, Mention, Resolution
from .english.features import disagreement, shared_features
from .english.phrases import Phrase, phrases_of


def resolve(document: Document, mentions: Sequence[Mention]) -> Resolution:
    phrases = phrases_of(document, mentions)
    # Only the latest mention with each set of features is kept, so a book takes linear time.
    latest: dict[int, Phrase] = {}
    links = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.head.position):
        candidates = reversed(latest.values()) if phrase.pronoun else ()
        for other in candidates:
            if not (disagreement(phrase.features, other.features) or other.contains(phrase)):
                shared = shared_features(phrase.features, other.features)
                evidence = Evidence("the nearest mention that agrees: {}", shared)
                links.append(Link(phrase.mention, other.mention, "nearest", evidence))
                break
        # Remove the old entry first, so that the dict stays in order of recency.
        latest.pop(phrase.features, None)
        latest[phrase.features] = phrase
    features = {phrase.mention: phrase.feature_names for phrase in phrases}
    return Resolution.from_links(mentions, links, features=features)
