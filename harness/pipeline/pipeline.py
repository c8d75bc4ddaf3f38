"""One pass of some systems over documents, in batches, in this process or in workers."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import chain, tee
from math import inf
from typing import Generic, NamedTuple, TypeAlias, TypeVar
from uuid import uuid4

from scorer import Document, InputError
from scorer.fingerprint import digest
from scorer.formats.reading import as_one_corpus, read_documents
from scorer.formats.table import BY_CHARACTERS
from scorer.pairing import MissingDocument, pair_allowing_missing, pair_documents
from scorer.problems import BufferedLog, Log, Place, quoted, suggestion
from scorer.repair.answers import paired_answers
from scorer.settings import Settings

from ..corpora.predictions import read_predictions
from ..corpora.sources import Source, Text, id_of, size_of
from ..plugins.discovery import note_hidden
from ..plugins.errors import MAX_NAME_LENGTH
from ..plugins.loading import TREES, LoadedResolver
from ..plugins.resolver import Resolver
from ..plugins.resolver_cache import Loader, release, resolver_loader
from ..plugins.systems import Predictions, System, shared_voters, without_votes
from ..text.choice import default_parser
from .executors import ordered_map
from .inputs import PreparedDocument, RawDocument, add_trees, split_into_words
from .settings import RunSettings

R = TypeVar("R")
# Counts of requests and tokens, by the resolver's name.
Usage: TypeAlias = dict[str, Counter[str]]
# A batch ends when it reaches either limit.
_BATCH_DOCUMENTS, _BATCH_WORDS = 16, 4_000


class Run:
    """A pass over documents. Its attributes are complete once the pass is over.

    Attributes:
        tree_digests: A hash of each document of `--trees`.
        parser: The fingerprint of the parser, if one was used.
        skipped: The errors of the documents and files that `--keep-going` left out.
    """

    def __init__(
        self,
        settings: RunSettings,
        executor: Executor | None = None,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        """The work is done on `executor`, if given. `progress` is called after each document."""
        self.settings, self.log = settings, Log(settings.strict)
        self._executor, self._progress = executor, progress
        self.tree_digests: list[bytes] = []
        self.parser: str | None = None
        self.skipped: list[InputError] = []
        self.usage: Usage = {}

    def over(
        self,
        sources: Iterable[Source | InputError],
        systems: Sequence[System],
        examine: Callable[[PreparedDocument], R],
        wants_trees: bool | None = None,
        only: str | None = None,
    ) -> Generator[R, None, None]:
        """Yield what `examine` returns for each document, in order.

        Args:
            sources: The documents. An error stands for a file that could not be read to its end.
            systems: Every system whose output `examine` will ask for.
            examine: Runs in the workers, if there are any, so it and its result must pickle.
            wants_trees: Whether `examine` needs trees even if no resolver does. With None, it
                does not need words either.
            only: The id of the one document to examine.
        """
        named = [s for s in (*systems, *without_votes(systems)) if isinstance(s, Resolver)]
        note_hidden((resolver.source for resolver in named if not resolver.function), self.log)
        if self.settings.cast:
            _refuse_cast(resolver for resolver in named if resolver.voters)
        shared, systems = shared_voters(systems), list(without_votes(systems))
        resolvers = [shared.get(s, s) for s in systems if isinstance(s, Resolver)]
        worker = _Worker(self.settings, [*dict.fromkeys(resolvers)], shared, examine, wants_trees)
        paths = list(dict.fromkeys(s.path for s in systems if isinstance(s, Predictions)))
        needs_words = bool(resolvers) or wants_trees is not None
        documents = self._raw_documents(self._readable(sources), paths, needs_words)
        if only is not None:
            documents = iter([_find(only, documents)])
        has_mentions, has_results, names = False, False, set[str]()
        try:
            with resolver_loader(worker.run_id, owns_run=True):
                for result in self._results(worker, documents):
                    self._progress()
                    if isinstance(result, InputError):
                        self._skip(result, "The document")
                        continue
                    result.log.pass_to(self.log)
                    self.parser = self.parser or result.parser
                    self.usage = _sum_usage([self.usage, result.usage])
                    has_mentions = has_mentions or result.has_mentions
                    has_results = True
                    if self.settings.cast:
                        names.add(result.name)
                    yield result.value
        except _BatchError as failure:
            error, usage = failure.args
            self.usage = _sum_usage([self.usage, usage])
            raise error from error.__cause__
        finally:
            for resolver in named:
                release(resolver)
        if self.skipped and not has_results:
            raise self.skipped[0]
        if self.settings.cast and only is None:
            self.settings.cast.warn_of_other_documents(names, self.log)
        if self.settings.gold_mentions and not has_mentions:
            self._lacks_gold_mentions()

    def _lacks_gold_mentions(self) -> None:
        raise InputError("--mentions gold needs annotated input, and this has no mentions.")

    def _scoring_for(self, source: Source) -> Settings | None:
        """Return how the source is scored, or None if it is not a key."""
        return None

    def _results(
        self, worker: "_Worker[R]", documents: Iterable[RawDocument]
    ) -> Iterator["_Result[R] | InputError"]:
        if not (executor := self._executor):
            return chain.from_iterable(map(worker.process, _batches(documents, *worker.limits())))
        # The limits depend on the resolvers, and only workers may load those.
        (limits,) = ordered_map(_Worker.limits, [worker], executor)
        batches = _batches(documents, *limits)
        return chain.from_iterable(ordered_map(worker.process_all, batches, executor))

    def _skip(self, error: InputError, what: str) -> None:
        if not self.settings.keep_going:
            raise error
        self.skipped.append(error)
        cause = f"{error.message} {what} is left out."
        self.log.warn(error.place or Place("<input>"), cause, kind="documents left out")

    def _readable(self, sources: Iterable[Source | InputError]) -> Iterator[Source]:
        seen = set()
        for source in sources:
            if isinstance(source, InputError):
                self._skip(source, "What remains of the file")
                continue
            if (name := id_of(source)) is not None and name in seen:
                cause = f"the document id {quoted(name)} is repeated, so the output cannot"
                self.log.warn(source.place, f"{cause} be scored.", kind="repeated ids")
            seen.add(name)
            yield source

    def _raw_documents(
        self, sources: Iterable[Source], paths: Sequence[str], needs_words: bool
    ) -> Iterator[RawDocument]:
        """Join each source with its counterparts in `--trees` and the files of predictions."""
        trees_path, log, tree_pairs = self.settings.trees, self.log, None
        sources, *copies = tee(sources, 1 + len(paths) + bool(trees_path))
        if trees_path:
            tree_pairs = pair_documents(map(_stub, copies.pop()), read_documents(trees_path, log))
        files = {path: self._predicted(copies.pop(), path) for path in paths}
        number = 0
        for number, source in enumerate(sources, 1):
            predictions = {path: next(documents) for path, documents in files.items()}
            if trees := next(tree_pairs)[1] if tree_pairs else None:
                self.tree_digests.append(digest(trees.with_annotations()))
            # A file with character offsets is cut into words at its mentions, which reveals them.
            has_offsets = isinstance(source, Document) and source.format in BY_CHARACTERS
            is_text = isinstance(source, Text) or (has_offsets and needs_words)
            scoring = self._scoring_for(source)
            yield RawDocument(number, source, is_text, scoring, trees, predictions)
        # Read each file to its end, which raises an error if it has extra documents.
        for rest in (*files.values(), tree_pairs or ()) if number else ():
            list(rest)

    def _predicted(self, sources: Iterable[Source], path: str) -> Iterator[Document | None]:
        """Yield the file's document for each source, or None if `--keep-going` excuses it."""
        format, log = self.settings.response_format, self.log
        keys = (source for source in sources if isinstance(source, Document))
        pairs: Iterable[tuple[Document, Document | MissingDocument]] | None
        if not (pairs := paired_answers(keys, path, format, log) if self.settings.repair else None):
            file = as_one_corpus(path) if self.settings.scoring.across_documents else path
            pairs = pair_allowing_missing(map(_stub, sources), read_predictions(file, log, format))
        for _, predicted in pairs:
            if isinstance(predicted, MissingDocument):
                predicted.report(self.settings.keep_going, log)
            yield predicted if isinstance(predicted, Document) else None


