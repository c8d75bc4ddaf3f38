"""An answer in CRAC's text format as tokens and tags, however loosely the tags are written."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from ..formats.crac import Tag, split_tags, tag_of

_LOOSE_TAGS = re.compile(r"(?:\||^(?=\[|e[0-9]+\]))(?:[,|]*\[?e[0-9]+\]?)+(?:,$(?<!\],))?")
_LOOSE_TAG = re.compile(r"(\[?)(e[0-9]+)(\]?)")
_TOKEN = re.compile(r"[^ \t\r\n]+")


class Token(NamedTuple):
    form: str
    tags: list[Tag]
    # Each stretch of the answer in which its tags were not written as they should be.
    faults: list[str]


def tokens_of(answer: str, forms: Container[str]) -> list[Token]:
    """Split an answer into tokens. Any of `forms` is a word, even if it looks like a tag."""
    tokens: list[Token] = []
    for written in _pieces(answer, forms):
        if token := Token(written, [], []) if written in forms else _well_formed(written, forms):
            tokens.append(token)
            continue
        for token in _parse_loosely(written):
            if token.form:
                tokens.append(token)
            elif tokens:
                tokens[-1].tags.extend(token.tags)
                tokens[-1].faults.extend(token.faults)
    return tokens


def _pieces(answer: str, forms: Container[str]) -> Iterator[str]:
    """Split at white space. A no-break space stays within a word only if the text has that word."""
    for written in _TOKEN.findall(answer):
        form = split_tags(written)[0]
        is_word = form in forms or " ".join(form.split()) in forms
        yield from [written] if is_word else written.split()


def _well_formed(written: str, forms: Container[str]) -> Token | None:
    form, text = split_tags(written)
    found = list(map(tag_of, text.split(",")))
    tags = list(filter(None, found))
    is_sound = len(tags) == len(found) and (form in forms or not _LOOSE_TAGS.search(form))
    return Token(form, tags, []) if is_sound else None


def _parse_loosely(written: str) -> Iterator[Token]:
    """Parse malformed tags, as in `Berg|e1]'s` or `it|e2`. Tags that stand alone have no form."""
    end = 0
    for found in _LOOSE_TAGS.finditer(written):
        tags = [
            Tag(label, bool(opens or not closes), bool(closes or not opens))
            for opens, label, closes in _LOOSE_TAG.findall(found[0])
        ]
        yield Token(written[end : found.start()], tags, [written])
        end = found.end()
    yield Token(written[end:], [], [])
