"""Control: link each pronoun to the nearest earlier mention that agrees."""

from collections.abc import Sequence

from . import Document, Evidence, Link, Mention, Resolution
from .english.features import agreement, clash
from .english.phrases import Phrase, analyse


def resolve(document: Document, mentions: Sequence[Mention]) -> Resolution:
    phrases = analyse(document, mentions)
    # Only the latest mention with each set of features can be the nearest, so a book stays linear.
    latest: dict[int, Phrase] = {}
    links = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.head.position):
        for other in reversed(latest.values()) if phrase.pronoun else ():
            if not clash(phrase.features, other.features) and not other.contains(phrase):
                agreed = agreement(phrase.features, other.features)
                evidence = Evidence("the nearest mention that agrees: {}", agreed)
                links.append(Link(phrase.mention, other.mention, "nearest", evidence))
                break
        latest.pop(phrase.features, None)
        latest[phrase.features] = phrase
    features = {phrase.mention: phrase.feature_names for phrase in phrases}
    return Resolution.from_links(mentions, links, features=features)
