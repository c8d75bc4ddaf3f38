"""Cutting text into atoms: the smallest stretches that can be tokens.

The segmenter then decides for each atom whether a token or a sentence ends with it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from scorer.spacing import Span

from ..features import hash_of, shape_of

# What can follow an atom.
BOUNDARIES = 3
JOINS, ENDS_TOKEN, ENDS_SENTENCE = range(BOUNDARIES)
# An atom shorter than this is tagged with its own form.
_LONG_ATOM = 5
_EMOJI = r"(?![©®™])(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X"
_ATOM = regex.compile(
    # Lengths are bounded so that a long run of letters is not scanned again from each place.
    r"(?P<link>(?:\w{2,10}://|www\.)[^\s\"<>]*[^\s\"'<>.,;:!?)\]]"
    r"|\w[\w.+-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63})+)"
    rf"|(?P<emoji>{_EMOJI})"
    r"|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\p{M}*"
    r"|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:_[\p{L}\p{N}\p{M}]+)+"
    r"|\p{L}[\p{L}\p{M}]*|\p{N}+|\S"
)


class Atom(NamedTuple):
    start: int
    end: int
    # "link" or "emoji", each of which is a token by itself; otherwise None.
    kind: str | None


def atoms_of(text: str) -> list[Atom]:
    return [Atom(*found.span(), found.lastgroup) for found in _ATOM.finditer(text)]


def is_emoji(form: str) -> bool:
    return not form.isascii() and regex.fullmatch(f"(?:{_EMOJI})+", form) is not None


def spans_of(atoms: Sequence[Atom]) -> list[Span]:
    return [(atom.start, atom.end) for atom in atoms]


def atom_tags(text: str, atom: Atom) -> list[int]:
    """Hash the atom's form if it is short, its shape, the space after it and its length."""
    form, gap = text[atom.start : atom.end], text[atom.end : atom.end + 1] or "\n"
    short = form.lower() if len(form) < _LONG_ATOM else ""
    tags = f"short {short}", f"shape {atom.kind or shape_of(form)}", f"gap {gap * gap.isspace()}"
    return [hash_of(tag) for tag in (*tags, f"length {min(len(form), _LONG_ATOM)}")]
