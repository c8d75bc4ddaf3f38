"""Converting documents to another format, perhaps with fewer mentions or onto a key's lines."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from .document import Annotation, Chunk, Document, Node, decimal_of, empty_node, is_empty
from .formats import conllu, conllu_writer
from .formats.conllu_format import intact_links, with_entities_of
from .formats.fitting import distinct, fit, fit_mentions, head_of, parent_word
from .formats.format import Holds
from .formats.lines import STDIN, FilePath
from .formats.losses import Losses
from .formats.names import CONLLU
from .formats.table import FORMATS, WRITABLE
from .official.mending import Mender
from .pairing import MissingDocument, add_empty_nodes, align_words, pair_allowing_missing
from .problems import InputError, Log, Place


@dataclass(frozen=True)
class Conversion:
    format: str
    drop_singletons: bool = False
    heads_only: bool = False
    # Whether a key document that has no response is written without entities.
    keep_going: bool = False

    def write(
        self,
        documents: Iterable[Document],
        path: FilePath,
        log: Log,
        keys: Iterable[Document] | None = None,
    ) -> None:
        """Write the documents, and warn of what the format leaves out.

        With `keys`, write the keys' lines with the documents' entities in place of their own.
        """
        if keys is None:
            self._write(documents, path, log, Counter())
        else:
            self.write_onto_keys(pair_allowing_missing(keys, documents), path, log)

    def write_onto_keys(
        self, pairs: Iterable[tuple[Document, Document | MissingDocument]], path: FilePath, log: Log
    ) -> None:
        """Write each key's lines with its response's entities."""
        losses: Losses = Counter()
        mender = Mender(losses)

        def documents() -> Iterator[Document]:
            for number, (key, response) in enumerate(pairs, 1):
                if isinstance(response, MissingDocument):
                    response.report(self.keep_going, log)
                    response = key.with_annotations()
                yield _onto_key(key, response, number, mender, log, losses)

        self._write(documents(), path, log, losses)

    def _write(
        self, documents: Iterable[Document], path: FilePath, log: Log, losses: Losses
    ) -> None:
        format = FORMATS.get(self.format)
        if not format or not format.write:
            raise InputError(f"format is {self.format!r}. Choose from {', '.join(WRITABLE)}.")

        def fitted(unfitted: Iterable[Document]) -> Iterator[Document]:
            if Holds.TOPICS not in format.holds:
                unfitted = _counting_shared_ids(unfitted, losses)
            if self.heads_only:
                unfitted = (self._reduced(d, _heads(d, losses), losses) for d in unfitted)
            if self.drop_singletons:
                unfitted = (self._reduced(d, kept, losses) for d, kept in _non_singletons(unfitted))
            for document in unfitted:
                yield fit(document, format, losses)
            # Warn before the writer finishes, so that under --strict no file is left.
            if listed := ", ".join(f"{what} ({count:,})" for what, count in (+losses).items()):
                place = Place("<stdout>" if path == STDIN else os.fspath(path))
                log.warn(place, f"left out of {self.format}: {listed}.", "losses")

        format.write(fitted(documents), path)

    def _reduced(self, document: Document, kept: Sequence[Annotation], losses: Losses) -> Document:
        reduced = replace(document, annotations=kept)
        if Holds.ENTITY_LINKS in FORMATS[self.format].holds:
            intact = intact_links(reduced)
            losses["links of dropped entities"] += len(intact_links(document)) - len(intact)
        return reduced


def _counting_shared_ids(documents: Iterable[Document], losses: Losses) -> Iterator[Document]:
    """Count the links between documents that CorefUD's ids make without any topic."""
    seen: set[str] = set()
    for document in documents:
        has_eids = document.format == CONLLU and "eid" in document.entity_fields.split("-")
        if has_eids and not document.topics:
            losses["entity ids of earlier documents"] += len(seen.intersection(document.entity_ids))
            seen.update(document.entity_ids)
        yield document


def _non_singletons(documents: Iterable[Document]) -> Iterator[tuple[Document, list[Annotation]]]:
    """Yield each document with the mentions to keep. Those with topics share their entities."""
    for has_topics, run in groupby(documents, lambda document: bool(document.topics)):
        for pool in [list(run)] if has_topics else ([document] for document in run):
            sizes = Counter(a.entity for document in pool for a in document.annotations)
            for document in pool:
                yield document, [a for a in document.annotations if sizes[a.entity] > 1]


