"""Preparing documents for systems: reading them, splitting text into words, and parsing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from scorer import Document, InputError, selfcheck
from scorer.characters import project_mentions
from scorer.document import Chunk
from scorer.formats import conllu
from scorer.heads import CYCLE
from scorer.key import PreparedKey
from scorer.pairing import align_words
from scorer.problems import BufferedLog, Place
from scorer.repair.record import summary
from scorer.settings import Settings
from scorer.shared_words import cut_for
from scorer.spacing import RunningText

from ..corpora.extensions import Markup, markup_of
from ..corpora.predictions import parse_prediction
from ..corpora.sources import Source, Text
from ..plugins.errors import ResolverError
from ..plugins.loading import MENTIONS, TREES, LoadedResolver
from ..plugins.output import Output
from ..plugins.resolver import Predictions, Resolver, System
from ..plugins.resolver_cache import Loader
from ..text.choice import use_parser
from ..text.paragraphs import blocks_of
from ..text.parser import Parser
from ..text.plain_text import documents_of
from ..text.splitter import split_texts
from ..text.trees import check_trees, with_parse, with_trees
from .cache import Cache, CachedParser
from .corrections import Corrections, corrected, corrections_for
from .inference import ResolverInput, combine_votes, run_resolver
from .kept_scores import KeptScores
from .settings import RunSettings
from .strip_gold import check_gold_mentions, check_stripped, gold_entities


class RawDocument(NamedTuple):
    """A document as it is sent to a worker, with its counterparts from the run's other files."""

    number: int
    source: Source
    # Whether its text is to be split into words.
    is_text: bool
    # How to score it, or None if it is not a key.
    scoring: Settings | None
    # From `--trees`.
    trees: Document | None
    # By the path of the file. None if that file lacks the document.
    predictions: Mapping[str, Document | None]


class PreparedDocument:
    """A document on which any system can be run.

    Attributes:
        document: The words that resolvers see, with the input's own annotations.
        parsed: The same words with the best tags and trees available.
        user_parsed: The same words with only the trees that the input or an option supplied.
            Resolvers that need no trees get this, so other systems in the run don't affect them.
        parser: The fingerprint of the parser, if one was used.
    """

    def __init__(
        self,
        raw: RawDocument,
        settings: RunSettings,
        load: Loader,
        shared: Mapping[Resolver, Resolver],
    ) -> None:
        """Read `raw`. `shared` is the result of `shared_voters`."""
        self.raw, self._settings, self._load, self._shared = raw, settings, load, shared
        self.number, self.scoring, self.log = raw.number, raw.scoring or Settings(), BufferedLog()
        self.parser: str | None = None
        self._inputs: dict[int, ResolverInput] = {}
        self._outputs: dict[Resolver, Output] = {}
        source = raw.source
        if isinstance(source, Text):
            text = RunningText(source.content, ())
            source = Document(source.id, (), place=source.place, written=text)
        elif isinstance(source, Chunk):
            source = conllu.parse(source, self.log)
        self.document = self.parsed = self.user_parsed = source
        if raw.trees:
            if raw.is_text:
                raise InputError("--trees needs input that is split into words.", source.place)
            check_trees(source, raw.trees, self.log)
            self.parsed = self.user_parsed = with_trees(source, raw.trees)

    @property
    def name(self) -> str:
        """The document's id, or else its number."""
        return self.document.id or f"#{self.number}"

    @property
    def markup(self) -> Markup | None:
        """The markup of a text, if it has any."""
        source = self.raw.source
        is_text = isinstance(source, Text)
        return (self._settings.markup or markup_of(source.place.path)) if is_text else None

    @cached_property
    def as_written(self) -> Document:
        """`parsed` with the text exactly as it was read, including its line ends."""
        written = self.document.written
        return replace(self.parsed, written=written) if written else self.parsed

    @cached_property
    def _key(self) -> PreparedKey:
        key = PreparedKey(self.document, self.scoring, self.log)
        selfcheck.check_key_against_itself(key)
        return key

    def key_for(self, output: Output) -> PreparedKey:
        """Return the key, split into the same words as the output."""
        if output.document is self._key.document:
            return self._key
        return PreparedKey(output.document, self._key.settings, self.log)

    def tagged(self, document: Document) -> Document:
        """Return an output's document if it has trees, and otherwise its parse if there is one."""
        has_parse = not document.has_tree and document.forms == self.document.forms
        return self.parsed if has_parse else document

    def resolver_input(self, needs: frozenset[str]) -> ResolverInput:
        """Return the input for resolvers with these `NEEDS`, checked to be free of gold."""
        parsed = self.parsed if TREES in needs else self.user_parsed
        if id(parsed) not in self._inputs:
            document, heads, gold = self.document, self.scoring.heads, None
            # Report faulty trees now, since stripping removes the line numbers.
            for word in parsed.tree.cuts if parsed.rows else ():
                self.log.warn(parsed.place_of(word), CYCLE, kind="cycles")
            if self._settings.gold_mentions:
                gold = gold_entities(document, parsed, self.log, heads)
            self._inputs[id(parsed)] = ResolverInput(document, parsed, gold, self.number)
            if self.raw.scoring and document is self.raw.source:
                check_stripped(self._inputs[id(parsed)].stripped, document, parsed)
                if gold is not None:
                    check_gold_mentions(document, parsed, heads)
        return self._inputs[id(parsed)]

    def output(self, system: System) -> Output:
        """Return a system's output for this document, running it if need be."""
        if isinstance(system, Predictions):
            if (predicted := self.raw.predictions[system.path]) is None:
                return self._failed(system)
            # Text may have been split anew for resolvers, so align with the key's original words.
            key = self.raw.source if isinstance(self.raw.source, Document) else self.document
            key = cut_for(key, filter(None, self.raw.predictions.values()), self.log)
            response = parse_prediction(predicted, self.log)
            return Output(system.name, *align_words(key, response, self.log))
        if system.voters:
            return self._vote(system)
        resolver = self._shared.get(system, system)
        if resolver not in self._outputs:
            self.resolve_batch([self], self._load(resolver))
        # Keep an output only if a vote may need it again.
        return self._outputs[resolver] if system in self._shared else self._outputs.pop(resolver)

    def _vote(self, vote: Resolver) -> Output:
        outputs = [self.output(voter) for voter in vote.voters]
        if any(output.failed for output in outputs):
            return self._failed(vote)
        resolution = combine_votes(vote, outputs, self.parsed)
        given, seconds = self.resolver_input(frozenset()), sum(o.seconds or 0.0 for o in outputs)
        return given.output(vote.name, given.mentions(None), resolution, seconds)

    def _failed(self, system: System) -> Output:
        return Output(system.name, self.document, self.document.with_annotations(), failed=True)

    @staticmethod
    def resolve_batch(batch: Sequence["PreparedDocument"], loaded: LoadedResolver) -> None:
        """Run a resolver on several documents. Each holds its output until `output` is called."""
        settings, resolver = batch[0]._settings, loaded.resolver
        options = resolver.mention_options if MENTIONS in loaded.needs else None
        inputs = [prepared.resolver_input(loaded.needs) for prepared in batch]
        requests = [given.request(options) for given in inputs]
        cache = Cache(settings.cache) if settings.cache and loaded.identity else None
        stages = KeptScores(cache, cache and loaded.identity) if cache or settings.cast else None
        answers = run_resolver(loaded, requests, settings, stages)
        for prepared, given, request, answer in zip(batch, inputs, requests, answers, strict=True):
            name, place, warn = resolver.name, given.document.place, prepared.log.warn
            corrections = Corrections()
            if settings.cast and not isinstance(answer, ResolverError):
                entities = given.output(name, given.mentions(options), *answer).entities
                rows = settings.cast.rows_for(prepared.name)
                corrections = corrections_for(prepared.as_written, entities, rows, prepared.log)
            if corrections.cast:
                bound = request._replace(cast=corrections.cast)
                (answer,) = run_resolver(loaded, [bound], settings, stages)
            if settings.cache and not loaded.identity:
                cause = f"{name} is not cached, since a function needs a `fingerprint` for it."
                warn(Place(str(settings.cache)), cause, kind="functions not cached")
            if prepared.raw.scoring and loaded.was_trained_on(given.stripped):
                cause = f"{name} was trained on this document, so its score is too high."
                warn(place, cause, kind="documents that a model was trained on")
            if isinstance(answer, ResolverError):
                warn(place, f"no entities are given, since {answer.brief}", kind="failed documents")
                prepared._outputs[resolver] = prepared._failed(resolver)
                continue
            output = given.output(name, given.mentions(options), *answer)
            prepared._outputs[resolver] = corrected(output, corrections, prepared.log)
            if repairs := answer[0].repairs:
                cause = f"the answer of {name} needed {summary(repairs)}."
                warn(place, cause, kind="documents with repairs")


