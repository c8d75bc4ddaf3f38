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
from .losses import Losses, count_losses


def head_of(annotation: Annotation, document: Document) -> Node | None:
    """Return a mention's declared head, or else the one that the tree gives, if there is a tree."""
    if annotation.head is None and (document.has_tree or len(annotation.nodes) == 1):
        return derived_head(annotation.nodes, document)
    return annotation.head


def distinct(annotations: Iterable[Annotation], losses: Losses) -> list[Annotation]:
    """Keep the first mention of each span, and count the others as lost."""
    kept: dict[tuple[Node, ...], Annotation] = {}
    for annotation in annotations:
        if kept.setdefault(annotation.nodes, annotation) is not annotation:
            losses["mentions that came to have another's span"] += 1
    return list(kept.values())


def fit(document: Document, format: Format, losses: Losses) -> Document:
    """Return the document without what the format cannot hold, and count that in `losses`."""
    losses.update(count_losses(document, format))
    return fit_mentions(document, format, losses)


def fit_mentions(document: Document, format: Format, losses: Losses) -> Document:
    """Do as `fit`, but count only the changes to the mentions."""
    holds = format.holds
    if Holds.EMPTY_NODES | Holds.GAPS not in holds:
        document = _as_spans(document, holds, losses)
    if format.name == names.CONLLU and document.format == names.BRAT:
        document = replace(
            document, annotations=[_with_head(a, losses) for a in document.annotations]
        )
    if Holds.CROSSING not in holds:
        document = _without_crossing(document, Holds.GAPS in holds, losses)
    return document


def _with_head(annotation: Annotation, losses: Losses) -> Annotation:
    """Give a discontinuous mention a head. Without one, udapi and the official scorer fail."""
    nodes = annotation.nodes
    if annotation.head is not None or nodes[-1] - nodes[0] < len(nodes):
        return annotation
    losses["open heads of mentions with gaps, for which the first word stands"] += 1
    return annotation._replace(head=nodes[0])


def _as_spans(document: Document, holds: Holds, losses: Losses) -> Document:
    """Reduce the mentions to spans of words, and to single zeros where the format has those."""
    has_zeros = Holds.ZEROS in holds
    moved = _after_parents(document) if has_zeros else {}
    what = "places and relations of empty nodes" if has_zeros else "empty nodes"
    losses[what] += len(document.empty_nodes or ())
    annotations = []
    for mention in document.annotations:
        head = head_of(mention, document)
        words = [int(node) for node in mention.nodes if not is_empty(node)]
        if not words or (head is not None and is_empty(head) and has_zeros):
            if has_zeros:
                zero = moved[mention.nodes[0] if head is None else head]
                annotations.append(mention._replace(nodes=(zero,), head=zero))
                losses["words of mentions that a zero heads"] += len(words)
            else:
                losses["zero mentions"] += 1
            continue
        runs = runs_of(words)
        if len(runs) > 1 and Holds.GAPS not in holds:
            losses["parts of mentions with gaps"] += len(runs) - 1
            words = list(next((run for run in runs if head in run), runs[0]))
        # Heads on single words alone would make a key seem fit for head matching.
        is_known = head in words and (mention.head is not None or document.has_tree)
        annotations.append(mention._replace(nodes=tuple(words), head=head if is_known else None))
    zeros: dict[Node, frozenset[Dependency]] = dict.fromkeys(moved.values(), frozenset())
    return replace(document, annotations=distinct(annotations, losses), empty_nodes=zeros)


def parent_word(document: Document, zero: Node) -> int:
    """Return the word that an empty node depends on, or else the word before it."""
    parents = (parent for parent, _ in (document.empty_nodes or {})[zero])
    words = (int(node) for node in parents if node != ROOT and not is_empty(node))
    return min((node for node in words if node < len(document.forms)), default=int(zero // 1))


def _after_parents(document: Document) -> Mapping[Node, Node]:
    """Return each zero's new position, just after its parent, as the CRAC formats want it."""
    counts: Counter[int] = Counter()
    moved = {}
    for zero in document.empty_nodes or ():
        counts[parent := parent_word(document, zero)] += 1
        moved[zero] = empty_node(parent, counts[parent])
    return moved


def _without_crossing(document: Document, has_gaps: bool, losses: Losses) -> Document:
    """Drop each mention that crosses another of its entity, which brackets cannot express."""
    offsets = {node: offset for offset, node in enumerate(all_nodes(document))}
    still_open: dict[str, list[list[range]]] = {}
    dropped = set()
    for mention in sorted(
        document.annotations, key=lambda mention: (mention.nodes[0], -mention.nodes[-1])
    ):
        runs = runs_of(offsets[node] for node in mention.nodes)
        runs = runs if has_gaps else [range(runs[0][0], runs[-1][-1] + 1)]
        others = [
            other for other in still_open.get(mention.entity, ()) if other[-1][-1] >= runs[0][0]
        ]
        if any(_cross(runs, other) for other in others):
            dropped.add(mention)
        else:
            still_open[mention.entity] = [*others, runs]
    losses["mentions that cross another of their entity"] += len(dropped)
    return replace(document, annotations=[a for a in document.annotations if a not in dropped])


def _cross(runs: list[range], others: list[range]) -> bool:
    if len(runs) > 1 and len(others) > 1 and runs[0][0] <= others[-1][-1]:
        # Where two discontinuous mentions interleave, brackets cannot show whose parts are whose.
        return True
    pairs = ((run, other) for run in runs for other in others)
    return any(a[0] < b[0] < a[-1] < b[-1] for pair in pairs for a, b in (pair, pair[::-1]))
