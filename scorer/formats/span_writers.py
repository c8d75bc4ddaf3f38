"""Writers of e2e's JSON, the two CRAC formats and brat. A document must already fit its format."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..document import Annotation, Document, Sentence, is_empty, runs_of
from ..problems import InputError, quoted
from ..spacing import Span, Written
from .conll2012_writer import word_span
from .conllu_writer import Stretch, all_nodes, bracket_marks
from .crac import EMPTY, split_tags
from .jsonl_writer import line_of


def _by_entity(annotations: Iterable[Annotation]) -> list[list[Annotation]]:
    entities: dict[str, list[Annotation]] = {}
    for annotation in annotations:
        entities.setdefault(annotation.entity, []).append(annotation)
    return list(entities.values())


def _sentences(document: Document) -> Sequence[Sentence]:
    return document.sentences or [Sentence(0, len(document.forms))]


def unbroken(form: str) -> str:
    """For formats in which a plain space ends a word."""
    return "\u00a0".join(form.split()) or "_"


def as_e2e(document: Document) -> str:
    sentences, entities = _sentences(document), _by_entity(document.annotations)
    spans = [[word_span(document, one.nodes, "e2e") for one in entity] for entity in entities]
    record = {
        "doc_key": document.id,
        "sentences": [list(document.forms[start:end]) for start, end, *_ in sentences],
        "speakers": [[one.speaker or "-"] * (one.end - one.start) for one in sentences],
        "clusters": [[[start, end - 1] for start, end in entity] for entity in spans],
    }
    return line_of(record)


def _crac_tokens(document: Document) -> tuple[list[str], list[list[Span]]]:
    """With each mention's first and last token."""
    nodes = all_nodes(document)
    for at, form in enumerate(document.forms):
        if form.startswith(EMPTY):
            cause = f"the CRAC formats would take the word {quoted(form)} for an empty node."
            raise InputError(cause, document.place_of(at))
    offsets = {node: offset for offset, node in enumerate(nodes)}
    tokens = [EMPTY if is_empty(node) else document.forms[int(node)] for node in nodes]
    entities = _by_entity(document.annotations)
    return tokens, [[(offsets[m.nodes[0]], offsets[m.nodes[-1]]) for m in own] for own in entities]


def as_crac_json(document: Document) -> str:
    """One item of the file's array."""
    tokens, entities = _crac_tokens(document)
    texts = [[" ".join(tokens[first : last + 1]) for first, last in own] for own in entities]
    record = {"doc_id": document.id, "tokens": tokens, "clusters_token_offsets": entities}
    return line_of(record | {"clusters_text_mentions": texts}).rstrip()


def as_crac_text(document: Document) -> str:
    tokens, entities = _crac_tokens(document)
    stretches = (
        Stretch(first, last, *[f"e{number}"] * 3)
        for number, entity in enumerate(entities, 1)
        for first, last in entity
    )
    marks = bracket_marks(stretches, document.place)
    written = []
    for at, token in enumerate(map(unbroken, tokens)):
        tags = ",".join(marks.get(at, ())).translate(str.maketrans("()", "[]"))
        if not tags and split_tags(token)[1]:
            cause = f"CRAC's text would take the end of the word {quoted(token)} for a tag."
            raise InputError(cause, document.place)
        written.append(f"{token}|{tags}" if tags else token)
    return " ".join(written) + "\n"


def as_brat(document: Document) -> tuple[str, str]:
    """The text and its annotations. Unless the input had a text, words are set apart by spaces."""
    text, offsets = document.written or _tokenised(document)
    bounds, relations = list[str](), list[str]()
    for entity in _by_entity(document.annotations):
        first = len(bounds) + 1
        for mention in sorted(entity, key=lambda one: one.nodes):
            spans = [
                span
                for run in runs_of(map(int, mention.nodes))
                for span in _lines(text, offsets, run)
            ]
            edges = ";".join(f"{start} {end}" for start, end in spans)
            quote = " ".join(text[start:end] for start, end in spans)
            bounds.append(f"T{len(bounds) + 1}\tMention {edges}\t{quote}\n")
        for earlier, later in pairwise(range(first, len(bounds) + 1)):
            relations.append(f"R{len(relations) + 1}\tCoreference Arg1:T{later} Arg2:T{earlier}\n")
    return text, "".join([*bounds, *relations])


def _lines(text: str, offsets: Sequence[Span], words: range) -> list[Span]:
    """An annotation is one line of its file, so a span is cut where the text has a line break."""
    spans = [offsets[words[0]]]
    for start, end in offsets[words[0] + 1 : words[-1] + 1]:
        if text[spans[-1][1] : start].strip(" \t\u00a0"):
            spans.append((start, end))
        else:
            spans[-1] = spans[-1][0], end
    return spans


def _tokenised(document: Document) -> Written:
    ends = {sentence.end for sentence in _sentences(document)}
    pieces, offsets, length = [], [], 0
    for at, form in enumerate(map(unbroken, document.forms), 1):
        pieces.append(form + ("\n" if at in ends else " "))
        offsets.append((length, length + len(form)))
        length += len(form) + 1
    return Written("".join(pieces), offsets)
