"""Going through an annotated corpus with some systems: the ground of every evaluating command."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import tee
from typing import NamedTuple, TypeVar

from scorer import Document, InputError, Result, selfcheck
from scorer.fingerprint import digest, short_hash
from scorer.formats import conllu, read_annotated, read_documents, read_with_lines
from scorer.formats.lines import STDIN, FilePath
from scorer.key import Key, settle_match
from scorer.pairing import line_up, pair_documents
from scorer.problems import Log, Relay
from scorer.result import DocumentScore
from scorer.settings import Settings

from . import blindness, corpora
from .inputs import parsed_version
from .parallel import in_order
from .parsing import model_hash
from .running import Output, Stage
from .systems import Predictions, System
from .trees import with_trees

R = TypeVar("R")


@dataclass(frozen=True)
class Task:
    """What systems are evaluated on, and how."""

    corpus: FilePath = corpora.SAMPLE
    settings: Settings = field(default_factory=Settings)
    trees: FilePath | None = None
    parser: str | None = None
    gold_mentions: bool = False
    strict: bool = False
    key_format: str | None = None
    response_format: str | None = None

    def __post_init__(self) -> None:
        if self.trees and self.parser:
            raise InputError("give --trees or --parser, not both.")


class _Case(NamedTuple):
    """One document of each file, as it is sent to a worker."""

    task: Task
    key: Document
    chunk: conllu.Chunk | None
    trees: Document | None
    predictions: dict[str, Document]


class Trial:
    """One key document, on which any system can be run and scored."""

    def __init__(self, case: _Case, log: Log) -> None:
        self._case = case
        self._log = log
        self.key = Key(case.key, case.task.settings, log)
        selfcheck.check_key_against_itself(self.key)

    @cached_property
    def parsed(self) -> Document:
        return parsed_version(self._case.key, self._case.trees, self._case.task.parser, self._log)

    def tagged(self, key: Key) -> Document:
        """A key from `run`, with its own tags if it has any, and otherwise those of its parse."""
        has_parse = not key.document.has_tree and key.document.forms == self._case.key.forms
        return self.parsed if has_parse else key.document

    @cached_property
    def _stage(self) -> Stage:
        task, key, chunk, *_ = self._case
        gold = None
        if task.gold_mentions:
            gold = blindness.headed_gold(key, self.parsed, self._log, task.settings.heads)
        stage = Stage(key, self.parsed, gold)
        stripped = blindness.without_gold(key, chunk)
        if self.parsed is not key:
            stripped = with_trees(stripped, self.parsed)
        blindness.check_document(stage.blind, blindness.blind(stripped), str(key.place))
        if task.gold_mentions:
            blindness.check_mentions(key, self.parsed, task.settings.heads)
        return stage

    def run(self, system: System) -> tuple[Key, Output]:
        """The output, and the key as it lines up with that output."""
        if not isinstance(system, Predictions):
            return self.key, self._stage.run(system)
        own = self._case.key
        document, response = line_up(own, self._case.predictions[system.name], self._log)
        key = self.key if document is own else Key(document, self.key.settings, self._log)
        return key, Output(system.name, response)


def _work(examine: Callable[[Trial], R], case: _Case) -> tuple[R, Relay]:
    log = Relay()
    return examine(Trial(case, log)), log


class Evaluation:
    """One pass over the corpus. The signature's parts are complete once it is over."""

    def __init__(
        self,
        task: Task,
        systems: Sequence[System],
        executor: Executor | None = None,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        self.task = task
        self.log = Log(task.strict)
        self._files = list(dict.fromkeys(s.name for s in systems if isinstance(s, Predictions)))
        self._executor = executor
        self._progress = progress
        self._digests: dict[str, list[bytes]] = {"key": []}
        if [task.corpus, task.trees, *self._files].count(STDIN) > 1:
            raise InputError("only one file can come from stdin.")

    def each(self, examine: Callable[[Trial], R]) -> Iterator[R]:
        selfcheck.check_examples()
        for finding, relay in in_order(partial(_work, examine), self._cases(), self._executor):
            relay.pass_to(self.log)
            self._progress()
            yield finding

    def _cases(self) -> Iterator[_Case]:
        task, log = self.task, self.log
        others: list[Iterable[Document]] = [
            read_annotated(name, log, task.response_format, is_key=False) for name in self._files
        ]
        if task.trees:
            others.append(read_documents(task.trees, log))
        keys = read_with_lines(corpora.locate(task.corpus), log, task.key_format)
        keys, *copies = tee(keys, 1 + len(others))
        pairs = [
            pair_documents((key for key, _ in copy), documents)
            for copy, documents in zip(copies, others, strict=True)
        ]
        for (key, chunk), *paired in zip(keys, *pairs, strict=True):
            documents = [document for _, document in paired]
            trees = documents.pop() if task.trees else None
            self._digests["key"].append(digest(key))
            if trees:
                self._digests.setdefault("trees", []).append(digest(replace(trees, annotations=())))
            self.task = replace(self.task, settings=settle_match(self.task.settings, key))
            yield _Case(
                self.task, key, chunk, trees, dict(zip(self._files, documents, strict=True))
            )

    @cached_property
    def inputs(self) -> dict[str, str]:
        inputs = {"mentions": "gold"} if self.task.gold_mentions else {}
        inputs |= {name: short_hash(digests) for name, digests in self._digests.items()}
        return inputs | ({"parser": model_hash(self.task.parser)} if self.task.parser else {})

    def result(self, documents: Sequence[DocumentScore]) -> Result:
        return Result(self.task.settings, documents, self.inputs, self.log.warnings)
