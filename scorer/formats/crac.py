"""The CRAC shared tasks' plain text, and the `##` empty nodes that their JSON has too."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..document import MAX_DECIMAL, Dependency, Document, Node, all_nodes, empty_node, is_empty
from ..limits import exceeded
from ..problems import InputError, Log, Place, quoted
from ..spacing import Span, with_no_break_spaces
from ..words import ROOT
from .brackets import Brackets
from .clusters import annotations_by_entity
from .conllu_writer import BracketedSpan, bracket_marks
from .format import Format, Holds, InputFile, spaces_in_words, text_writer
from .lines import BYTE_ORDER_MARK
from .names import CRAC_TEXT

EMPTY = "##"
_TAG = re.compile(r"(\[?)([^\[\],|]+)(\]?)")
_STARTS_LIKE_TAG = re.compile(r"\[?e[0-9]+(?:[\],]|$)|\[\w[\w.:-]*(?:,|$)|\[?\w[\w.:-]*\]")


class Tag(NamedTuple):
    label: str
    opens: bool
    closes: bool


def document_of(tokens: Sequence[str], brackets: Brackets, place: Place, format: str) -> Document:
    """Make a document of tokens. An empty node's parent is the word before it."""
    forms: list[str] = []
    nodes: list[Node] = []
    empty_nodes: dict[Node, frozenset[Dependency]] = {}
    decimal = 0
    for token in tokens:
        if token.startswith(EMPTY):
            decimal += 1
            if decimal > MAX_DECIMAL:
                raise exceeded("a run of empty nodes", MAX_DECIMAL, place)
            nodes.append(empty_node(len(forms) - 1, decimal, opens_sentence=not forms))
            empty_nodes[nodes[-1]] = frozenset({(len(forms) - 1 if forms else ROOT, "_")})
        else:
            decimal = 0
            nodes.append(len(forms))
            forms.append(token)
    return Document(
        id=place.document,
        forms=forms,
        annotations=brackets.annotations(nodes),
        empty_nodes=empty_nodes,
        format=format,
        place=place,
    )


def _read(file: InputFile) -> Iterator[Document]:
    for number, line in enumerate(file.lines, 1):
        # Not `split()`: a no-break space belongs to its word.
        spaced = line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n").replace("\t", " ")
        if not spaced.strip():
            continue
        place = Place(file.name, number)
        brackets = Brackets(file.log, place)
        tokens = []
        for offset, token in enumerate(filter(None, spaced.split(" "))):
            form, tags = split_tags(token)
            if tags:
                _read_tags(tags, offset, brackets, place, file.log)
            tokens.append(form)
        yield document_of(tokens, brackets, place, CRAC_TEXT)


def split_tags(token: str) -> tuple[str, str]:
    """Split a token such as `Ada|[e1]` into its word and its tags."""
    form, _, tags = token.rpartition("|")
    return (form, tags) if form and _STARTS_LIKE_TAG.match(tags) else (token, "")


def tag_of(text: str) -> Tag | None:
    found = _TAG.fullmatch(text)
    if not found or not (found[1] or found[3]):
        return None
    return Tag(found[2], bool(found[1]), bool(found[3]))


def in_order(tags: Sequence[Tag], is_open: Callable[[str], object]) -> Iterator[Tag]:
    """Yield one word's tags in the order in which to apply them. Apply each before taking the next.

    They may be written in any order, so a closing tag closes an earlier word's mention if it can.
    """
    late = []
    for tag in tags:
        if not tag.opens and is_open(tag.label):
            yield tag
        elif not tag.opens:
            late.append(tag)
    yield from (tag for tag in tags if tag.opens)
    yield from late


def _read_tags(text: str, offset: int, brackets: Brackets, place: Place, log: Log) -> None:
    line, tags = place.line or 1, []
    for written in text.split(","):
        if tag := tag_of(written):
            tags.append(tag)
        else:
            log.error(place, f"{quoted(written)} on word {offset + 1} must be [e1, e1] or [e1].")
    for entity, opens, closes in in_order(tags, brackets.is_open):
        if opens:
            brackets.open(entity, offset, line)
        if closes:
            brackets.close(entity, offset, line)


def tokens_and_spans(document: Document) -> tuple[list[str], list[list[Span]]]:
    """Return the tokens, with empty nodes, and each mention's first and last token by entity."""
    nodes = all_nodes(document)
    for at, form in enumerate(document.forms):
        if form.startswith(EMPTY):
            cause = f"the CRAC formats would take the word {quoted(form)} for an empty node."
            raise InputError(cause, document.place_of(at))
    offsets = {node: offset for offset, node in enumerate(nodes)}
    tokens = [EMPTY if is_empty(node) else document.forms[int(node)] for node in nodes]
    entities = annotations_by_entity(document)
    return tokens, [
        [(offsets[m.nodes[0]], offsets[m.nodes[-1]]) for m in entity] for entity in entities
    ]


def _render(document: Document, _number: int) -> str:
    tokens, entities = tokens_and_spans(document)
    spans = (
        BracketedSpan(first, last, *[f"e{number}"] * 3)
        for number, entity in enumerate(entities, 1)
        for first, last in entity
    )
    marks = bracket_marks(spans, document.place)
    written = []
    for at, token in enumerate(map(with_no_break_spaces, tokens)):
        tags = ",".join(marks.get(at, ())).translate(str.maketrans("()", "[]"))
        if not tags and split_tags(token)[1]:
            cause = f"CRAC's text would take the end of the word {quoted(token)} for a tag."
            raise InputError(cause, document.place)
        written.append(f"{token}|{tags}" if tags else token)
    return " ".join(written) + "\n"


FORMATS = [
    Format(
        CRAC_TEXT,
        _read,
        (".txt",),
        write=text_writer(_render),
        holds=Holds.ZEROS,
        alters=spaces_in_words,
        shares_extensions=True,
    )
]
