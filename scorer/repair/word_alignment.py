"""Aligning the tokens of a model's copy of a text with the text's own words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from ..problems import quoted
from ..spacing import ASCII_QUOTES
from .record import CUT_OFF, DROPPED, EXTRA_TEXT, Repair

# Fewer equal words than this, far from the rest, may be a chance match in the model's own prose.
_MIN_MATCH = 3
# How many tokens beyond the first and the last equal ones may still belong to the copy.
_MARGIN = 8
# The comparison is quadratic, so a gap is skipped if its two lengths multiply to more.
_LARGEST_GAP = 250_000


class Alignment(NamedTuple):
    # Each token's words. An added token has an empty range, at the word after it.
    words: Sequence[range]
    repairs: Sequence[Repair]
    # How many words are spelt as in the text, and the position after the last that was copied.
    matched: int
    reached: int


def align(tokens: Sequence[str], forms: Sequence[str]) -> Alignment:
    if list(tokens) == list(forms):
        return Alignment(
            [range(at, at + 1) for at in range(len(forms))], (), len(forms), len(forms)
        )
    plain_tokens, plain_forms = list(map(_normalise, tokens)), list(map(_normalise, forms))
    blocks = _without_strays(list(_equal_blocks(plain_tokens, plain_forms)))
    placed = {a + at: range(b + at, b + at + 1) for a, b, size in blocks for at in range(size)}
    for gap_tokens, gap_words, is_whole in _gaps(blocks, len(tokens), len(forms)):
        found = _align_by_letters(plain_tokens, plain_forms, gap_tokens, gap_words)
        placed |= found | (_align_in_order(found, gap_tokens, gap_words) if is_whole else {})
    words: list[range] = []
    for at in range(len(tokens)):
        following = words[-1].stop if words else 0
        words.append(placed.get(at, range(following, following)))
    reached = max((covered.stop for covered in words), default=0)
    reached = len(forms) if reached and len(forms) - reached < _MIN_MATCH else reached
    correct = {
        w
        for at, token_words in placed.items()
        for w in token_words
        if plain_forms[w] in plain_tokens[at]
    }
    return Alignment(words, list(_repairs(tokens, forms, words, reached)), len(correct), reached)


def _normalise(form: str) -> str:
    return "".join(unicodedata.normalize("NFC", form).translate(ASCII_QUOTES).casefold().split())


def _equal_blocks(tokens: Sequence[str], forms: Sequence[str]) -> Iterator[Match]:
    """Yield the runs of equal words. A first pass ignores common words, for speed."""
    for tag, a, a_end, b, b_end in SequenceMatcher(None, tokens, forms).get_opcodes():
        if tag == "equal":
            yield Match(a, b, a_end - a)
        elif (a_end - a) * (b_end - b) <= _LARGEST_GAP:
            inner = SequenceMatcher(None, tokens[a:a_end], forms[b:b_end], autojunk=False)
            yield from (Match(a + i, b + j, n) for i, j, n in inner.get_matching_blocks() if n)


def _without_strays(blocks: list[Match]) -> list[Match]:
    """Drop short matches at either end that are out of step with the rest."""

    def is_stray(block: Match, first: Match, second: Match) -> bool:
        distances = second.a - first.a - first.size, second.b - first.b - first.size
        return block.size < _MIN_MATCH and abs(distances[0] - distances[1]) >= _MIN_MATCH

    while len(blocks) > 1 and is_stray(blocks[-1], *blocks[-2:]):
        blocks.pop()
    while len(blocks) > 1 and is_stray(blocks[0], *blocks[:2]):
        blocks.pop(0)
    return blocks


def _gaps(blocks: Sequence[Match], tokens: int, words: int) -> Iterator[tuple[range, range, bool]]:
    """Yield the tokens and words between equal runs, and whether they must correspond."""
    if not blocks:
        yield range(tokens), range(words), False
        return
    a, b, _ = blocks[0]
    reach = b + 1 if b < _MIN_MATCH else _MARGIN
    yield (
        range(max(0, a - (b and reach)), a),
        range(max(0, b - _MARGIN), b),
        b < _MIN_MATCH and a <= b,
    )
    for (a, b, size), after in pairwise(blocks):
        yield range(a + size, after.a), range(b + size, after.b), True
    a, b = blocks[-1].a + blocks[-1].size, blocks[-1].b + blocks[-1].size
    is_whole = words - b < _MIN_MATCH and tokens - a <= words - b
    yield range(a, min(tokens, a + _MARGIN)), range(b, min(words, b + _MARGIN)), is_whole


def _align_by_letters(
    tokens: Sequence[str], forms: Sequence[str], gap_tokens: range, gap_words: range
) -> dict[int, range]:
    """Align the words of a gap that were joined, split or respelt, by their shared letters."""
    token_at = [at for at in gap_tokens for _ in tokens[at]]
    word_at = [at for at in gap_words for _ in forms[at]]
    if not 0 < len(token_at) * len(word_at) <= _LARGEST_GAP:
        return {}
    letters = (
        "".join(tokens[gap_tokens.start : gap_tokens.stop]),
        "".join(forms[gap_words.start : gap_words.stop]),
    )
    shared = Counter(
        (token_at[a + at], word_at[b + at])
        for a, b, size in SequenceMatcher(None, *letters, autojunk=False).get_matching_blocks()
        if size >= _MIN_MATCH or size == min(map(len, letters))
        for at in range(size)
    )
    found: dict[int, range] = {}
    for (token, word), count in shared.items():
        if 2 * count > min(len(tokens[token]), len(forms[word])):
            found[token] = range(found[token].start if token in found else word, word + 1)
    return found


def _align_in_order(
    found: dict[int, range], gap_tokens: range, gap_words: range
) -> dict[int, range]:
    """Align each remaining token of a gap with the next remaining word."""
    anchors = [
        (gap_tokens.start - 1, range(gap_words.start, gap_words.start)),
        *found.items(),
        (gap_tokens.stop, range(gap_words.stop, gap_words.stop)),
    ]
    return {
        token: range(word, word + 1)
        for (a, before), (b, after) in pairwise(anchors)
        for token, word in zip(range(a + 1, b), range(before.stop, after.start), strict=False)
    }


def _repairs(
    tokens: Sequence[str], forms: Sequence[str], words: Sequence[range], reached: int
) -> Iterator[Repair]:
    kept = [at for at, covered in enumerate(words) if covered]
    if not kept:
        return
    for prose, word in (tokens[: kept[0]], 0), (tokens[kept[-1] + 1 :], reached - 1):
        yield from [Repair(EXTRA_TEXT, word, quoted(" ".join(prose)))] * bool(prose)
    for at in range(kept[0], kept[-1] + 1):
        right = " ".join(forms[words[at].start : words[at].stop])
        if not words[at]:
            yield Repair("added word", min(words[at].start, reached - 1), quoted(tokens[at]))
        # The format writes a space within a word as a no-break space.
        elif tokens[at].split() != right.split():
            yield Repair(
                "changed word", words[at].start, f"{quoted(tokens[at])} for {quoted(right)}"
            )
    copied = {word for covered in words for word in covered}
    yield from (Repair(DROPPED, at, quoted(forms[at])) for at in range(reached) if at not in copied)
    if reached < len(forms):
        yield Repair(CUT_OFF, reached, f"{len(forms) - reached:,} words have no mentions")
