"""The JSON formats of coreference tools: how one record of each is read or written."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, groupby, pairwise

from ..document import Document, Sentence, sentences_of
from ..problems import InputError, quoted
from ..spacing import found_in
from . import crac, jsonl, names, offsets
from .brackets import Brackets
from .clusters import annotations_by_entity, word_span
from .conll2012 import UNKNOWN_WORD, named_speakers, part_name
from .format import Format, Holds, text_writer
from .json_reader import Dialect
from .json_records import Record, unread_keys

_SPECIAL_PIECES = frozenset({"[CLS]", "[SEP]", "<s>", "</s>", "[PAD]", "<pad>"})
_PIECE_MARK = re.compile(r"^(##|[Ġ▁])(?=.)|^▁$")
_MENTION_KEYS = {"start", "end", "head", "start_char", "end_char", "text"}
# A mention's entity, start and exclusive end.
_Spans = Iterable[tuple[str, int, int]]


def _without_blanks(record: Record, tokens: Sequence[str], spans: _Spans) -> Brackets:
    """Return the mentions, renumbered without the white-space tokens of spaCy and PreCo."""
    before = list(accumulate((not token.isspace() for token in tokens), initial=0))
    brackets = Brackets(record.log, record.place)
    for entity, start, end in spans:
        if before[start] < before[end]:
            brackets.add(entity, before[start], before[end] - 1, record.place.line or 1)
        else:
            record.log.error(record.place, f"the mention at token {start} is only white space.")
    return brackets


def _document(
    record: Record,
    format: str,
    tokens: Sequence[str],
    spans: _Spans,
    lengths: Iterable[int] = (),
    speakers: Sequence[object] = (),
) -> Document:
    """Make a document without its white-space tokens. `lengths` are the sentences', in tokens."""
    forms = [token for token in tokens if not token.isspace()]
    cuts = pairwise(accumulate(lengths, initial=0))
    sizes = (sum(not token.isspace() for token in tokens[start:end]) for start, end in cuts)
    sentences = [Sentence(*span) for span in pairwise(accumulate(filter(None, sizes), initial=0))]
    annotations = _without_blanks(record, tokens, spans).annotations(range(len(forms)))
    place = record.place
    labels = zip(speakers or _speakers(record, len(tokens)), tokens, strict=False)
    return Document(
        place.document,
        forms,
        sentences,
        annotations,
        format=format,
        place=place,
        word_speakers=named_speakers(label for label, token in labels if not token.isspace()),
    )


def _speakers(record: Record, size: int) -> list[object]:
    """Return a label for each of `size` tokens, or none. Tools list them flat or by sentence."""
    given = record.fields.get("speakers", record.fields.get("speaker"))
    rows = given if isinstance(given, list) else []
    labels = [label for row in rows for label in (row if isinstance(row, list) else [row])]
    is_valid = len(labels) == size and all(isinstance(label, str | int | None) for label in labels)
    return (
        [
            record.checked(label, str, "a speaker") if isinstance(label, str) else label
            for label in labels
        ]
        if is_valid
        else []
    )


def _sentences_in(record: Record) -> list[list[str]]:
    return [record.words(words, "sentences") for words in record.get("sentences", list)]


def _run_lengths(labels: object, size: int) -> list[int]:
    if not isinstance(labels, list) or len(labels) != size:
        return []
    return [len(list(run)) for _, run in groupby(labels)]


def _e2e(record: Record, field: str, _: bool) -> Document:
    record.name_by("doc_key")
    sentences = _sentences_in(record)
    tokens = list(chain(*sentences))
    spans = record.spans(field, len(tokens), end_included=True)
    return _document(record, names.E2E, tokens, spans, map(len, sentences))


