"""Nouns for a person of any gender, such as *nurse*."""

import re
from collections.abc import Iterator

from scorer.spacing import Span

from . import lexicon
from .word_lists import title_gender

# A noun with a capital letter is usually part of a name or a title.
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")
# WordNet defines most of these nouns without a gender. The exception is for *witness*.
_GENDERED_ENDING = re.compile(r"(man|boy|girl|maid|wife|lord|ette|(?<!n)ess)$")


def is_neutral(word: str) -> bool:
    noun = lexicon.noun(word)
    if not noun or noun.category != "person":
        return False
    return not (noun.gender or title_gender(word) or _GENDERED_ENDING.search(word))


def neutral_nouns_in(text: str) -> Iterator[Span]:
    """Yield the characters of each singular one."""
    return (match.span() for match in _LOWER_CASE_WORD.finditer(text) if is_neutral(match[0]))
