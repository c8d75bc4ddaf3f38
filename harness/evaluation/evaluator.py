"""A run over an annotated corpus, which every command that evaluates is built on."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from scorer import Document, InputError, Result, selfcheck
from scorer.fingerprint import links_digest, short_hash
from scorer.formats.lines import STDIN
from scorer.formats.reading import Documents, as_one_corpus
from scorer.key import choose_match
from scorer.key_record import KeyRecord
from scorer.links import scored_layer
from scorer.result import DocumentScore, signature
from scorer.settings import Across, Settings

from ..corpora.named import is_named
from ..corpora.sources import Source, read_corpus
from ..pipeline.inputs import PreparedDocument
from ..pipeline.pipeline import Run
from ..pipeline.settings import RunSettings
from ..plugins.systems import Predictions, System, without_votes
from .pools import outputs_of, prepare_pools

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
        self._key = KeyRecord(settings.scoring)
        self._link_digests: list[bytes] = []

    def each(
        self,
        systems: Sequence[System],
        examine: Callable[[PreparedDocument], R],
        wants_trees: bool | None = None,
    ) -> Iterator[R]:
        """As `Run.over`, with the corpus's documents as the sources.

        Across documents, `examine` is given each pool instead, in this process.
        """
        files = {s.path for s in without_votes(systems) if isinstance(s, Predictions)}
        if [self.corpus, self.settings.trees, *files].count(STDIN) > 1:
            raise InputError("only one file can come from stdin.")
        selfcheck.check_examples()
        if across := self.scoring.across_documents:
            return self._each_pool(systems, examine, across)
        keys = read_corpus(self.corpus, self.log, self.settings.key_format)
        return self.over(keys, systems, examine, wants_trees)

    def _each_pool(
        self, systems: Sequence[System], examine: Callable[[PreparedDocument], R], across: Across
    ) -> Iterator[R]:
        corpus = self.corpus if is_named(self.corpus) else as_one_corpus(self.corpus)
        keys = read_corpus(corpus, self.log, self.settings.key_format)
        documents = list(self.over(keys, systems, partial(outputs_of, systems)))
        for pool in prepare_pools(documents, systems, self.scoring, across):
            yield examine(pool)
            pool.log.pass_to(self.log)

    def _scoring_for(self, source: Source) -> Settings:
        assert isinstance(source, Document)
        self._key.add(source)
        self._link_digests.append(links_digest(source, self.scoring))
        self.scoring = choose_match(self.scoring, scored_layer(source, self.scoring))
        return self.scoring

    def _lacks_gold_mentions(self) -> None:
        """Do nothing: reading the key has already given a warning."""

    @property
    def documents(self) -> int:
        """The number of documents or, across documents, of pools."""
        return self._key.units

    @property
    def notes(self) -> list[str]:
        """The kinds of link that the key has and that are not scored."""
        return self._key.notes

    @property
    def links_hash(self) -> str:
        """The hash of the key's bridges and non-referring expressions, which no signature has."""
        return short_hash(self._link_digests)

    @property
    def inputs(self) -> dict[str, str]:
        """The parts of the signature that identify the key, the mentions and the trees."""
        inputs = {"mentions": "gold"} if self.settings.gold_mentions else {}
        inputs["key"] = self._key.hash
        inputs |= {"trees": short_hash(self.tree_digests)} if self.tree_digests else {}
        return inputs | ({"parser": self.parser} if self.parser else {})

    def result(self, documents: Sequence[DocumentScore]) -> Result:
        return Result(self.scoring, documents, self.inputs, self.log.warnings, self.notes)

    def signature(self, documents: Sequence[DocumentScore], **more: str) -> str:
        return signature([self.result(documents)], self.inputs | more)
