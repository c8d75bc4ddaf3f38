"""Words and sentences by punctuation alone, for a resolver that needs no trees."""

import re
from collections.abc import Iterator, Sequence

import regex

from .parser import Paragraph, Token

# These scripts put no spaces between words, so each character stands alone.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_LETTERS = rf"(?:(?!n't\b)[\w--[{_UNSPACED}]])+"
_WORD = regex.compile(
    r"\w{2,10}://\S*[\w/]|\d+(?:[.,:]\d+)+|(?:Mrs?|Ms|Dr|Prof|St|\p{Lu})\.(?= )"
    rf"|n't\b|(?<=\w)'(?:s|d|m|ll|re|ve)\b|{_LETTERS}|[.!?]+|(?=\S)\X",
    regex.V1,
)
_SENTENCE_END = re.compile(r"[.!?…。！？]+")
_CLOSING_MARKS = "\"')]»」"


def split_texts(texts: Sequence[Sequence[str]]) -> list[list[Paragraph]]:
    """As `Parser.parse_texts`, without tags or trees."""
    return [[list(_sentences(paragraph)) for paragraph in text] for text in texts]


def _sentences(paragraph: str) -> Iterator[list[Token]]:
    tokens: list[Token] = []
    has_ended = False
    for word in _WORD.finditer(paragraph):
        form, is_spaced = word[0], paragraph[word.start() - 1] == " "
        if has_ended and (is_spaced or form not in _CLOSING_MARKS):
            has_ended = False
            if not form[0].islower() and (is_spaced or not form.isascii()):
                yield tokens
                tokens = []
        tokens.append(Token(form, [[str(len(tokens) + 1), form, *"_" * 8]]))
        has_ended = has_ended or bool(_SENTENCE_END.fullmatch(form))
    yield tokens