def _subtokens(record: Record, field: str, _: bool) -> Document:
    """Read a record of BERT or SpanBERT, whose `sentences` and spans count word pieces."""
    record.name_by("doc_key")
    pieces = list(chain(*_sentences_in(record)))
    word_of = record.numbers("subtoken_map", len(pieces))
    has_sentences = "sentence_map" in record.fields
    sentence_of = record.numbers("sentence_map", len(pieces)) if has_sentences else word_of
    real = [at for at, piece in enumerate(pieces) if piece not in _SPECIAL_PIECES]
    forms = [UNKNOWN_WORD] * (word_of[real[-1]] + 1 if real else 0)
    sentences = [0] * len(forms)
    for word, group in groupby(real, word_of.__getitem__):
        indices = list(group)
        if not any(pieces[at] in ("[UNK]", "<unk>") for at in indices):
            forms[word] = "".join(_PIECE_MARK.sub("", pieces[at]) for at in indices)
        sentences[word] = sentence_of[indices[0]]
    if len(given := record.words(record.fields.get("tokens", []), "tokens")) == len(forms):
        forms = given
    spans = (
        (entity, min(word_of[start], len(forms)), min(word_of[end - 1] + 1, len(forms)))
        for entity, start, end in record.spans(field, len(pieces), end_included=True)
    )
    lengths = _run_lengths(list(accumulate(sentences, max)), len(forms)) if has_sentences else ()
    labels = _speakers(record, len(pieces))
    by_word = {word_of[at]: labels[at] for at in real if labels}
    speakers = [by_word.get(word) for word in range(len(forms))]
    return _document(record, names.SUBTOKENS, forms, spans, lengths, speakers)


def _preco(record: Record, field: str, _: bool) -> Document:
    """Read a record of PreCo, where a mention is a sentence's number and a span within it."""
    record.name_by("id")
    sentences = _sentences_in(record)
    starts = list(accumulate(map(len, sentences), initial=0))
    spans = []
    for entity, mention in record.mentions(field):
        match mention:
            case [int() as sentence, *span] if 0 <= sentence < len(sentences):
                if record.is_span(span, field, len(sentences[sentence]), end_included=False):
                    spans.append((entity, starts[sentence] + span[0], starts[sentence] + span[1]))
            case _:
                cause = "must be a sentence's number, a start and an end."
                record.log.error(record.place, f"the mention {quoted(str(mention))} {cause}")
    return _document(record, names.PRECO, list(chain(*sentences)), spans, map(len, sentences))


def _wl_coref(record: Record, field: str, _: bool) -> Document:
    name = record.name_by("document_id")
    if name and "part_id" in record.fields:
        part = record.fields["part_id"]
        padded = isinstance(part, str) and part.isdecimal() and len(part) < 10
        part = int(part) if padded else record.get("part_id", int)
        record.place = record.place._replace(document=part_name(name, part))
    tokens = record.words(record.get("cased_words", list), "cased_words")
    spans = record.spans(field, len(tokens), end_included=False)
    lengths = _run_lengths(record.fields.get("sent_id"), len(tokens))
    return _document(record, names.WL_COREF, tokens, spans, lengths)


def _tokens(record: Record, field: str, end_included: bool) -> Document:
    record.name_by("doc_key")
    tokens = record.tokens()
    return _document(record, names.TOKENS, tokens, record.spans(field, len(tokens), end_included))


def _fastcoref(record: Record, field: str, _: bool) -> Document:
    if isinstance(record.fields.get("text"), list):
        # Given words, fastcoref counts each as one character.
        return _tokens(record, field, False)
    text, line = record.get("text", str), record.place.line or 1
    spans = list(record.spans(field, len(text), end_included=False))
    _warn_of_shifted_offsets(record, [text[start:end] for _, start, end in spans])
    mentions = [(entity, [(start, end)], line) for entity, start, end in spans]
    return offsets.document_of(text, mentions, record.place, names.FASTCOREF, record.log)


def _warn_of_shifted_offsets(record: Record, mentions: Sequence[str]) -> None:
    """An edit of the text, even of how its accents are encoded, moves it under the offsets."""
    spellings = record.spellings()
    for at, found in enumerate(mentions):
        is_misspelt = len(spellings) == len(mentions) and "".join(found.split()) != spellings[at]
        if is_misspelt or found != found.strip():
            fault = "differs from 'clusters_strings'" if is_misspelt else "has a space at its edge"
            cause = f"the mention {quoted(found)} {fault}. Was the text changed?"
            return record.log.warn(record.place, cause, kind="shifted offsets")
    return None


def _crac_json(record: Record, field: str, _: bool) -> Document:
    record.name_by("doc_id")
    tokens = record.words(record.get("tokens", list), "tokens")
    brackets = _without_blanks(record, tokens, record.spans(field, len(tokens), end_included=True))
    words = [token for token in tokens if not token.isspace()]
    return crac.document_of(words, brackets, record.place, names.CRAC_JSON)


