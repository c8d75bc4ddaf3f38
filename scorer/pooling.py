"""Join documents into pools, for scoring coreference across documents (Cattan et al. 2021).

A pool is one long document in which an entity's id means the same everywhere.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from .document import Annotation, Dependency, Document, EntityLink, Node, Sentence, sentences_of
from .formats.table import NAMING_ENTITIES
from .links import Nodes, located_links
from .problems import InputError, Place
from .settings import Across
from .words import ROOT

_ALL = "(all documents)"


class DocumentPair(NamedTuple):
    """A key and a response that have the same words."""

    key: Document
    response: Document
    # The system gave no output for the document or, in a pool, for one of them.
    failed: bool = False


class _Part(NamedTuple):
    """The words of a document that belong to one pool. Usually that is all of them."""

    # The document's index in the corpus.
    document: int
    start: int
    end: int


def pooled(pairs: Iterable[DocumentPair], across: Across) -> Iterator[DocumentPair]:
    """Yield a pair for the whole corpus, or for each of the key's topics."""
    keys, responses, failures = zip(*pairs, strict=True)
    for name, parts in _pools_of(keys, across).items():
        failed = any(failures[part.document] for part in parts)
        yield DocumentPair(_pool(name, parts, keys), _pool(name, parts, responses), failed)


def _pools_of(keys: Sequence[Document], across: Across) -> dict[str, list[_Part]]:
    """Return the parts of each pool, by its name."""
    if across == "all":
        return {_ALL: [_Part(index, 0, len(key.forms)) for index, key in enumerate(keys)]}
    pools: dict[str, list[_Part]] = {}
    for index, key in enumerate(keys):
        if not key.topics:
            raise InputError(
                "this document has no topic. In CoNLL-U, add a line `# meta::topic = NAME` after "
                "its `# newdoc`. Or use --across-documents all.",
                key.place,
            )
        ends = [*(start for start, _ in key.topics[1:]), len(key.forms)]
        for (start, topic), end in zip(key.topics, ends, strict=True):
            pools.setdefault(topic, []).append(_Part(index, start, end))
    return pools


def _pool(name: str, parts: Iterable[_Part], documents: Sequence[Document]) -> Document:
    """Join these parts of a file's documents into one document, whose id is `name`."""
    views, size = [], 0
    for index, start, end in parts:
        views.append(_View(documents[index], index, start, end, size - start))
        size += end - start
    originals = [view.document for view in views]
    has_rows = all(document.rows or not document.forms for document in originals)
    has_lines = all(document.word_lines or not document.forms for document in originals)
    genres = {document.genre for document in originals}
    return Document(
        name,
        list(chain.from_iterable(v.document.forms[v.start : v.end] for v in views)),
        [sentence for view in views for sentence in view.sentences()],
        [annotation for view in views for annotation in view.mentions(view.document.annotations)],
        [row for v in views if has_rows for row in v.document.rows[v.start : v.end]],
        {node: parents for view in views for node, parents in view.empty_nodes()},
        genre=genres.pop() if len(genres) == 1 else None,
        format=originals[0].format,
        place=_common_place(originals),
        word_lines=[n for v in views if has_lines for n in v.document.word_lines[v.start : v.end]],
        repairs=[repair for view in views if not view.start for repair in view.document.repairs],
        entity_links=[link for view in views for link in view.links()],
        deixis=[annotation for v in views for annotation in v.mentions(v.document.deixis)],
        deixis_links=[link for document in originals for link in document.deixis_links],
        non_referring=[mention for v in views for mention in v.mentions(v.document.non_referring)],
    )


def _common_place(documents: Sequence[Document]) -> Place:
    """Return the documents' file or, if they have several, the folder."""
    paths = {document.place.path for document in documents}
    if len(paths) > 1:
        return Place(os.path.commonpath([Path(path).absolute() for path in paths]))
    return Place(paths.pop())


class _View:
    """A part of a document, whose positions are moved by `shift` to their place in the pool."""

    def __init__(self, document: Document, index: int, start: int, end: int, shift: int) -> None:
        self.document, self.start, self.end = document, start, end
        self._name, self._shift = document.id or f"#{index + 1}", shift
        self._non_referring = {annotation.entity for annotation in document.non_referring}
        self._has_ids = document.format in NAMING_ENTITIES

    def _holds(self, node: Node) -> bool:
        # An empty node that opens a sentence lies half a word before it.
        return self.start <= node + 0.5 < self.end

    def _moved(self, nodes: Nodes) -> Nodes:
        shift = self._shift
        return tuple([node + shift for node in nodes])

    def _pooled_id(self, entity: str) -> str:
        """Keep a mere number in a list, or a non-referring expression, within its document."""
        is_shared = self._has_ids and entity not in self._non_referring
        return entity if is_shared else f"{self._name}/{entity}"

    def sentences(self) -> Iterator[Sentence]:
        """Yield the sentences, each with an id that names its document."""
        for number, sentence in enumerate(sentences_of(self.document), 1):
            start, end = max(sentence.start, self.start), min(sentence.end, self.end)
            name = sentence.id or str(number)
            name = name if name.startswith(self._name) else f"{self._name}/{name}"
            if start < end:
                yield Sentence(start + self._shift, end + self._shift, name, *sentence[3:])

    def mentions(self, annotations: Sequence[Annotation]) -> Iterator[Annotation]:
        for entity, nodes, head, line, type, bracket, minimal in annotations:
            if not self._holds(nodes[0]):
                continue
            if nodes[-1] >= self.end:
                cause = "this mention runs on into another topic. Correct its brackets."
                raise InputError(cause, self.document.place.at(line))
            head = None if head is None else head + self._shift
            minimal = minimal and self._moved(minimal)
            entity, nodes = self._pooled_id(entity), self._moved(nodes)
            yield Annotation(entity, nodes, head, line, type, bracket, minimal)

    def empty_nodes(self) -> Iterator[tuple[Node, frozenset[Dependency]]]:
        for node, parents in (self.document.empty_nodes or {}).items():
            if self._holds(node):
                moved = ((p if p == ROOT else p + self._shift, name) for p, name in parents)
                yield node + self._shift, frozenset(moved)

    def links(self) -> Iterator[EntityLink]:
        """Yield the links. One whose antecedent is in another document is left to be located."""
        document = self.document
        if not document.entity_links:
            return
        located = {link[:5]: link for link in located_links(document)}
        for given in document.entity_links:
            link = given if given.anaphor_nodes else located.get(given[:5], given)
            if not link.anaphor_nodes or self._holds(link.anaphor_nodes[0]):
                yield link._replace(
                    antecedent=self._pooled_id(link.antecedent),
                    anaphor=self._pooled_id(link.anaphor),
                    antecedent_nodes=self._moved(link.antecedent_nodes),
                    anaphor_nodes=self._moved(link.anaphor_nodes),
                )
