"""Pair two files' documents, and make sure that each pair has the same words."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, pairwise, zip_longest
from typing import NamedTuple, TypeAlias, TypeVar

from .advice import if_offered
from .characters import map_if_cut_otherwise, map_to_words
from .document import Annotation, Document, Mention, Node
from .formats import conll2012
from .formats.names import CONLL_2012, CRAC_TEXT, SUBTOKENS, UNIVERSAL_ANAPHORA
from .formats.table import BY_CHARACTERS
from .problems import InputError, Log, Place, quoted

Pair = tuple[Document, Document]
_Span = TypeVar("_Span", Annotation, Mention)


class MissingDocument(NamedTuple):
    """A key document that the other file lacks."""

    place: Place
    cause: str
    hint: str

    @property
    def error(self) -> InputError:
        """The error to raise if the document cannot be left out."""
        remedy = "Both files must hold the same documents."
        return InputError(f"{self.cause}{self.hint} {remedy}", self.place)

    def report(self, keep_going: bool, log: Log) -> None:
        """Raise an error or, with `keep_going`, log a warning."""
        if not keep_going:
            advice = if_offered("--keep-going", " --keep-going scores it as empty.")
            raise InputError(self.error.message + advice, self.place)
        log.warn(self.place, f"{self.cause} It counts as empty.", kind="missing documents")


_OpenPairs: TypeAlias = Iterator[tuple[Document, Document | MissingDocument]]


def pair_documents(keys: Iterable[Document], others: Iterable[Document]) -> Iterator[Pair]:
    """Yield the pairs in the key's order. Only documents out of order are held in memory."""
    for key, other in pair_allowing_missing(keys, others):
        if isinstance(other, MissingDocument):
            raise other.error
        yield key, other


def pair_allowing_missing(keys: Iterable[Document], others: Iterable[Document]) -> _OpenPairs:
    """Pair documents by id, or by position if a first document has none."""
    keys, others = iter(keys), iter(others)
    key, other = next(keys), next(others)
    pair = _by_position if key.id is None or other.id is None else _by_id
    yield from pair(chain([key], keys), chain([other], others), other.place.path)


def group_documents(files: Sequence[Iterable[Document]]) -> list[dict[int, Document]]:
    """Return each document's versions, by the position of the file. A file may lack some.

    Without ids, a file pairs with the first by position, and must have all its documents.
    """
    first, *others = map(list, files)
    groups = [{0: document} for document in first]
    by_id = {document.id: group for document, group in zip(first, groups, strict=True)}
    for at, documents in enumerate(others, 1):
        if not all(document.id for document in (*first, *documents)):
            for group, (_, other) in zip(
                groups, list(pair_documents(first, documents)), strict=False
            ):
                group[at] = other
            continue
        # An alias must not take a group from the document that has its exact id.
        ids = {document.id for document in documents}
        for document in documents:
            names = (document.id, *(name for name in _aliases(document.id) if name not in ids))
            if not (name := next(filter(by_id.__contains__, names), None)):
                groups.append(by_id.setdefault(name := document.id, {}))
            by_id[name][at] = document
    return groups


def _by_position(keys: Iterator[Document], others: Iterator[Document], path: str) -> _OpenPairs:
    for number, (key, other) in enumerate(zip_longest(keys, others), 1):
        if key is None:
            raise _extra(other, number)
        if other and key.id and other.id and other.id not in (key.id, *_aliases(key.id)):
            raise InputError(
                f"document {number} of the key is {quoted(key.id)}. Some documents have no id, "
                "so they pair by position: give ids to all, or use the key's order.",
                other.place,
            )
        yield key, other or _missing(key, number, path)


def _by_id(keys: Iterator[Document], others: Iterator[Document], path: str) -> _OpenPairs:
    # A document without an id is identified by its number.
    unread = ((other.id or number, number, other) for number, other in enumerate(others, 1))
    waiting: dict[str | int, tuple[int, Document]] = {}
    for number, key in enumerate(keys, 1):
        wanted = key.id or number
        while wanted not in waiting and (read := next(unread, None)):
            waiting[read[0]] = read[1:]
        name = next((name for name in (wanted, *_aliases(key.id)) if name in waiting), None)
        if name is None:
            yield key, _missing(key, number, path, (other.id for _, other in waiting.values()))
        else:
            yield key, waiting.pop(name)[1]
    for number, other in chain(waiting.values(), (read[1:] for read in unread)):
        raise _extra(other, number)


def _aliases(name: str | None) -> tuple[str, ...]:
    """Return the other spellings of an id: CoNLL-2012 tools add or drop the part number 0."""
    return (f"{name}_0", name.removesuffix("_0")) if name else ()


def _missing(
    key: Document, number: int, path: str, unpaired: Iterable[str | None] = ()
) -> MissingDocument:
    name = quoted(key.id, 200) if key.id else f"number {number}"
    hint = next((f" The next id here is {quoted(other)}." for other in unpaired if other), "")
    where = key.place._replace(document=None)
    return MissingDocument(Place(path), f"document {name} of the key ({where}) is missing.", hint)