def _heads(document: Document, losses: Losses) -> list[Annotation]:
    return distinct((_reduce_to_head(a, document) for a in document.annotations), losses)


def _reduce_to_head(annotation: Annotation, document: Document) -> Annotation:
    if (head := head_of(annotation, document)) is None:
        cause = "this mention declares no head, and there is no tree. Add --key with one that has."
        raise InputError(cause, document.place.at(annotation.line))
    return annotation._replace(nodes=(head,), head=head)


def _onto_key(
    key: Document, response: Document, number: int, mender: Mender, log: Log, losses: Losses
) -> Document:
    """Return the key's document with the response's entities, mended for the official scorer."""
    if not key.chunk:
        raise InputError("--key must be CoNLL-U.", key.place)
    response = align_words(key, response, log)[1]
    chunk, nodes = key.chunk, dict[Node, Node]()
    if response.empty_nodes and response.empty_nodes != key.empty_nodes:
        chunk, nodes = _add_zeros(key, key.chunk, response)
        key = conllu.parse(chunk, log)
    annotations = (_with_moved_zeros(a, nodes) if nodes else a for a in response.annotations)
    moved = replace(response, annotations=distinct(annotations, losses), empty_nodes=None)
    if nodes or not response.empty_nodes:
        moved = add_empty_nodes(moved, key)
    moved = replace(mender.mended(moved, key, number), empty_nodes=key.empty_nodes)
    text = with_entities_of(fit_mentions(moved, FORMATS[CONLLU], losses), chunk, number)
    return conllu.parse(Chunk(io.StringIO(text, newline="").readlines(), chunk.place), log)


def _with_moved_zeros(annotation: Annotation, nodes: dict[Node, Node]) -> Annotation:
    """Renumber a mention's empty nodes. Those inside a span are dropped: the key's are used."""
    head, is_zero = annotation.head, all(map(is_empty, annotation.nodes))
    kept = (node for node in annotation.nodes if is_zero or not is_empty(node) or node == head)
    moved = tuple(sorted(nodes.get(node, node) for node in kept))
    return annotation._replace(nodes=moved, head=None if head is None else nodes.get(head, head))


def _add_zeros(key: Document, chunk: Chunk, response: Document) -> tuple[Chunk, dict[Node, Node]]:
    """Match each of the response's zeros to one of the key's with the same parent, or add a line.

    Return the key's new lines, and the position in them of each of the response's zeros.
    """
    unmatched: dict[int, list[Node]] = {}
    last: dict[int, Node] = {}
    for zero in key.empty_nodes or ():
        unmatched.setdefault(parent_word(key, zero), []).append(zero)
        if zero % 1 < 0.5:
            last[int(zero)] = zero
    nodes, added = dict[Node, Node](), dict[int, list[str]]()
    zeros, key_zeros = response.empty_nodes or {}, key.empty_nodes or {}
    # Zeros that have the same relations too go first, so that no other takes their place.
    for zero, dependencies in zeros.items():
        siblings = unmatched.get(parent_word(response, zero), [])
        if alike := [node for node in siblings if key_zeros[node] == dependencies]:
            siblings.remove(nodes.setdefault(zero, alike[0]))
    for zero, dependencies in zeros.items():
        parent = max(0, parent_word(response, zero))
        if zero in nodes:
            continue
        if unmatched.get(parent):
            nodes[zero] = unmatched[parent].pop(0)
            continue
        decimal = decimal_of(last.get(parent, parent)) + 1
        nodes[zero] = last[parent] = empty_node(parent, decimal)
        word = parent + 1 - key.sentences[key.sentence_of(parent)].start
        relation = min((name for _, name in dependencies if name != "_"), default="dep")
        row = "\t".join([f"{word}.{decimal}", *"_" * 7, f"{word}:{relation}", "_"])
        # After the parent's line, and those of the empty nodes that it already has.
        after = key.word_lines[parent] - (chunk.place.line or 0)
        while after + 1 < len(chunk.lines) and chunk.lines[after + 1].startswith(f"{word}."):
            after += 1
        added.setdefault(after, []).append(row)
    lines = []
    for at, line in enumerate(chunk.lines):
        end = conllu_writer.line_end(line)
        lines += [row + end for row in (line.rstrip("\r\n"), *added[at])] if at in added else [line]
    return chunk._replace(lines=lines), nodes