def split_into_words(
    batch: Sequence[PreparedDocument], settings: RunSettings, needed: str | None
) -> None:
    """Split those documents that are text: with a parser if there must be trees, else by rule.

    `needed` is the parser to use without `--parser`, or None if nothing needs trees.
    """
    texts = [prepared for prepared in batch if prepared.raw.is_text]
    blocks = [blocks_of(prepared.document.text, prepared.markup) for prepared in texts]
    plain = [[block.plain for block in text] for text in blocks]
    if texts and (name := settings.parser or (any(plain) and needed)):
        with _parser_for(texts, name, settings) as parser:
            parses = parser.parse_texts(plain)
    else:
        parses = split_texts(plain)
    for prepared, text_blocks, parse in zip(texts, blocks, parses, strict=True):
        source = prepared.document
        title = source.id or f"text-{prepared.number}"
        words, parsed = documents_of(source.text, title, source.place, text_blocks, parse)
        if source.annotations:
            annotations = project_mentions(source, words, prepared.log).annotations
            words = replace(words, id=source.id, annotations=annotations)
        prepared.document, prepared.parsed, prepared.user_parsed = words, parsed, parsed


def add_trees(batch: Sequence[PreparedDocument], settings: RunSettings, needed: str | None) -> None:
    """Parse the documents that came as words: all with `--parser`, else those that lack trees."""
    batch = [prepared for prepared in batch if not prepared.raw.is_text]
    if needed and not settings.parser:
        batch = [p for p in batch if p.parsed.forms and not p.parsed.has_tree]
    if not batch or not (name := settings.parser or needed):
        return
    with _parser_for(batch, name, settings) as parser:
        parses = parser.parse_words([prepared.document for prepared in batch])
    for prepared, sentences in zip(batch, parses, strict=True):
        prepared.parsed = with_parse(prepared.document, sentences)
        if settings.parser:
            prepared.user_parsed = prepared.parsed


@contextmanager
def _parser_for(
    batch: Sequence[PreparedDocument], name: str, settings: RunSettings
) -> Iterator[Parser]:
    with use_parser(name) as parser:
        for prepared in batch:
            prepared.parser = parser.fingerprint
        yield CachedParser(parser, Cache(settings.cache)) if settings.cache else parser
