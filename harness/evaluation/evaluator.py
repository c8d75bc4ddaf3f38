"""A run over an annotated corpus, which every command that evaluates is built on."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TypeVar

from scorer import Document, InputError, Result, selfcheck
from scorer.fingerprint import digest, short_hash
from scorer.formats.lines import STDIN
from scorer.formats.reading import Documents
from scorer.key import choose_match
from scorer.result import DocumentScore, signature
from scorer.settings import Settings

from ..corpora.sources import Source, read_corpus
from ..pipeline.inputs import PreparedDocument
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.systems import Predictions, System, without_votes

R = TypeVar("R")


class Evaluator(Run):
    """A `Run` whose documents are keys. Its signature is complete once the pass is over."""

    def __init__(
        self,
        corpus: Documents,
        settings: RunSettings,
        executor: Executor | None = None,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(settings, executor, progress)
        self.corpus = corpus
        self.scoring = settings.scoring
        self._key_digests: list[bytes] = []

    def each(
        self,
        systems: Sequence[System],
        examine: Callable[[PreparedDocument], R],
        wants_trees: bool | None = None,
    ) -> Iterator[R]:
        """As `Run.over`, with the corpus's documents as the sources."""
        files = {s.path for s in without_votes(systems) if isinstance(s, Predictions)}
        if [self.corpus, self.settings.trees, *files].count(STDIN) > 1:
            raise InputError("only one file can come from stdin.")
        selfcheck.check_examples()
        keys = read_corpus(self.corpus, self.log, self.settings.key_format)
        return self.over(keys, systems, examine, wants_trees)

    def _scoring_for(self, source: Source) -> Settings:
        assert isinstance(source, Document)
        self._key_digests.append(digest(source))
        self.scoring = choose_match(self.scoring, source)
        return self.scoring

    def _lacks_gold_mentions(self) -> None:
        """Do nothing: reading the key has already given a warning."""

    @property
    def documents(self) -> int:
        return len(self._key_digests)

    @property
    def inputs(self) -> dict[str, str]:
        """The parts of the signature that identify the key, the mentions and the trees."""
        inputs = {"mentions": "gold"} if self.settings.gold_mentions else {}
        inputs["key"] = short_hash(self._key_digests)
        inputs |= {"trees": short_hash(self.tree_digests)} if self.tree_digests else {}
        return inputs | ({"parser": self.parser} if self.parser else {})

    def result(self, documents: Sequence[DocumentScore]) -> Result:
        return Result(self.scoring, documents, self.inputs, self.log.warnings)

    def signature(self, documents: Sequence[DocumentScore], **more: str) -> str:
        return signature([self.result(documents)], self.inputs | more)
