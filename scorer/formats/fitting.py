"""Changing a document so that a format can hold it, and counting what that loses."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..document import (
    Annotation,
    Dependency,
    Document,
    Node,
    all_nodes,
    derived_head,
    empty_node,
    is_empty,
    runs_of,
)
from ..words import ROOT
from . import names
from .format import Format, Holds

# By a plural noun phrase, how many were lost.
Losses = Counter[str]


def head_of(annotation: Annotation, document: Document) -> Node | None:
    if annotation.head is None and (document.has_tree or len(annotation.nodes) == 1):
        return derived_head(annotation.nodes, document)
    return annotation.head


def distinct(annotations: Iterable[Annotation], losses: Losses) -> list[Annotation]:
    kept: dict[tuple[Node, ...], Annotation] = {}
    for annotation in annotations:
        if kept.setdefault(annotation.nodes, annotation) is not annotation:
            losses["mentions that came to have another's span"] += 1
    return list(kept.values())


def fit(document: Document, format: Format, losses: Losses) -> Document:
    """Return the document without what the format cannot hold, and count that in `losses`."""
    holds = format.holds
    _count_losses(document, holds, losses)
    if Holds.EMPTY_NODES | Holds.GAPS not in holds:
        document = _as_spans(document, holds, losses)
    if format.name == names.CONLLU and document.format == names.BRAT:
        document = replace(document, annotations=[_headed(a, losses) for a in document.annotations])
    if Holds.CROSSING not in holds:
        document = _without_crossing(document, Holds.GAPS in holds, losses)
    return document


def _headed(annotation: Annotation, losses: Losses) -> Annotation:
    """udapi, and so the official scorer, cannot read a mention that has a gap and no head."""
    nodes = annotation.nodes
    if annotation.head is not None or nodes[-1] - nodes[0] < len(nodes):
        return annotation
    losses["open heads of mentions with gaps, for which the first word stands"] += 1
    return annotation._replace(head=nodes[0])


def _count_losses(document: Document, holds: Holds, losses: Losses) -> None:
    """Count what a writer leaves out without any change to the mentions."""
    if Holds.TREES not in holds:
        losses["trees"] += len(document.sentences) * document.has_tree
    if Holds.ENTITY_LINKS not in holds:
        losses["bridges and split antecedents"] += len(document.entity_links)
    if Holds.SENTENCES not in holds:
        losses["sentence breaks"] += len(document.sentences[1:])
    if Holds.HEADS not in holds:
        losses["declared heads"] += sum(
            a.head is not None and len(a.nodes) > 1 for a in document.annotations
        )
    if Holds.DOCUMENT_IDS not in holds:
        losses["document ids"] += document.id is not None
        losses["empty documents"] += not document.forms


def _as_spans(document: Document, holds: Holds, losses: Losses) -> Document:
    has_zeros = Holds.ZEROS in holds
    moved = _after_parents(document) if has_zeros else {}
    what = "places and relations of empty nodes" if has_zeros else "empty nodes"
    losses[what] += len(document.empty_nodes or ())
    annotations = []
    for one in document.annotations:
        head = head_of(one, document)
        words = [int(node) for node in one.nodes if not is_empty(node)]
        if not words or (head is not None and is_empty(head) and has_zeros):
            if has_zeros:
                zero = moved[one.nodes[0] if head is None else head]
                annotations.append(one._replace(nodes=(zero,), head=zero))
                losses["words of mentions that a zero heads"] += len(words)
            else:
                losses["zero mentions"] += 1
            continue
        runs = runs_of(words)
        if len(runs) > 1 and Holds.GAPS not in holds:
            losses["parts of mentions with gaps"] += len(runs) - 1
            words = list(next((run for run in runs if head in run), runs[0]))
        # Heads on single words alone would make a key seem fit for head matching.
        is_known = head in words and (one.head is not None or document.has_tree)
        annotations.append(one._replace(nodes=tuple(words), head=head if is_known else None))
    zeros: dict[Node, frozenset[Dependency]] = dict.fromkeys(moved.values(), frozenset())
    return replace(document, annotations=distinct(annotations, losses), empty_nodes=zeros)


def parent_word(document: Document, zero: Node) -> int:
    """The word that an empty node depends on, or else the one before it."""
    parents = (parent for parent, _ in (document.empty_nodes or {})[zero])
    words = (int(one) for one in parents if one != ROOT and not is_empty(one))
    return min((one for one in words if one < len(document.forms)), default=int(zero // 1))


def _after_parents(document: Document) -> Mapping[Node, Node]:
    """The CRAC formats show a zero's parent by putting the zero after it."""
    counts: Counter[int] = Counter()
    moved = {}
    for zero in document.empty_nodes or ():
        counts[parent := parent_word(document, zero)] += 1
        moved[zero] = empty_node(parent, counts[parent])
    return moved


def _without_crossing(document: Document, has_gaps: bool, losses: Losses) -> Document:
    """Brackets cannot tell apart two mentions of one entity that overlap without nesting."""
    offsets = {node: offset for offset, node in enumerate(all_nodes(document))}
    reaching: dict[str, list[list[range]]] = {}
    dropped = set()
    for one in sorted(document.annotations, key=lambda one: (one.nodes[0], -one.nodes[-1])):
        runs = runs_of(offsets[node] for node in one.nodes)
        runs = runs if has_gaps else [range(runs[0][0], runs[-1][-1] + 1)]
        others = [other for other in reaching.get(one.entity, ()) if other[-1][-1] >= runs[0][0]]
        if any(_cross(runs, other) for other in others):
            dropped.add(one)
        else:
            reaching[one.entity] = [*others, runs]
    losses["mentions that cross another of their entity"] += len(dropped)
    return replace(document, annotations=[a for a in document.annotations if a not in dropped])


def _cross(runs: list[range], others: list[range]) -> bool:
    if runs[1:] and others[1:] and runs[0][0] <= others[-1][-1]:
        # Nor can they say which parts belong together, where two such mentions interleave.
        return True
    pairs = ((one, other) for one in runs for other in others)
    return any(a[0] < b[0] < a[-1] < b[-1] for pair in pairs for a, b in (pair, pair[::-1]))
