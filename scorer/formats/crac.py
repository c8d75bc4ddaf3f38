"""The CRAC shared tasks' plain text, and the `##` empty nodes that their JSON has too."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..document import MAX_DECIMAL, Dependency, Document, Node, empty_node
from ..limits import exceeded
from ..problems import Log, Place, quoted
from ..words import ROOT
from .brackets import Brackets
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
    """An empty node follows its parent; the formats do not give the relation."""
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


def read_text(lines: Iterable[str], path: str, log: Log) -> Iterator[Document]:
    for number, line in enumerate(lines, 1):
        # Not `split()`: a no-break space belongs to its word.
        spaced = line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n").replace("\t", " ")
        if not spaced.strip():
            continue
        place = Place(path, number)
        brackets = Brackets(log, place)
        tokens = []
        for offset, token in enumerate(filter(None, spaced.split(" "))):
            form, tags = split_tags(token)
            if tags:
                _read_tags(tags, offset, brackets, place, log)
            tokens.append(form)
        yield document_of(tokens, brackets, place, CRAC_TEXT)


def split_tags(token: str) -> tuple[str, str]:
    form, _, tags = token.rpartition("|")
    return (form, tags) if form and _STARTS_LIKE_TAG.match(tags) else (token, "")


def tag_of(text: str) -> Tag | None:
    found = _TAG.fullmatch(text)
    if not found or not (found[1] or found[3]):
        return None
    return Tag(found[2], bool(found[1]), bool(found[3]))


def in_order(tags: Sequence[Tag], is_open: Callable[[str], object]) -> Iterator[Tag]:
    """One word's tags, each to be applied before the next is taken.

    They come in any order, so a closing belongs to an earlier word's opening if there is one.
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
