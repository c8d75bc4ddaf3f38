"""Facts about words, from WordNet 3.0 and the US Census first names. See lexicon.NOTICE."""

import gzip
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .features import ANIMATE, FEMALE, INANIMATE, MALE

_FEATURES = {"male": MALE, "female": FEMALE, "animate": ANIMATE, "inanimate": INANIMATE, "": 0}


class Noun(NamedTuple):
    """A noun's commonest sense."""

    # WordNet's class, such as "person" or "location"; "organisation" is split from "group".
    category: str
    gender: int
    animacy: int
    # For a name, its near hypernyms.
    kinds: frozenset[str]


@cache
def _rows() -> list[str]:
    packed = Path(__file__).with_name("lexicon.tsv.gz").read_bytes()
    return gzip.decompress(packed).decode().splitlines()


def _without_accents(word: str) -> str:
    """Both sources are in ASCII."""
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _cells(kind: str, word: str) -> list[str] | None:
    # The table is sorted. Searching it is quicker than building a dict that is mostly unused.
    rows, prefix = _rows(), f"{kind}:{_without_accents(word)}\t"
    at = bisect_left(rows, prefix)
    return rows[at].split("\t")[1:] if at < len(rows) and rows[at].startswith(prefix) else None


@lru_cache(maxsize=1 << 15)
def noun(spelling: str) -> Noun | None:
    """Case matters: *Turkey* is a location and *turkey* an animal."""
    cells = _cells("noun", spelling)
    if not cells:
        return None
    category, gender, animacy, kinds = cells
    return Noun(category, _FEATURES[gender], _FEATURES[animacy], frozenset(kinds.split()))


@lru_cache(maxsize=1 << 12)
def first_name(name: str) -> int | None:
    """The gender of a first name, 0 if it is used for both, or None if it is no known name."""
    cells = _cells("name", name.capitalize())
    return _FEATURES[cells[0]] if cells else None


@lru_cache(maxsize=1 << 12)
def places_of(demonym: str) -> tuple[str, ...]:
    """The names of the place that an adjective such as *Danish* pertains to."""
    cells = _cells("demonym", demonym)
    return tuple(cells[0].split("|")) if cells else ()
