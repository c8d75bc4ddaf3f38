"""Features from the English rules: spans that the trees propose, and the sieve's analysis."""

import numpy as np

from scorer import Document

from .. import sieve
from ..english.detection import NOMINAL_TAGS, MentionOptions, detect
from ..english.spans import Spans
from ..neural.features import Array, hash_of

# A word proposes its phrase, the coordination that it starts, and its clause.
PROPOSALS = 3
# Trained weights depend on this order, so add a new pass at the end.
PASSES = (
    *("speaker", "exact", "relaxed", "appos", "pred", "relpron", "acronym", "reflexive"),
    *("extraposition", "strict_a", "strict_b", "strict_c", "elaboration", "proper_head"),
    *("relaxed_head", "demonym", "hypernym", "cataphora", "pronoun", "demonstrative", "deixis"),
)
# What is kept of each of the sieve's mentions. Numbers and positions count from 1.
SIEVE_FIELDS = [
    "sieve_length",
    "sieve_entity",
    "sieve_antecedent",  # the position of its head
    "sieve_pass",  # in PASSES
    "sieve_agreement",  # the entity's bits, as in english.features
    "sieve_category",
    "sieve_status",  # its entity's size, and whether it is linked or hidden
    "sieve_speaker",
    "sieve_addressee",
]
SIEVE = np.dtype([(name, np.int64) for name in SIEVE_FIELDS])
_MAX_ENTITY_SIZE = 9


def proposed_spans(document: Document) -> Array:
    """[words, PROPOSALS, 2]: 1 + the words that a span has before and after the word, or 0."""
    spans = Spans(document)
    reaches = np.zeros((len(document.forms), PROPOSALS, 2), np.int64)
    for at, word in enumerate(document.words):
        if not document.children[at]:
            reaches[at, 0] = 1
            continue
        clause = None if word.upos in NOMINAL_TAGS and word.depth else spans.clause(word)
        for kind, span in enumerate([spans.phrase(word), spans.group(word), clause]):
            if span:
                reaches[at, kind] = at + 1 - span.start, span.end - at
    return reaches


# The network was trained on the sieve's entities without these passes. Decoding does their work.
_SIEVE_OPTIONS = sieve.Options(names=False, quotations=False)


def sieve_features(document: Document) -> Array:
    """[words, 2] of SIEVE: the shortest and the longest of the sieve's mentions with each head."""
    mentions = detect(document, MentionOptions()).mentions
    discourse = sieve.run_passes(document, mentions, _SIEVE_OPTIONS)
    resolution = discourse.resolution()
    first_links = {link.mention: link for link in reversed(resolution.links)}
    entity_numbers: dict[object, int] = {}
    features = np.zeros((len(document.forms), 2), SIEVE)
    for phrase in sorted(discourse.all_phrases, key=lambda phrase: phrase.end - phrase.start):
        entity, link = discourse.entity(phrase), first_links.get(phrase.mention)
        head = phrase.head.position
        size = min(len(entity.members), _MAX_ENTITY_SIZE).bit_length()
        speech = discourse.speech_contexts[head]
        row = (
            phrase.end - phrase.start,
            entity_numbers.setdefault(entity, len(entity_numbers) + 1),
            int(link.antecedent.head) + 1 if link else 0,
            PASSES.index(link.rule) + 1 if link and link.rule in PASSES else 0,
            entity.features,
            hash_of(f"category {phrase.category}") if phrase.category else 0,
            hash_of(f"status {size} {bool(link)} {phrase.mention in resolution.hidden}"),
            hash_of(speech.speaker_id),
            hash_of(speech.addressee_id) if speech.addressee_id else 0,
        )
        if not features["sieve_length"][head, 0]:
            features[head, 0] = row
        features[head, 1] = row
    return features
