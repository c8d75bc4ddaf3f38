"""Bridging and non-referring expressions (Yu et al. 2023). Spans are always compared exactly."""

from ..alignment import Alignment
from ..counts import Counts
from ..links import non_referring_of, words_in


def anaphors(alignment: Alignment) -> Counts:
    """Mentions that are bridging anaphors on both sides."""
    key, response = alignment.bridges
    hits = len(key.keys() & response.keys())
    return Counts(hits, len(key), hits, len(response))


def mentions(alignment: Alignment) -> Counts:
    """Bridging anaphors that have the same antecedent on both sides."""
    key, response = alignment.bridges
    hits = len(key.items() & response.items())
    return Counts(hits, len(key), hits, len(response))


def entities(alignment: Alignment) -> Counts:
    """Bridging anaphors whose two antecedents are the same, or are in one entity of the key."""
    key, response = alignment.bridges
    pairs = [(key[anaphor], response[anaphor]) for anaphor in key.keys() & response.keys()]
    differing = [(first, second) for first, second in pairs if first != second]
    hits = len(pairs) - len(differing)
    if differing:
        entity_of = {words_in(m.nodes): k for k, entity in enumerate(alignment.key) for m in entity}
        hits += sum(a in entity_of and entity_of[a] == entity_of.get(b) for a, b in differing)
    return Counts(hits, len(key), hits, len(response))


def non_referring(alignment: Alignment) -> Counts:
    """Spans that are non-referring on both sides."""
    key, response = map(non_referring_of, alignment.documents)
    hits = len(key & response)
    return Counts(hits, len(key), hits, len(response))