def _extra(other: Document, number: int) -> InputError:
    cause = f"this document (number {number}) is not in the key. Remove it, or check the key."
    return InputError(cause, other.place)


def align_words(key: Document, response: Document, log: Log) -> Pair:
    """Put both documents on the same words, and give each the empty nodes that it lacks."""
    if key.format in BY_CHARACTERS or response.format in BY_CHARACTERS:
        key, response = map_to_words(key, response, log)
    else:
        key, response = map_if_cut_otherwise(key, response, log)
        check_words(key, response, log)
    if not key.sentences:
        key = replace(key, sentences=response.sentences)
    if key.format == response.format == UNIVERSAL_ANAPHORA:
        return _without_inner_zeros(key, response), _without_inner_zeros(response, key)
    return add_empty_nodes(key, response), add_empty_nodes(response, key)


def _without_inner_zeros(document: Document, other: Document) -> Document:
    """Take out of the spans any zero that the other file lacks: in this format only words count."""
    lacking = (document.empty_nodes or {}).keys() - (other.empty_nodes or {}).keys()
    if not lacking:
        return document

    def reduced(mention: Annotation) -> Annotation:
        ends = mention.nodes[0], mention.nodes[-1]
        kept = (node for node in mention.nodes if node in ends or node not in lacking)
        return mention._replace(nodes=tuple(kept))

    return replace(document, annotations=list(map(reduced, document.annotations)))


def check_words(key: Document, other: Document, log: Log) -> None:
    """Raise an error if the words differ. Formats that alter spellings only get a warning."""
    if key.forms == other.forms:
        return
    formats = key.format, other.format
    advice = if_offered("--repair", " --repair aligns a language model's answers.")
    hint = advice if other.format == CRAC_TEXT else ""
    differing = [
        index
        for index, (expected, actual) in enumerate(zip(key.forms, other.forms, strict=False))
        if expected != actual and not _same_word(expected, actual, SUBTOKENS in formats)
    ]
    if len(key.forms) != len(other.forms):
        index = differing[0] if differing else min(len(key.forms), len(other.forms))
        name = f"document {quoted(key.id, 200)}" if key.id else "the document"
        raise InputError(
            f"{len(other.forms):,} words, but {name} has {len(key.forms):,} in the key. "
            f"{_difference(key, other, index)} Both files need the same documents and tokenisation."
            f"{hint}",
            other.place_of(index),
        )
    for index in differing:
        cause, place = _difference(key, other, index), other.place_of(index)
        if CONLL_2012 not in formats and SUBTOKENS not in formats:
            raise InputError(f"{cause} Both files need the same words.{hint}", place)
        log.warn(place, f"{cause} It is scored by position.", kind="differing words")


def _difference(key: Document, other: Document, index: int) -> str:
    expected, actual = (
        quoted(forms[index]) if index < len(forms) else "nothing"
        for forms in (key.forms, other.forms)
    )
    where = key.place_of(index)._replace(document=None)
    return f"Word {index + 1} is {actual} here and {expected} in {where}."


def _same_word(first: str, second: str, from_subwords: bool) -> bool:
    """Compare two words, allowing for decomposed accents and for a space written as _."""
    forms = [_uncased(first), _uncased(second)] if from_subwords else [first, second]
    spellings = {unicodedata.normalize("NFC", "_".join(form.split())) for form in forms}
    return len(spellings) == 1 or conll2012.UNKNOWN_WORD in forms


def _uncased(form: str) -> str:
    """Remove capitals, accents and spaces, as an uncased model's subword tokeniser does."""
    decomposed = "".join(unicodedata.normalize("NFD", form.lower()).split())
    return "".join(filterfalse(unicodedata.combining, decomposed))


class EmptyNodes:
    """A document's empty nodes, by the word that they follow."""

    def __init__(self, document: Document) -> None:
        self._after: dict[Node, list[Node]] = {}
        for node in document.empty_nodes or ():
            self._after.setdefault(node // 1, []).append(node)

    def add_to(self, span: _Span) -> _Span:
        """Add to a span of words the empty nodes that lie between them."""
        nodes: tuple[Node, ...] = span.nodes
        if self._after.keys().isdisjoint(nodes[:-1]):
            return span
        inside: list[Node] = [
            node
            for word, following in pairwise(nodes)
            if following == word + 1
            for node in self._after.get(word, ())
        ]
        return span._replace(nodes=tuple(sorted([*nodes, *inside])))


def add_empty_nodes(document: Document, source: Document) -> Document:
    """If a document's format has no empty nodes, add the source's to the spans around them."""
    if document.empty_nodes is not None or not source.empty_nodes:
        return document
    annotations = list(map(EmptyNodes(source).add_to, document.annotations))
    return replace(document, annotations=annotations, empty_nodes=source.empty_nodes)
