"""A document's running text, and each word's place in it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

Span = tuple[int, int]
# Models are trained mostly on typewriter punctuation.
ASCII_QUOTES = str.maketrans("‘’ʼ“”„", "'''\"\"\"")


class RunningText(NamedTuple):
    text: str
    # Each word's range of characters in it.
    offsets: Sequence[Span]


def split_token(token: str, start: int, forms: Sequence[str]) -> list[Span]:
    """Return each word's span in a token. If the words do not spell it, each gets all of it."""
    if "".join(forms) == token:
        return list(pairwise(accumulate(map(len, forms), initial=start)))
    return [(start, start + len(token))] * len(forms)


def found_in(text: str, forms: Sequence[str]) -> RunningText | None:
    """Find the words in the text. Return None if the text does not spell them out in order."""
    offsets, end = [], 0
    for form in forms:
        if (start := text.find(form, end)) < 0 or any(map(str.isalnum, text[end:start])):
            return None
        offsets.append((start, end := start + len(form)))
    return RunningText(text, offsets)


def with_no_break_spaces(form: str) -> str:
    """Return the word with no-break spaces, for formats in which a plain space ends a word."""
    return "\u00a0".join(form.split()) or "_"


def utf16_length(text: str) -> int:
    """Return a text's length as Java and JavaScript count it, for which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2