class _Result(NamedTuple, Generic[R]):
    """What a worker sends back for one document. `value` is what `examine` returned."""

    value: R
    name: str
    log: BufferedLog
    has_mentions: bool
    parser: str | None
    usage: Usage


class _BatchError(Exception):
    """Ends the run. Its arguments are the `InputError` and the `Usage` not yet reported."""


@dataclass(frozen=True)
class _Worker(Generic[R]):
    """Processes a run's batches. It is sent along with each batch, so it holds no models."""

    settings: RunSettings
    resolvers: Sequence[Resolver]
    shared: Mapping[Resolver, Resolver]
    examine: Callable[[PreparedDocument], R]
    wants_trees: bool | None
    run_id: str = field(default_factory=lambda: uuid4().hex)

    def limits(self) -> tuple[int, float]:
        """Return the numbers of documents and of words at which a batch ends."""
        with resolver_loader(self.run_id) as load:
            resolvers = [load(resolver) for resolver in self.resolvers]
        if self.settings.cast:
            _refuse_cast(loaded.resolver for loaded in resolvers if not loaded.takes_cast)
        if sizes := [loaded.metered.batch_size for loaded in resolvers if loaded.metered]:
            return max(sizes), inf
        is_batched = self.settings.parser or any(loaded.has_batch for loaded in resolvers)
        return _BATCH_DOCUMENTS if is_batched else 1, _BATCH_WORDS

    def process_all(self, batch: Sequence[RawDocument]) -> list[_Result[R] | InputError]:
        return list(self.process(batch))

    def process(self, batch: Sequence[RawDocument]) -> Iterator[_Result[R] | InputError]:
        """Yield each document's result, or its error if the run may go on without it."""
        with resolver_loader(self.run_id) as load:
            resolvers = [load(resolver) for resolver in self.resolvers]
            try:
                documents = [self._read(raw, load) for raw in batch]
                self._prepare([d for d in documents if isinstance(d, PreparedDocument)], resolvers)
                for raw, prepared in zip(batch, documents, strict=True):
                    try:
                        yield self._examine(prepared, resolvers)
                    except InputError as error:
                        # An error about the cache or a model would recur in every document.
                        paths = {part.place.path for part in (raw.source, raw.trees) if part}
                        if not (self._may_skip(raw) and error.place and error.place.path in paths):
                            raise
                        yield error
            except InputError as error:
                raise _BatchError(error, _take_usage(resolvers)) from None

    def _may_skip(self, raw: RawDocument) -> bool:
        # Leaving out a key would change the score.
        return self.settings.keep_going and raw.scoring is None

    def _read(self, raw: RawDocument, load: Loader) -> PreparedDocument | InputError:
        """An error is returned, to be raised after the documents before it are done."""
        try:
            return PreparedDocument(raw, self.settings, load, self.shared)
        except InputError as error:
            return error

    def _prepare(self, batch: list[PreparedDocument], resolvers: list[LoadedResolver]) -> None:
        """Parse the documents, and run the resolvers that take a whole batch."""
        preferred = [loaded.parser_folder for loaded in resolvers if TREES in loaded.needs]
        needed = default_parser(preferred) if preferred or self.wants_trees else None
        split_into_words(batch, self.settings, needed)
        add_trees(batch, self.settings, needed)
        for loaded in resolvers:
            if loaded.has_batch and batch:
                try:
                    PreparedDocument.resolve_batch(batch, loaded)
                except InputError:
                    # The faulty document raises the error again when its output is asked for.
                    if not self._may_skip(batch[0].raw):
                        raise

    def _examine(
        self, prepared: PreparedDocument | InputError, resolvers: list[LoadedResolver]
    ) -> _Result[R]:
        if isinstance(prepared, InputError):
            raise prepared
        value, has_mentions = self.examine(prepared), bool(prepared.document.annotations)
        usage = _take_usage(resolvers)
        return _Result(value, prepared.name, prepared.log, has_mentions, prepared.parser, usage)


