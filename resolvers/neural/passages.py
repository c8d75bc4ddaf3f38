"""A document as the encoder reads it: paragraphs and turns, with their real spacing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scorer import Document
from scorer.spacing import ASCII_QUOTES, Span, split_token

_OPENS = frozenset(["(", "[", "{", "“", "‘", "``", "$", "£", "¿", "¡"])
_CLOSES = re.compile(r"[.,;:!?)\]}”’%…]+|''|n['’]t|['’](s|d|m|ll|re|ve)", re.IGNORECASE)


class Passages(NamedTuple):
    # A line for each paragraph or turn.
    text: str
    # Each word's characters in the text.
    spans: Sequence[Span]


def passages_of(document: Document) -> Passages:
    line_starts = set(_line_starts(document))
    tokens = {token.start: token for token in document.multiword_tokens}
    spaces = _known_spaces(document) or _guessed_spaces(document)
    pieces: list[str] = []
    spans: list[Span] = []
    length = 0
    while (at := len(spans)) < len(document.forms):
        end = tokens[at].end if at in tokens else at + 1
        words = [_normalized(word) for word in document.forms[at:end]]
        written = _normalized(tokens[at].form) if at in tokens else words[0]
        gap = "" if not at else "\n" if at in line_starts else " " * spaces[at - 1]
        spans += split_token(written, length + len(gap), words)
        pieces += [gap, written]
        length += len(gap) + len(written)
    return Passages("".join(pieces), spans)


def _normalized(form: str) -> str:
    form = " ".join(form.translate(ASCII_QUOTES).split())
    return '"' if form in ("``", "''") else form or "_"


def _line_starts(document: Document) -> Iterator[int]:
    speaker = None
    for sentence in document.sentences:
        if sentence.opens_paragraph or sentence.speaker != speaker:
            yield sentence.start
        speaker = sentence.speaker


def _known_spaces(document: Document) -> list[bool] | None:
    """Return whether a space follows each word, or None if the input does not record it."""
    spaces = [word.space_after for word in document.words]
    for token in document.multiword_tokens:
        spaces[token.end - 1] = token.space_after
    return None if all(spaces) and not document.multiword_tokens else spaces


def _guessed_spaces(document: Document) -> list[bool]:
    forms = document.forms
    spaces = [True] * len(forms)
    starts = {sentence.start for sentence in document.sentences}
    is_quoted = False
    for at, form in enumerate(forms):
        opens, closes = form in _OPENS, bool(_CLOSES.fullmatch(form))
        if form == '"':
            opens = is_quoted = at + 1 not in starts and (at in starts or not is_quoted)
            closes = not opens
        spaces[at] = not opens
        if closes and at:
            spaces[at - 1] = False
    return spaces
