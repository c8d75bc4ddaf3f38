"""Candidate mentions: choosing them from the networks' scores, and their features.

A candidate is an anchor word, a slot and a span. The anchor is the head. In a corpus without
heads, it is the first word that is not in a nested mention. Slot 0 is the shortest mention on an
anchor, and slot 1 is the next, such as a coordination.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scorer import Mention
from scorer.spacing import Span

from ..english.features import ANIMACY, GENDER, NUMBER
from ..neural.features import Array, equal_parts
from .config import ModelConfig
from .rule_features import SIEVE_FIELDS
from .token_features import TEXT_FIELDS, TREE_FIELDS

# *Mr. John Smith* takes its gender from its title. A longer span may be about someone else.
_MAX_TITLED_WORDS = 3


class Spans(NamedTuple):
    """Each array is [mentions]. Positions count from the segment's start; `end` is excluded."""

    anchor: Array
    slot: Array
    start: Array
    end: Array


class BoundaryFeatures(NamedTuple):
    """For each mention, the words that may be its first (going left) and its last (going right)."""

    positions: Array  # [mentions, 2, reach]
    is_possible: Array  # [mentions, 2, reach]: the word is in the anchor's sentence
    is_proposed: Array  # [mentions, 2, PROPOSALS, reach]
    buckets: Array  # [reach]: of the distance from the anchor


class MentionInputs(NamedTuple):
    """What the network needs to embed mentions. Positions are as in `Spans`."""

    anchor: Array
    start: Array
    end: Array
    parent: Array  # -1 if it has none in the segment
    tags: Array  # [mentions, tags]

    @classmethod
    def of(cls, spans: Spans, mentions: Array) -> "MentionInputs":
        """`mentions` are the spans' `mention_features`."""
        anchor, _, start, end = spans
        return cls(anchor, start, end, mentions["parent_in_segment"], mentions["tags"])


def segments(tokens: Array, config: ModelConfig) -> list[Span]:
    """Split a document into about equal parts, between sentences unless one is very long."""
    sentences, cuts = tokens["sentence"], []
    for cut, _ in equal_parts(len(tokens), config.segment_words):
        sentence_start = int(np.searchsorted(sentences, sentences[cut]))
        cuts.append(sentence_start if cut - sentence_start < config.max_cut_shift else cut)
    return list(pairwise([*cuts, len(tokens)]))


def mention_table(mentions: Sequence[Mention], has_heads: bool) -> Array:
    """[mentions, 5]: anchor, slot, start, end and index in `mentions`, sorted in that order."""
    rows = []
    covered: set[int] = set()
    slots: Counter[int] = Counter()
    for index, mention in sorted(enumerate(mentions), key=lambda pair: len(pair[1].nodes)):
        words = [int(node) for node in mention.nodes]
        uncovered = (word for word in words if word not in covered)
        anchor = int(mention.head) if has_heads else next(uncovered, words[0])
        covered.update(words)
        rows.append((anchor, slots[anchor], mention.start, mention.end, index))
        slots[anchor] += 1
    return np.array(sorted(rows), np.int64).reshape(-1, 5)


def spans_in_segment(table: Array, start: int, end: int) -> tuple[Spans, Array]:
    """Return the table's mentions that are anchored in a segment, and their last column."""
    anchor, slot, first, after, labels = table[(table[:, 0] >= start) & (table[:, 0] < end)].T
    first, after = (edge.clip(start, end) - start for edge in (first, after))
    return Spans(anchor - start, slot, first, after), labels


def select_anchors(logits: Array, config: ModelConfig) -> Array:
    """[words, slots]: whether each is likely enough to be a candidate."""
    limit = config.base_candidates + int(config.candidates_per_word * len(logits))
    lowest_kept = np.sort(logits, axis=None)[-limit:][0]
    return np.greater_equal(logits, max(lowest_kept, config.min_anchor_logit))


def boundary_features(tokens: Array, anchor: Array, config: ModelConfig) -> BoundaryFeatures:
    steps = np.arange(config.max_reach)
    reached = anchor[:, None, None] + np.stack([-steps, steps])
    positions = reached.clip(0, len(tokens) - 1)
    sentence = tokens["sentence"]
    return BoundaryFeatures(
        positions,
        (reached == positions) & (sentence[positions] == sentence[anchor, None, None]),
        tokens["proposals"][anchor].swapaxes(1, 2)[..., None] == steps + 1,
        _log_buckets(steps + 1, config.reach_buckets_per_doubling, config.reach_buckets),
    )


def _log_buckets(values: Array, per_doubling: float, count: int) -> Array:
    buckets: Array = (per_doubling * np.log2(values)).astype(np.int64)
    return buckets.clip(max=count - 1)