def _jsonl(record: Record, field: str, _: bool) -> Document:
    record.name_by("id")
    version = record.checked(record.fields.get("version", jsonl.VERSION), int, "'version'")
    if version != jsonl.VERSION:
        cause = f"format version {quoted(str(version))} is unknown. Upgrade coref-harness."
        raise InputError(cause, record.place)
    forms = record.words(record.get("words", list), "words")
    brackets = Brackets(record.log, record.place)
    unread: Counter[str] = Counter()
    for number, entity in enumerate(record.get(field, list), 1):
        for mention in record.checked(entity, list, "each entity"):
            fields = record.checked(mention, dict, "each mention")
            unread.update(unread_keys(fields, _MENTION_KEYS))
            span = [fields.get("start"), fields.get("end")]
            if record.is_span(span, field, len(forms), end_included=False):
                start, head = fields["start"], fields.get("head")
                if head is not None:
                    head = record.checked(head, int, "'head'") - start + 1
                line = record.place.line or 1
                brackets.add(f"entity {number}", start, fields["end"] - 1, line, (head, None, ""))
    text = record.fields.get("text")
    written = found_in(text, forms) if isinstance(text, str) else None
    annotations, place = brackets.annotations(range(len(forms))), record.place
    return Document(
        place.document,
        forms,
        (),
        annotations,
        format=names.JSONL,
        place=place,
        written=written,
        unread=unread,
        cast_and_quotations=_cast_and_quotations(record, field),
    )


def _cast_and_quotations(record: Record, field: str) -> dict[str, object]:
    """These are not marked as read, since no format's writer keeps them."""
    kept = {key: value for key, value in record.fields.items() if key in ("cast", "quotations")}
    entities = record.get(field, list)
    rated = (m for entity in entities for m in entity if m.get("sureness") is not None)
    kept["sureness"] = [(m.get("start"), m.get("end"), m["sureness"]) for m in rated]
    return kept | {"ids": [f"entity {n}" for n in range(1, len(entities) + 1)]}


def _render_e2e(document: Document, _number: int) -> str:
    sentences, entities = sentences_of(document), annotations_by_entity(document)
    spans = [[word_span(document, a.nodes, "e2e") for a in entity] for entity in entities]
    record = {
        "doc_key": document.id,
        "sentences": [list(document.forms[start:end]) for start, end, *_ in sentences],
        "speakers": [
            [document.speaker_of(at) or "-" for at in range(s.start, s.end)] for s in sentences
        ],
        "clusters": [[[start, end - 1] for start, end in entity] for entity in spans],
    }
    return jsonl.line_of(record)


def _render_crac_json(document: Document, _number: int) -> str:
    """Return one item of the file's array."""
    tokens, entities = crac.tokens_and_spans(document)
    texts = [[" ".join(tokens[first : last + 1]) for first, last in entity] for entity in entities]
    record = {"doc_id": document.id, "tokens": tokens, "clusters_token_offsets": entities}
    return jsonl.line_of(record | {"clusters_text_mentions": texts}).rstrip()


def _render_jsonl(document: Document, _number: int) -> str:
    return jsonl.line_of(jsonl.record_of(document, document.entities))


_OFFSETS = Holds.DOCUMENT_IDS | Holds.CROSSING
# A record may have the marker keys of several formats, so the order matters.
FORMATS = [
    Format(names.WL_COREF, Dialect("cased_words", _wl_coref, ("clusters", "span_clusters"))),
    Format(
        names.CRAC_JSON,
        Dialect("clusters_token_offsets", _crac_json, ("clusters_token_offsets",)),
        extensions=(".json",),
        write=text_writer(_render_crac_json, jsonl.as_array),
        holds=_OFFSETS | Holds.ZEROS,
    ),
    Format(names.PRECO, Dialect("mention_clusters", _preco, ("mention_clusters",))),
    Format(names.SUBTOKENS, Dialect("subtoken_map", _subtokens)),
    Format(
        names.E2E,
        Dialect("sentences", _e2e),
        extensions=(".jsonlines",),
        write=text_writer(_render_e2e),
        holds=_OFFSETS | Holds.SENTENCES | Holds.SPEAKERS | Holds.WORD_SPEAKERS,
    ),
    Format(
        names.JSONL,
        Dialect("entities", _jsonl, ("entities",)),
        extensions=(".jsonl",),
        write=text_writer(_render_jsonl),
        holds=_OFFSETS | Holds.HEADS | Holds.SPACING,
    ),
    Format(names.TOKENS, Dialect("tokens", _tokens)),
    Format(names.FASTCOREF, Dialect("text", _fastcoref), by_characters=True),
]
