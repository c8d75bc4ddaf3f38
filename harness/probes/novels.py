"""Reads novels in the format of the Project Dialogism Novel Corpus (Vishnubhotla et al. 2022)."""

import ast
import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scorer import InputError
from scorer.document import checked_span
from scorer.formats.lines import BYTE_ORDER_MARK, read_lines
from scorer.problems import Place
from scorer.spacing import Span

TEXT, _CHARACTERS, _QUOTATIONS = "novel_text.txt", "character_info.csv", "quotation_info.csv"
_QUOTATION_COLUMNS = "speaker", "quoteByteSpans", "mentionSpansList", "mentionEntitiesList"
NAME = "name"
KINDS = "I", "you", "he or she", NAME
# Unlike `\b`, this finds a word between the underscores that mark emphasis.
_FIRST_PERSON = re.compile(r"(?<![^\W_])(I|me|my|myself)(?![^\W_])", re.IGNORECASE)
_KIND_OF_PRONOUN = dict.fromkeys(("you", "your", "yours", "yourself"), "you")
_KIND_OF_PRONOUN |= dict.fromkeys(("he", "him", "his", "himself"), "he or she")
_KIND_OF_PRONOUN |= dict.fromkeys(("she", "her", "hers", "herself"), "he or she")
_WORD = re.compile(r"[^\W\d_]+")
# The name of a group or of an unknown person starts with this.
_NO_CHARACTER = "_"


class Reference(NamedTuple):
    """A word inside a quotation, and the character to whom it refers."""

    offset: int
    kind: str
    character: str


class GoldQuotation(NamedTuple):
    # Several, if a speech tag interrupts it.
    spans: Sequence[Span]
    speaker: str


class Novel(NamedTuple):
    name: str
    text: str
    place: Place
    references: Sequence[Reference]
    quotations: Sequence[GoldQuotation]
    major_characters: frozenset[str]


def read_novels(folder: Path) -> list[Novel]:
    """Read the novel in a folder, or else the one in each of its subfolders."""
    texts = [*folder.glob(TEXT)] or sorted(folder.glob(f"*/{TEXT}"))
    if not texts:
        cause = f"there is no novel here. Each is a folder with {TEXT}, {_CHARACTERS} and"
        raise InputError(f"{cause} {_QUOTATIONS}.", Place(str(folder)))
    return [_read_novel(text.parent) for text in texts]


def _read_novel(folder: Path) -> Novel:
    text = "".join(read_lines(folder / TEXT))
    characters = _rows(folder / _CHARACTERS, ("Main Name", "Category"))
    major = frozenset(row["Main Name"] for _, row in characters if row["Category"] == "major")
    references: list[Reference] = []
    quotations = []
    for place, row in _rows(folder / _QUOTATIONS, _QUOTATION_COLUMNS):
        try:
            spans = [_span(span, text) for span in ast.literal_eval(row["quoteByteSpans"])]
            references += _annotated_references(row, text)
        except InputError as error:
            raise InputError(error.message, place) from None
        except (ValueError, SyntaxError, TypeError, AttributeError):
            cause = "the spans and entities must be Python lists of the same lengths."
            raise InputError(cause, place) from None
        if not (speaker := row["speaker"]).startswith(_NO_CHARACTER):
            quotations.append(GoldQuotation(spans, speaker))
            words = (word for span in spans for word in _FIRST_PERSON.finditer(text, *span))
            references += (Reference(word.start(), "I", speaker) for word in words)
    place = Place(str(folder / TEXT))
    # Nested mentions may end in the same word.
    distinct = list(dict.fromkeys(references))
    return Novel(folder.resolve().name, text, place, distinct, quotations, major)


def _span(span: Any, text: str) -> Span:
    return checked_span(span, len(text), f"characters of {TEXT}")


def _annotated_references(row: Mapping[str, str], text: str) -> Iterator[Reference]:
    """Yield the last word of each mention of one character, if it is a pronoun or a name."""
    columns = (ast.literal_eval(row[name]) for name in ("mentionSpansList", "mentionEntitiesList"))
    for spans, entities in zip(*columns, strict=True):
        for span, characters in zip(spans, entities, strict=True):
            words = list(_WORD.finditer(text, *_span(span, text)))
            if words and len(characters) == 1 and not characters[0].startswith(_NO_CHARACTER):
                word = words[-1].group()
                if kind := _KIND_OF_PRONOUN.get(word.lower(), NAME if word[0].isupper() else None):
                    yield Reference(words[-1].start(), kind, characters[0])


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[Place, dict[str, str]]]:
    lines = (line.removeprefix(BYTE_ORDER_MARK) for line in read_lines(path))
    rows, place = csv.DictReader(lines, restval=""), Place(str(path))
    try:
        if missing := [name for name in columns if name not in (rows.fieldnames or ())]:
            raise InputError(f"the first line lacks the column {missing[0]}.", place)
        yield from ((place.at(rows.line_num), row) for row in rows if any(row.values()))
    except csv.Error as error:
        raise InputError(f"{error}.", place.at(rows.line_num)) from None