def best_spans(anchor: Array, slot: Array, boundary_scores: Array) -> Spans:
    before, after = boundary_scores.argmax(2).T
    return Spans(anchor, slot, anchor - before, anchor + after + 1)


def without_crossings(spans: Spans, logits: Array, sentences: Array) -> Spans:
    """Trim each span that crosses a likelier one, and drop each that repeats a likelier one."""
    accepted: dict[int, list[Span]] = defaultdict(list)
    kept = []
    likeliest_first = np.argsort(-logits, kind="stable")
    for anchor, slot, start, end in np.column_stack(spans)[likeliest_first].tolist():
        others = accepted[sentences[anchor]]
        while crossed := next((other for other in others if _cross(other, (start, end))), None):
            edge = crossed[0] if start < crossed[0] else crossed[1]
            start, end = (start, edge) if anchor < edge else (edge, end)
        if (start, end) not in others:
            others.append((start, end))
            kept.append((anchor, slot, start, end))
    return Spans(*np.array(sorted(kept), np.int64).reshape(-1, 4).T)


def _cross(a: Span, b: Span) -> bool:
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


def mention_features(
    tokens: Array, spans: Spans, logits: Array | None, config: ModelConfig
) -> Array:
    """Return a record for each candidate in a segment.

    It has the anchor's TEXT_FIELDS and TREE_FIELDS, the SIEVE_FIELDS of the sieve's mention that
    is nearest in length, and the fields below.

    Args:
        tokens: The segment's token features.
        spans: The candidates.
        logits: [words, slots] from the network, or None if the mentions are given and so certain.
        config: The model's configuration.
    """
    anchor, slot, start, end = spans
    anchors, length, offset = tokens[anchor], end - start, tokens["position"][0]
    slot = slot.clip(max=config.slots - 1)
    nearest = np.abs(anchors["sieve"]["sieve_length"] - length[:, None]).argmin(1)
    sieve = tokens["sieve"][anchor, nearest]
    form_sums = _running_sums(tokens["form"] * tokens["is_word"])
    parent = anchors["parent"] - 1 - offset
    # A pronoun shows its gender only if it is the whole mention: *his* says nothing of *his aunt*.
    is_titled = (tokens["is_title"][start] > 0) & (length <= _MAX_TITLED_WORDS)
    logit = np.full(len(anchor), np.inf) if logits is None else logits[anchor, slot]
    fields = {name: anchors[name] for name in TEXT_FIELDS + TREE_FIELDS}
    fields |= {name: sieve[name] for name in SIEVE_FIELDS}
    fields |= {
        "start": offset + start,  # in the document
        "end": offset + end,
        "text": form_sums[end] - form_sums[start],  # a hash of its words
        "content_words": _content_words(tokens, spans, config.content_words),
        "is_name": anchors["is_name"] | tokens["is_name"][end - 1],
        "stated_gender": tokens["stated_gender"][start] * ((length == 1) | is_titled),
        "log_probability": -np.logaddexp(0, -logit),  # of being a mention at all
        "parent_in_segment": np.where((parent >= 0) & (parent < len(tokens)), parent, -1),
        "tags": _mention_tags(slot, length, sieve, config),
    }
    columns = [(name, column.dtype, column.shape[1:]) for name, column in fields.items()]
    mentions = np.empty(len(anchor), columns)
    for name, column in fields.items():
        mentions[name] = column
    return mentions


def _running_sums(values: Array) -> Array:
    """[1 + values]: the sum of the values before each position."""
    return np.concatenate([[0], values.cumsum()])


def _content_words(tokens: Array, spans: Spans, count: int) -> Array:
    """[mentions, count]: the forms of each mention's first content words, padded with 0."""
    is_content = (tokens["is_word"] > 0) & (tokens["is_function_word"] == 0)
    forms = np.pad(tokens["form"][is_content], (0, count))
    before = _running_sums(is_content)
    indices = before[spans.start, None] + np.arange(count)
    return np.where(indices < before[spans.end, None], forms[indices], 0)


def _mention_tags(slot: Array, length: Array, sieve: Array, config: ModelConfig) -> Array:
    """[mentions, tags]: the numbers that the network embeds for each mention."""
    bucket = _log_buckets(length, config.length_buckets_per_doubling, config.length_buckets)
    passes, agreement = sieve["sieve_pass"], sieve["sieve_agreement"]
    tags = (
        config.slot_tag_offset + slot,
        config.length_tag_offset + bucket,
        sieve["sieve_category"],
        sieve["sieve_status"],
        (config.pass_tag_offset + passes) * (passes > 0),
        (config.agreement_tag_offset + (agreement & (NUMBER | GENDER | ANIMACY))) * (agreement > 0),
    )
    return np.column_stack(tags)
