"""The Universal Anaphora format's record, and writing that format."""

import heapq
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from ..document import BRIDGE, Annotation, Document, EntityLink, Node, all_nodes, is_empty, runs_of
from ..links import Nodes, located_links
from . import conllu, conllu_writer
from .conllu_format import as_conllu
from .fitting import head_of
from .format import Format, Holds, spaces_in_words, text_writer
from .lines import BYTE_ORDER_MARK
from .losses import other_fields
from .names import UNIVERSAL_ANAPHORA
from .universal_anaphora import COLUMNS, HEADER, NON_REFERRING, read, renumbered

_SYNTAX = re.compile(r"[\s()|,=]")


def _value(text: str) -> str:
    """Replace the characters that would be taken for the syntax of a bracket."""
    return _SYNTAX.sub("_", text)


def _brackets(mentions: Iterable[tuple[Nodes, str]], offsets: Mapping[Node, int]) -> dict[int, str]:
    """Return each node's cell, given each mention's nodes and fields.

    A closing bracket ends the latest open mention. So a mention that crosses another is written
    as adjacent parts, like a discontinuous one.
    """
    parts = [
        (run[0], -run[-1], order, fields)
        for order, (nodes, fields) in enumerate(mentions)
        for run in runs_of(offsets[node] for node in nodes)
    ]
    heapq.heapify(parts)
    cells: dict[int, str] = defaultdict(str)
    open_ends: list[int] = []
    while parts:
        first, negated_last, order, fields = heapq.heappop(parts)
        last = -negated_last
        while open_ends and open_ends[-1] <= first:
            open_ends.pop()
        if open_ends and open_ends[-1] < last:
            heapq.heappush(parts, (open_ends[-1] + 1, -last, order, fields))
            last = open_ends[-1]
        cells[first] += f"({fields})" if first == last else f"({fields}"
        if first < last:
            cells[last] = f"){cells[last]}"
            open_ends.append(last)
    return cells


def _minimal(annotation: Annotation, document: Document) -> str:
    """Return the value of Min: the minimal span that was read, or else the head."""
    minimal, words = annotation.minimal, [n for n in annotation.nodes if not is_empty(n)]
    if len(minimal) > 1 and list(minimal) != words and set(minimal) <= set(words):
        return f"{int(minimal[0]) + 1},{int(minimal[-1]) + 1}"
    is_known = annotation.head is not None or (document.has_tree and not minimal)
    head = head_of(annotation, document) if is_known else None
    return "" if head is None or is_empty(head) else str(int(head) + 1)


def _zero_head(annotation: Annotation) -> str:
    """Return which of a mention's nodes is its head, from 1, if that is a zero: Min names words."""
    nodes, head = annotation.nodes, annotation.head
    return str(nodes.index(head) + 1) if head is not None and is_empty(head) else ""


def _joined(**fields: str) -> str:
    return "|".join(f"{name}={value}" for name, value in fields.items() if value)


def _layer(document: Document, prefix: str) -> tuple[list[tuple[Nodes, str]], ...]:
    """Return the nodes and fields of each mention, and of each bridge."""
    links = located_links(document)
    mentions = [*document.annotations, *document.non_referring]
    names = {(a.entity, a.nodes): f"{prefix}_{n}" for n, a in enumerate(mentions, 1)}
    ids = {a.entity: _value(a.entity) for a in document.annotations}
    for annotation in document.non_referring:
        ids[annotation.entity] = (
            _value(annotation.entity).removesuffix(NON_REFERRING) + NON_REFERRING
        )
    groups: dict[tuple[str, Nodes], list[str]] = defaultdict(list)
    for link in links:
        if link.kind != BRIDGE:
            groups[link.antecedent, link.antecedent_nodes].append(ids[link.anaphor])

    def mention_fields(mention: Annotation) -> str:
        return _joined(
            EntityID=ids[mention.entity],
            MarkableID=names[mention.entity, mention.nodes],
            Min=_minimal(mention, document),
            ZeroHead=_zero_head(mention),
            EntityType=_value(mention.type or ""),
            ElementOf=",".join(groups.get((mention.entity, mention.nodes), ())),
        )

    def bridge_fields(link: EntityLink) -> str:
        return _joined(
            MarkableID=names[link.anaphor, link.anaphor_nodes],
            Rel=_value(link.relation),
            MentionAnchor=names[link.antecedent, link.antecedent_nodes],
            EntityAnchor=ids[link.antecedent],
        )

    # A bridge stands on the first part of its anaphor only, or it would be read once for each.
    bridges = [
        (link.anaphor_nodes[:1], bridge_fields(link)) for link in links if link.kind == BRIDGE
    ]
    return [(mention.nodes, mention_fields(mention)) for mention in mentions], bridges


def _render(document: Document, number: int) -> str:
    offsets = dict(zip(all_nodes(document), count()))
    deixis = replace(document.with_annotations(document.deixis), entity_links=document.deixis_links)
    layers = *_layer(document, "markable"), _layer(deixis, "dd_markable")[0]
    columns = [_brackets(mentions, offsets) for mentions in layers]
    # The Universal Anaphora scorer reads only documents that have an id.
    named = replace(document, id=document.id or f"document-{number}")
    lines = io.StringIO(as_conllu(named.with_annotations(), number), newline=None)
    return "".join(_lines(lines, columns, document))


def _lines(
    plain: Iterable[str], columns: Sequence[Mapping[int, str]], document: Document
) -> Iterator[str]:
    """Add the columns to CoNLL-U lines, and number the words through the document."""
    nodes = enumerate(all_nodes(document))
    for line in (line.removeprefix(BYTE_ORDER_MARK) for line in plain):
        if conllu_writer.NODE_LINE.match(line):
            offset, node = next(nodes)
            start = (
                document.sentences[document.sentence_of(node)].start if document.sentences else 0
            )
            cells = renumbered(line.rstrip("\n").split("\t")[:10], start.__add__)
            cells[0] = f"{start}{cells[0][1:]}" if cells[0].startswith("0.") else cells[0]
            cells += [column.get(offset, "_") for column in columns]
            cells += "_" * (len(COLUMNS) - len(cells))
            yield "\t".join("_".join(cell.split()) or "_" for cell in cells) + "\n"
        elif (comment := conllu.comment_of(line)) is None:
            # That scorer would count the line of a multiword token as a word.
            yield "\n" if conllu.is_blank(line) else ""
        elif comment[0] != "global.Entity":
            yield line


def _alterations(document: Document) -> dict[str, int]:
    types = (annotation.type for annotation in document.annotations if annotation.type)
    return spaces_in_words(document) | {
        "spellings of types": sum(_value(type) != type for type in types),
        "multiword tokens": len(document.multiword_tokens),
        "further fields of mentions": other_fields(document),
        "changes of topic within a document": len(document.topics[1:]),
    }


def _with_header(documents: Iterable[str]) -> Iterator[str]:
    yield f"# global.columns = {' '.join(COLUMNS)}\n"
    yield from conllu_writer.concatenate(documents)


FORMATS = [
    Format(
        UNIVERSAL_ANAPHORA,
        read,
        extensions=(".conllua",),
        recognises=HEADER.match,
        write=text_writer(_render, _with_header),
        holds=~(Holds.WORD_SPEAKERS | Holds.OTHER_COLUMNS),
        alters=_alterations,
        names_entities=True,
        in_columns=True,
    )
]
