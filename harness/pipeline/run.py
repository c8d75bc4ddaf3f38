"""One pass over documents with some systems."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain, tee
from typing import TypeVar

from scorer import Document, InputError
from scorer.fingerprint import digest
from scorer.formats.reading import read_documents
from scorer.pairing import Missing, pair_documents, pair_or_miss
from scorer.problems import Log, Place, quoted, suggestion
from scorer.settings import Settings

from ..corpora.predictions import read_predictions
from ..corpora.sources import Source, id_of, size_of
from ..plugins.discovery import note_hidden
from ..plugins.resolver import Resolver
from ..plugins.shelves import let_go, shelf
from ..plugins.systems import Predictions, System, shared_voters, without_votes
from .executors import in_order
from .job import Batching, Done, Job, Stopped, summed
from .preparation import Case
from .settings import RunSettings
from .trial import Trial

R = TypeVar("R")


class Run:
    def __init__(
        self,
        settings: RunSettings,
        executor: Executor | None = None,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        self.settings = settings
        self.log = Log(settings.strict)
        self._executor, self._progress = executor, progress
        # These are complete once the pass is over.
        self.tree_digests: list[bytes] = []
        self.parser: str | None = None
        self.skipped: list[InputError] = []
        self.usage: dict[str, Counter[str]] = {}

    def over(
        self,
        sources: Iterable[Source | InputError],
        systems: Sequence[System],
        examine: Callable[[Trial], R],
        wants_trees: bool | None = None,
        only: str | None = None,
    ) -> Generator[R, None, None]:
        """What `examine` finds in each document, in order, or in the one whose id is `only`.

        It runs in the workers, if there are any.
        """
        named = [one for one in (*systems, *without_votes(systems)) if isinstance(one, Resolver)]
        note_hidden((one.source for one in named if not one.function), self.log)
        shared, systems = shared_voters(systems), list(without_votes(systems))
        resolvers = [system for system in systems if isinstance(system, Resolver)]
        loaded = list(dict.fromkeys(shared.get(one, one) for one in resolvers))
        job = Job(os.urandom(8).hex(), self.settings, loaded, shared, examine, wants_trees)
        paths = list(dict.fromkeys(one.path for one in systems if isinstance(one, Predictions)))
        cases = self._cases(self._readable(sources), paths)
        has_mentions = has_documents = False
        try:
            with shelf(job.run, ends_run=True):
                for done in self._work(job, cases if only is None else [_find(only, cases)]):
                    self._progress()
                    if isinstance(done, InputError):
                        self._skip(done, "The document")
                        continue
                    done.log.pass_to(self.log)
                    self.parser = self.parser or done.parser
                    self.usage = summed([self.usage, done.usage])
                    has_mentions, has_documents = has_mentions or done.has_mentions, True
                    yield done.finding
        except Stopped as stopped:
            self.usage = summed([self.usage, stopped.usage])
            raise stopped.error from stopped.error.__cause__
        finally:
            for resolver in resolvers:
                let_go(resolver)
        if self.skipped and not has_documents:
            raise self.skipped[0]
        if self.settings.gold_mentions and not has_mentions:
            self._lacks_gold_mentions()

    def _lacks_gold_mentions(self) -> None:
        raise InputError("--mentions gold needs annotated input, and this has no mentions.")

    def _scoring_for(self, source: Source) -> Settings | None:
        """How the source is to be scored, if it is a key."""
        return None

    def _work(self, job: Job[R], cases: Iterable[Case]) -> Iterator[Done[R] | InputError]:
        if self._executor is None:
            return chain.from_iterable(map(job.each_of, _batches(cases, job.batching())))
        # Only a worker may load a resolver, so one is asked what the resolver prefers.
        (batching,) = in_order(Job.batching, [job], self._executor)
        return chain.from_iterable(in_order(job.all_of, _batches(cases, batching), self._executor))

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
            if (name := id_of(source)) in seen:
                cause = f"the document id {quoted(name or '')} is repeated, so the output cannot"
                self.log.warn(source.place, f"{cause} be scored.", kind="repeated ids")
            elif name is not None:
                seen.add(name)
            yield source

    def _cases(self, sources: Iterable[Source], paths: Sequence[str]) -> Iterator[Case]:
        settings, log = self.settings, self.log
        sources, *copies = tee(sources, 1 + len(paths) + bool(settings.trees))
        trees = None
        if settings.trees:
            trees = pair_documents(map(_header, copies.pop()), read_documents(settings.trees, log))
        files = {path: self._paired(own, path) for path, own in zip(paths, copies, strict=True)}
        number = 0
        for number, source in enumerate(sources, 1):
            predictions = {path: self._present(next(pairs)[1]) for path, pairs in files.items()}
            if own_trees := next(trees)[1] if trees else None:
                self.tree_digests.append(digest(replace(own_trees, annotations=())))
            yield Case(number, source, self._scoring_for(source), own_trees, predictions)
        # Reading each file to its end shows whether it has further documents.
        for pairs in (*files.values(), trees or ()) if number else ():
            list(pairs)

    def _paired(
        self, sources: Iterable[Source], path: str
    ) -> Iterator[tuple[Document, Document | Missing]]:
        format = self.settings.response_format
        if self.settings.repair:
            from scorer.repair.answers import paired_answers

            keys = (source for source in sources if isinstance(source, Document))
            if pairs := paired_answers(keys, path, format, self.log):
                return pairs
        return pair_or_miss(map(_header, sources), read_predictions(path, self.log, format))

    def _present(self, found: Document | Missing) -> Document | None:
        if isinstance(found, Missing):
            found.excuse(self.settings.keep_going, self.log)
            return None
        return found


def usage_of(runs: Iterable[Run]) -> dict[str, Counter[str]]:
    return summed(run.usage for run in runs)


def _header(source: Source) -> Document:
    """Enough of a document to pair it with another file's."""
    return Document(id_of(source), (), place=source.place)


def _find(wanted: str, cases: Iterable[Case]) -> Case:
    names = []
    for case in cases:
        names.append(id_of(case.source) or "")
        if names[-1] == wanted:
            return case
    hint = suggestion(wanted, filter(None, names)) if any(names) else "The documents have no ids."
    raise InputError(f"there is no document {quoted(wanted, 200)}. {hint}")


def _batches(cases: Iterable[Case], batching: Batching) -> Iterator[list[Case]]:
    batch: list[Case] = []
    for case in cases:
        batch.append(case)
        words = sum(size_of(one.source) for one in batch)
        if len(batch) == batching.documents or words >= batching.words:
            yield batch
            batch = []
    if batch:
        yield batch
