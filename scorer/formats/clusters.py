"""A document's entities as clusters of word spans, which is all that many formats can hold."""

from ..document import Annotation, Document, Node, is_empty
from ..problems import InputError


def annotations_by_entity(document: Document) -> list[list[Annotation]]:
    entities: dict[str, list[Annotation]] = {}
    for annotation in document.annotations:
        entities.setdefault(annotation.entity, []).append(annotation)
    return list(entities.values())


def word_span(document: Document, nodes: tuple[Node, ...], format: str) -> tuple[int, int]:
    """Return a mention's start and exclusive end, for a format that has only spans of words."""
    words = [int(node) for node in nodes if not is_empty(node)]
    if not words or words[-1] - words[0] + 1 != len(words):
        raise InputError(
            f"{format} cannot express a zero or a mention with a gap. Write CoNLL-U instead.",
            document.place_of(max(0, int(nodes[0]))),
        )
    return words[0], words[-1] + 1
