"""Look words up in a table built from WordNet 3.0 and the US Census first names.

`scripts/build_lexicon.py` builds the table, and lexicon.NOTICE has its licences.
"""

import gzip
import unicodedata
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .features import ANIMATE, FEMALE, INANIMATE, MALE

_FEATURES = {"male": MALE, "female": FEMALE, "animate": ANIMATE, "inanimate": INANIMATE, "": 0}


class Noun(NamedTuple):
    """What the lexicon knows about a noun's most frequent sense."""

    # WordNet's class, such as "person" or "location"; "organisation" is split from "group".
    category: str
    gender: int
    animacy: int
    # Only for a name: its nearest hypernyms, such as "city" for *Oslo*.
    hypernyms: frozenset[str]


@cache
def _rows() -> list[str]:
    packed = Path(__file__).with_name("lexicon.tsv.gz").read_bytes()
    return gzip.decompress(packed).decode().splitlines()


def _without_accents(word: str) -> str:
    """Strip accents, because the table is in ASCII."""
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _look_up(kind: str, word: str) -> list[str]:
    """Return the cells of the word's row, or none if it has no row."""
    # The table is sorted. Searching it is quicker than building a dict that is mostly unused.
    rows, prefix = _rows(), f"{kind}:{_without_accents(word)}\t"
    index = bisect_left(rows, prefix)
    is_listed = index < len(rows) and rows[index].startswith(prefix)
    return rows[index].split("\t")[1:] if is_listed else []


@lru_cache(maxsize=1 << 15)
def noun(spelling: str) -> Noun | None:
    """Look up a noun. Case matters: *Turkey* is a location and *turkey* an animal."""
    if not (cells := _look_up("noun", spelling)):
        return None
    category, gender, animacy, hypernyms = cells
    return Noun(category, _FEATURES[gender], _FEATURES[animacy], frozenset(hypernyms.split()))


def nouns() -> list[str]:
    """Return the spellings of all nouns."""
    return [
        row.partition("\t")[0].removeprefix("noun:") for row in _rows() if row.startswith("noun:")
    ]


@lru_cache(maxsize=1 << 12)
def first_name(name: str) -> int | None:
    """Return a first name's gender: `UNKNOWN` if both sexes use it, None if it is not listed."""
    cells = _look_up("name", name.capitalize())
    return _FEATURES[cells[0]] if cells else None


@cache
def first_names(gender: int) -> tuple[str, ...]:
    """Return all the first names of a gender."""
    rows = (row.removeprefix("name:").split("\t") for row in _rows() if row.startswith("name:"))
    return tuple(name for name, cell in rows if _FEATURES[cell] == gender)


@lru_cache(maxsize=1 << 12)
def places_of(demonym: str) -> tuple[str, ...]:
    """Return the names of the place that an adjective such as *Danish* pertains to."""
    cells = _look_up("demonym", demonym)
    return tuple(cells[0].split("|")) if cells else ()
