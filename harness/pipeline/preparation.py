"""From a batch of sources to documents with words and, where they are needed, trees."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from resolvers import neural
from scorer import Document, InputError
from scorer.characters import onto
from scorer.document import Chunk
from scorer.formats import conllu
from scorer.formats.names import BY_CHARACTERS
from scorer.problems import Place, Relay
from scorer.settings import Settings
from scorer.spacing import Written

from ..corpora.sources import Source, Text
from ..text import choice
from ..text.parser import Parser
from ..text.trees import check_trees, with_parse, with_trees
from .cache import Cache, CachedParser
from .settings import RunSettings


class Case(NamedTuple):
    """One document of each file, as it is sent to a worker."""

    number: int
    source: Source
    # With the kind of matching that the key has allowed so far. None if the source is no key.
    scoring: Settings | None
    trees: Document | None
    # By path. None where the file lacks the document.
    predictions: Mapping[str, Document | None]


@dataclass
class Prepared:
    case: Case
    # With its own annotations, on the words that resolvers see.
    document: Document
    # The same words with the trees that the input or the user gave, if any.
    parsed: Document
    # For resolvers that need trees: as `parsed`, or else from the default parser.
    with_trees: Document
    log: Relay = field(default_factory=Relay)


class Preparer:
    def __init__(self, settings: RunSettings, needs_words: bool, needs_trees: bool) -> None:
        self._settings, self._needs_words, self._needs_trees = settings, needs_words, needs_trees
        # Of the parser, once one has been used.
        self.fingerprint: str | None = None

    def prepare(self, cases: Sequence[Case]) -> list[Prepared | InputError]:
        """A faulty document gives its error, since the others can still be done."""
        results: list[Prepared | InputError] = []
        for case in cases:
            try:
                results.append(self._read(case))
            except InputError as error:
                results.append(error)
        read = [one for one in results if isinstance(one, Prepared)]
        self._split([one for one in read if self._is_text(one.case)])
        given = [one for one in read if not self._is_text(one.case)]
        self._parse([one for one in given if self._settings.parser or self._lacks_trees(one)])
        return results

    def _is_text(self, case: Case) -> bool:
        # Such a file's own words are cut at its mentions, and would give those away.
        has_offsets = isinstance(case.source, Document) and case.source.format in BY_CHARACTERS
        return isinstance(case.source, Text) or (has_offsets and self._needs_words)

    def _lacks_trees(self, one: Prepared) -> bool:
        return self._needs_trees and bool(one.parsed.forms) and not one.parsed.has_tree

    def _read(self, case: Case) -> Prepared:
        source, log = case.source, Relay()
        if case.trees and self._is_text(case):
            raise InputError("--trees needs input that is split into words.", source.place)
        if isinstance(source, Text):
            source = Document(
                source.id, (), place=source.place, written=Written(source.content, ())
            )
        document = parsed = conllu.parse(source, log) if isinstance(source, Chunk) else source
        if case.trees:
            check_trees(document, case.trees, log)
            parsed = with_trees(document, case.trees)
        return Prepared(case, document, parsed, parsed, log)

    @contextmanager
    def _parser(self, place: Place) -> Iterator[Parser]:
        name, cache = self._settings.parser, self._settings.cache
        if not name and not neural.is_installed():
            raise InputError(
                "there are no dependency trees, which the resolver needs. "
                f"{neural.INSTALL} Or use --trees FILE or --parser MODEL.udpipe.",
                place,
            )
        with choice.using(name or choice.ENGLISH) as parser:
            self.fingerprint = parser.fingerprint
            yield CachedParser(parser, Cache(cache)) if cache else parser

    def _split(self, texts: Sequence[Prepared]) -> None:
        if not texts:
            return
        from ..text.paragraphs import blocks_of
        from ..text.plain_text import documents_of

        blocks = [blocks_of(one.document.text) for one in texts]
        plain = [[block.plain for block in own] for own in blocks]
        if self._settings.parser or (self._needs_trees and any(plain)):
            with self._parser(texts[0].document.place) as parser:
                parsed = parser.parse_texts(plain)
        else:
            from ..text.splitter import split_texts

            parsed = split_texts(plain)
        for one, own, paragraphs in zip(texts, blocks, parsed, strict=True):
            source = one.document
            name = source.id or f"text-{one.case.number}"
            words, one.parsed = documents_of(source.text, name, source.place, own, paragraphs)
            if source.annotations:
                annotations = onto(source, words, one.log).annotations
                words = replace(words, id=source.id, annotations=annotations)
            one.document, one.with_trees = words, one.parsed

    def _parse(self, documents: Sequence[Prepared]) -> None:
        if not documents:
            return
        with self._parser(documents[0].document.place) as parser:
            parses = parser.parse_words([one.document for one in documents])
        for one, sentences in zip(documents, parses, strict=True):
            one.with_trees = with_parse(one.document, sentences)
            if self._settings.parser:
                one.parsed = one.with_trees
