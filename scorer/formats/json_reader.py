"""Reading a JSON file: finding its format, the key of its clusters, and how its spans end."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from ..advice import if_offered, naming_format
from ..document import Document
from ..problems import InputError
from .format import Format, InputFile
from .json_records import Record, records
from .names import JSON, TOKENS

_PREDICTED = re.compile(r"pred|sys|response|hyp|output", re.IGNORECASE)
_GOLD = re.compile(r"gold|true|truth|label|reference|target|key", re.IGNORECASE)
_ABOUT_CLUSTERS = re.compile(r"clusters|chains|^pred(iction)?s?$|^predicted$", re.IGNORECASE)
# The same clusters in other units, or spans that are no mentions.
_NO_CLUSTERS = re.compile(
    r"char|text|string|word_clusters|subword|subtoken|offset_mapping|speaker|^ner$"
)

_KEEPING_FIELDS = (
    "only each record's text is read. To keep its other fields, add --text-field text."
)


@dataclass(frozen=True)
class Dialect:
    """The reader of one JSON format."""

    # The key by which a record of this format is recognised.
    marker: str
    # Called with a record, the key of its clusters, and whether a span includes its end.
    parse: Callable[[Record, str, bool], Document | Iterator[Document]]
    # The usual keys of its clusters: the gold's and then, if it differs, the predictions'.
    fields: tuple[str, ...] = ("clusters",)
    # A further test of a record, where other formats have the marker too.
    confirms: Callable[[Record], bool] = lambda _: True
    # Whether other keys that look like clusters may be taken in place of the usual ones.
    seeks_field: bool = True

    def __call__(self, file: InputFile) -> Iterator[Document]:
        return self.documents(records(file.lines, file.name, file.log), file)

    def documents(self, unread: Iterator[Record], file: InputFile) -> Iterator[Document]:
        if not (first := next(unread, None)):
            return
        unread = chain([first], unread)
        chosen, end_included = file.options
        chosen = chosen or (None if self.seeks_field else self.fields[0])
        field = chosen or _clusters_field(first, self.fields, file.is_key)
        if not (file.needs_clusters or file.options.field):
            is_bare_text = self.marker == "text" and field not in first.fields
            if is_bare_text and (advice := if_offered("--text-field", _KEEPING_FIELDS)):
                file.log.note(first.place, advice, kind="records read as documents")
            unread = (_with_clusters(record, field) for record in unread)
        if self.marker == TOKENS and end_included is None:
            end_included, unread = _find_inclusion(unread, field, file.is_key)
        for record in unread:
            try:
                if (found := chosen or _clusters_field(record, self.fields, file.is_key)) != field:
                    other = field if found == self.fields[0] else found
                    raise InputError(
                        f"only some documents have '{other}', so other clusters would be scored "
                        "for the rest. Give it for all, with [] for none.",
                        record.place,
                    )
                parsed = self.parse(record, field, bool(end_included))
                for number, document in enumerate(
                    [parsed] if isinstance(parsed, Document) else parsed
                ):
                    unread_keys = {} if number else record.unread
                    yield replace(document, unread={**unread_keys, **document.unread})
            except InputError as error:
                file.log.report(error)


def _with_clusters(record: Record, field: str) -> Record:
    """Take clusters that are null or absent, as in a blind test set, for none."""
    if record.fields.get(field) is None:
        record.fields[field] = []
    return record


def any_dialect(formats: Sequence[Format]) -> Format:
    """Return the format `json`, which reads whichever of `formats` a file's first record is in."""
    dialects = {format.name: format.read for format in formats if isinstance(format.read, Dialect)}
    extensions = tuple(extension for format in formats for extension in format.extensions)
    return Format(JSON, partial(_read_any, dialects), extensions, re.compile(r"[{\[]").match)


def _read_any(dialects: dict[str, Dialect], file: InputFile) -> Iterator[Document]:
    unread = records(file.lines, file.name, file.log)
    if not (first := next(unread, None)):
        return iter(())
    for name, dialect in dialects.items():
        is_marked = dialect.marker in first.fields and dialect.confirms(first)
        if is_marked and not (name == TOKENS and _counts_characters(first)):
            return dialect.documents(chain([first], unread), file)
    markers = ", ".join(f"'{dialect.marker}' ({name})" for name, dialect in dialects.items())
    advice = if_offered("--text-field", " For other records, add --text-field NAME.")
    cause = f"unknown JSON format. A document needs one of {markers}."
    raise InputError(cause + advice * (not file.needs_clusters), first.place)


def _counts_characters(record: Record) -> bool:
    """Tell whether a record with both text and tokens has spans that run past the tokens."""
    tokens, clusters = record.fields["tokens"], record.fields.get("clusters")
    if not (isinstance(record.fields.get("text"), str) and isinstance(tokens, list) and clusters):
        return False
    spans = (span for _, span in record.mentions("clusters") if isinstance(span, list))
    return any(type(edge) is int and edge > len(tokens) for span in spans for edge in span)


def _find_inclusion(
    unread: Iterator[Record], field: str, is_key: bool
) -> tuple[bool, Iterator[Record]]:
    """Find whether spans include their end, and return that with all the records.

    Tools differ, so the first span that shows it decides. A later one that disagrees is an error.
    """
    seen = []
    for record in unread:
        seen.append(record)
        for sign in _signs_of_inclusion(record, field, record.tokens()):
            return sign, chain(seen, unread)
    for record in seen:
        if any(record.mentions(field)):
            raise InputError(
                "nothing shows whether a span's end is included, as by LingMess, or excluded. Say "
                f"which in the format, as in {naming_format('tokens:end=included', is_key)}.",
                record.place,
            )
    return True, iter(seen)


def _clusters_field(record: Record, usual: tuple[str, ...], is_key: bool) -> str:
    """Return the key that holds a record's clusters. `usual` is as `Dialect.fields`."""
    found = [
        name
        for name, value in record.fields.items()
        if name in usual or (not _NO_CLUSTERS.search(name) and _could_be_clusters(name, value))
    ]
    predicted = [name for name in found if name in usual[1:] or _PREDICTED.search(name)]
    gold = [name for name in found if name not in predicted and _GOLD.search(name)]
    neutral = [name for name in found if name not in (*predicted, *gold)]
    standard = [name for name in neutral if name in usual]
    choices = gold or standard or neutral or predicted if is_key else predicted or neutral
    if len(choices) > 1 or (gold and not choices):
        listed = " and ".join(f"'{name}'" for name in choices or gold)
        example = naming_format(f"json:field={(choices or gold)[-1]}", is_key)
        raise InputError(
            f"the {'gold' if is_key else 'predicted'} clusters cannot be told from {listed}. Name "
            f"their key in the format, as in {example}.",
            record.place,
        )
    return choices[0] if choices else usual[0]


def _could_be_clusters(name: str, value: object) -> bool:
    match value:
        case [[[int(), int(), *_], *_], *_]:
            return True
        case [] | [[], *_]:
            return bool(_ABOUT_CLUSTERS.search(name))
    return False


def _signs_of_inclusion(record: Record, field: str, tokens: list[str]) -> Iterator[bool]:
    """Yield True for each span that must include its end, and False for each that cannot."""
    spellings = record.spellings()
    for at, (_, span) in enumerate(record.mentions(field)):
        match span:
            case [int() as start, int() as end] if 0 <= start <= end <= len(tokens):
                if start == end or end == len(tokens):
                    yield start == end
                elif at < len(spellings):
                    texts = ("".join(tokens[start:after]) for after in (end, end + 1))
                    yield from (
                        bool(extra) for extra, text in enumerate(texts) if text == spellings[at]
                    )