def _refuse_cast(resolvers: Iterable[Resolver]) -> None:
    for resolver in resolvers:
        raise InputError(
            f"{resolver.name} cannot follow --cast. Use learned, sieve, or a resolver whose "
            "function has a parameter `cast`."
        )


def total_usage(runs: Iterable[Run]) -> Usage:
    """Return the requests and tokens that each resolver used in all the runs."""
    return _sum_usage(run.usage for run in runs)


def _take_usage(resolvers: Iterable[LoadedResolver]) -> Usage:
    return _sum_usage(loaded.take_usage() for loaded in resolvers)


def _sum_usage(parts: Iterable[Usage]) -> Usage:
    total: Usage = {}
    for name, counts in chain.from_iterable(part.items() for part in parts):
        total.setdefault(name, Counter()).update(counts)
    return total


def _stub(source: Source) -> Document:
    """Return just enough of a document to pair it with another file's."""
    return Document(id_of(source), (), place=source.place)


def _find(wanted: str, documents: Iterable[RawDocument]) -> RawDocument:
    names = []
    for raw in documents:
        names.append(id_of(raw.source) or "")
        if names[-1] == wanted:
            return raw
    hint = suggestion(wanted, filter(None, names)) if any(names) else "The documents have no ids."
    raise InputError(f"there is no document {quoted(wanted, MAX_NAME_LENGTH)}. {hint}")


def _batches(
    documents: Iterable[RawDocument], max_documents: int, max_words: float
) -> Iterator[list[RawDocument]]:
    batch: list[RawDocument] = []
    for document in documents:
        batch.append(document)
        if len(batch) == max_documents or sum(size_of(raw.source) for raw in batch) >= max_words:
            yield batch
            batch = []
    if batch:
        yield batch
