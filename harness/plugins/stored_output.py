"""An annotated document as a system's output, with any names and quotations that it stores."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import Struct, ValidationError, convert

from resolvers import Quotation, Resolution
from resolvers.english.features import PRONOUNS
from scorer import Document, InputError, Mention
from scorer.document import reading_order
from scorer.schema import Count, Proportion

from .output import Output

_WORD = re.compile(r"[^\W_]+")


class _StoredEntry(Struct):
    name: str
    type: str | None = None
    other_names: Sequence[str] = ()


class _StoredQuotation(Struct):
    start_char: Count
    end_char: Count
    # Indices into the record's entities.
    speaker: Count | None = None
    addressee: Count | None = None
    reason: str | None = None
    probability: Proportion | None = None
    # In words. If they are given, they count and not the characters.
    start: Count | None = None
    end: Count | None = None


class _Stored(Struct):
    # The id that the document gives each of the record's entities.
    ids: Sequence[str] = ()
    cast: Sequence[_StoredEntry] = ()
    quotations: Sequence[_StoredQuotation] = ()
    # Each with its mention's start and end, in words.
    sureness: Sequence[tuple[Count, Count, Proportion]] = ()


def stored_output(document: Document) -> Output:
    """Return the document's own entities as an output that has no links."""
    try:
        stored = convert(document.cast_and_quotations, _Stored)
    except ValidationError as error:
        raise InputError(
            f"the cast, the sureness or the quotations are faulty: {error}.", document.place
        ) from None
    entries = dict(zip(stored.ids, stored.cast, strict=False))
    annotations = [
        a._replace(type=entries[a.entity].type) if a.entity in entries else a
        for a in sorted(document.annotations, key=lambda a: reading_order(Mention(a.nodes, 0)))
    ]
    response = replace(document, annotations=annotations)
    entities = response.entities
    by_id = {name: entity[0] for name, entity in zip(response.entity_ids, entities, strict=True)}
    anchors = {index: by_id.get(name) for index, name in enumerate(stored.ids)}
    cast = {by_id[name]: entry for name, entry in entries.items() if name in by_id}
    words = set(_WORD.findall(document.text.lower()))
    quotations = sorted(_quotations(document, stored, anchors), key=lambda q: q.start)
    by_span = {(start, end): value for start, end, value in stored.sureness}
    sureness = {
        m: by_span[m.start, m.end] for e in entities for m in e if (m.start, m.end) in by_span
    }
    return Output(
        Path(document.place.path).name,
        document,
        response,
        Resolution(entities, quotations=quotations, sureness=sureness),
        {mention: mention for entity in entities for mention in entity},
        listed={m: entry.name for m, entry in cast.items() if _is_a_name(entry.name, words)},
        stored_names={m: [entry.name, *entry.other_names] for m, entry in cast.items()},
    )


def _is_a_name(shown: str, words: set[str]) -> bool:
    """A pronoun or a description from the text is only shown in place of a name."""
    is_description = shown.islower() and words.issuperset(_WORD.findall(shown))
    return shown.lower() not in PRONOUNS and not is_description


def _quotations(
    document: Document, stored: _Stored, anchors: Mapping[int, Mention | None]
) -> Iterator[Quotation]:
    starts, ends = [start for start, _ in document.offsets], [end for _, end in document.offsets]
    for number, quotation in enumerate(stored.quotations, 1):
        start, end = quotation.start, quotation.end
        if start is None or end is None:
            if not document.written or quotation.end_char > len(document.text):
                cause = f"quotation {number} needs a 'text' that holds it and spells out the words."
                raise InputError(cause, document.place)
            start = bisect_right(ends, quotation.start_char)
            end = bisect_left(starts, quotation.end_char)
        people = quotation.speaker, quotation.addressee
        if not start < end <= len(starts) or not {*people} <= {None, *anchors}:
            cause = f"quotation {number} holds no words, or names an entity that is not there."
            raise InputError(cause, document.place)
        speaker, addressee = (None if index is None else anchors[index] for index in people)
        yield Quotation(
            start, end, speaker, addressee, quotation.reason or "", quotation.probability
        )
