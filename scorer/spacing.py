"""A document's running text, and each word's place in it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .document import Document

Span = tuple[int, int]
# Models are trained mostly on typewriter punctuation.
TYPEWRITER = str.maketrans("‘’ʼ“”„", "'''\"\"\"")


class Written(NamedTuple):
    text: str
    # Each word's range of characters in it.
    offsets: Sequence[Span]


def split_token(token: str, start: int, forms: Sequence[str]) -> list[Span]:
    """Each word's span in a token. Words that are not spelt out in it share the whole token."""
    if "".join(forms) == token:
        return list(pairwise(accumulate(map(len, forms), initial=start)))
    return [(start, start + len(token))] * len(forms)


def running_text(document: "Document") -> Written:
    """The text as its tokens and spacing give it, and each word's span in it."""
    tokens = {token.start: token for token in document.multiword_tokens}
    paragraphs = {sentence.start for sentence in document.sentences if sentence.opens_paragraph}
    pieces: list[str] = []
    spans: list[Span] = []
    length = 0
    space = ""
    while (at := len(spans)) < len(document.forms):
        if at and at in paragraphs:
            space = "\n\n"
        if token := tokens.get(at):
            end, form, space_after = token.end, token.form, token.space_after
        else:
            end, form = at + 1, document.forms[at]
            space_after = not document.rows or document.words[at].space_after
        spans += split_token(form, length + len(space), document.forms[at:end])
        pieces += [space, form]
        length += len(space) + len(form)
        space = " " * space_after
    return Written("".join(pieces), spans)


def found_in(text: str, forms: Sequence[str]) -> Written | None:
    """None if the text does not spell out the words in order."""
    offsets, end = [], 0
    for form in forms:
        if (start := text.find(form, end)) < 0 or any(map(str.isalnum, text[end:start])):
            return None
        offsets.append((start, end := start + len(form)))
    return Written(text, offsets)


def with_no_break_spaces(form: str) -> str:
    """Return the word with no-break spaces, for formats in which a plain space ends a word."""
    return "\u00a0".join(form.split()) or "_"


RunningText, ASCII_QUOTES = Written, TYPEWRITER  # TEMP-ALIAS
