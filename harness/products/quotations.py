"""A text's quotations, with the names of their speakers."""

from typing import NamedTuple

from scorer import Document

from ..plugins.output import Output
from .cast import Lines, cast_of_output


class QuotationEntry(NamedTuple):
    speaker: str | None
    addressee: str | None
    text: str
    # Lines count from 1, and characters from 0 with the end excluded.
    line: int
    start_char: int
    end_char: int
    probability: float | None
    reason: str


def quotations_of(document: Document, output: Output) -> list[QuotationEntry]:
    """Return the output's quotations, in `document`. Line breaks within them become spaces."""
    cast = cast_of_output(document, output)
    names: dict[int | None, str] = {number: entry.name for number, entry in enumerate(cast)}
    lines, entries = Lines(document.text), []
    for first, after, speaker, addressee, reason, probability in output.quotations:
        start, end = document.offsets[first][0], document.offsets[after - 1][1]
        people = names.get(speaker), names.get(addressee)
        text = " ".join(document.text[start:end].split())
        entries.append(
            QuotationEntry(*people, text, lines.at(start), start, end, probability, reason)
        )
    return entries
