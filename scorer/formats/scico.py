"""SciCo's JSON lines: a topic on each line, with the words of its documents and their mentions."""

from collections.abc import Iterator

from ..document import Document, Sentence
from ..problems import InputError, quoted
from .brackets import Brackets
from .format import Format
from .json_reader import Dialect
from .json_records import Record
from .names import SCICO


def _documents(record: Record, field: str, _: bool) -> Iterator[Document]:
    line = record.place.line or 1
    topic = record.name_by("id") or f"line {line}"
    texts = [record.words(words, "tokens") for words in record.get("tokens", list)]
    places = [record.place._replace(document=f"{topic}/{n}") for n in range(len(texts))]
    brackets = [Brackets(record.log, place) for place in places]
    for mention in record.get(field, list):
        match mention:
            case [int() as text, start, end, int() | str() as entity] if 0 <= text < len(texts):
                if record.is_span([start, end], field, len(texts[text]), end_included=True):
                    # Each topic numbers its entities anew.
                    brackets[text].add(f"t{topic}.e{entity}", start, end, line)
            case _:
                cause = f"must be one of the {len(texts)} documents, a start, an end and an entity."
                raise InputError(f"the mention {quoted(str(mention))} {cause}", record.place)
    for number, (words, place) in enumerate(zip(texts, places, strict=True)):
        yield Document(
            place.document,
            words,
            _sentences(record, number, len(words)),
            brackets[number].annotations(range(len(words))),
            format=SCICO,
            place=place,
            topics=[(0, topic)],
        )


def _sentences(record: Record, number: int, size: int) -> list[Sentence]:
    """Return a document's sentences, if the record has them. Only their starts are used."""
    given = record.fields.get("sentences")
    spans = given[number] if isinstance(given, list) and number < len(given) else None
    if not (isinstance(spans, list) and size):
        return []
    firsts = (span[0] for span in spans if isinstance(span, list) and span)
    starts = sorted({0, *(first for first in firsts if type(first) is int and 0 <= first < size)})
    return list(map(Sentence, starts, [*starts[1:], size]))


def _is_scico(record: Record) -> bool:
    match record.fields.get("tokens"):
        case [list(), *_]:
            return True
    return False


FORMATS = [
    Format(
        SCICO,
        Dialect("mentions", _documents, ("mentions",), _is_scico, seeks_field=False),
        names_entities=True,
    )
]
