"""Putting several versions of a text on the same words, where some give only character offsets."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .characters import map_to_words, project_mentions
from .document import Document
from .formats.names import WORDS
from .formats.table import BY_CHARACTERS
from .problems import Log


def cut_for(key: Document, responses: Iterable[Document], log: Log) -> Document:
    """If the key gives character offsets, cut its words wherever such a response does."""
    for response in responses:
        if key.format in BY_CHARACTERS and response.format in BY_CHARACTERS:
            key = map_to_words(key, response, log)[0]
    return key


def on_shared_words(documents: Sequence[Document], log: Log) -> list[Document]:
    """Give the documents the words of the first that has any, or else the finest of their cuts."""
    with_words = (document for document in documents if document.format not in BY_CHARACTERS)
    words = next(with_words, None) or cut_for(documents[0], documents[1:], log)
    return [
        replace(project_mentions(document, words, log), format=WORDS)
        if document.format in BY_CHARACTERS
        else document
        for document in documents
    ]
