"""Annotated corpora as examples for a resolver's `train`."""

import os
import pickle
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar, overload

from resolvers import Example, Examples, Resolution
from resolvers.english.detection import Detection, MentionOptions
from scorer import Result
from scorer.key import PreparedKey
from scorer.problems import CollectingLog
from scorer.settings import Settings

from ..evaluation.aligned_output import AlignedOutput
from ..evaluation.evaluator import Evaluator
from ..pipeline.inference import ResolverInput
from ..pipeline.inputs import PreparedDocument
from ..pipeline.strip_gold import gold_entities, gold_mentions
from ..plugins.loading import TREES

T = TypeVar("T")


class OnDisk(Sequence[T]):
    """A list in a temporary file that has no name, so only this process can write to it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._starts: list[int] = []

    def append(self, item: T) -> None:
        self._starts.append(self._file.seek(0, os.SEEK_END))
        pickle.dump(item, self._file)

    def __len__(self) -> int:
        return len(self._starts)

    @overload
    def __getitem__(self, at: int) -> T: ...
    @overload
    def __getitem__(self, at: slice) -> list[T]: ...
    def __getitem__(self, at: int | slice) -> T | list[T]:
        if isinstance(at, slice):
            return [self[index] for index in range(len(self))[at]]
        self._file.seek(self._starts[at])
        item: T = pickle.load(self._file)
        return item


class _Scorable(NamedTuple):
    """What is needed to score a resolution of an example."""

    inputs: ResolverInput
    given: Detection
    settings: Settings


class StoredExamples(OnDisk[Example], Examples):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.corpora: list[dict[str, Any]] = []
        self._scorable = OnDisk[_Scorable](file)

    def add(self, run: Evaluator, needs: frozenset[str], options: MentionOptions | None) -> None:
        """Add a corpus's documents, as a resolver with these needs and options would get them."""
        before = len(self)
        for example, scorable in run.each([], partial(_example, needs, options), TREES in needs):
            if example.document.forms:
                self.append(example)
                self._scorable.append(scorable)
        # The signature starts with the kind of match and the treatment of singletons.
        self.scoring = "|".join(run.signature([]).split("|")[:2])
        inputs = run.inputs
        card = {"name": Path(str(run.corpus)).name, "documents": len(self) - before}
        # The hash is the one in signatures.
        self.corpora.append(card | {"hash": inputs.pop("key")} | inputs)

    def score(self, resolutions: Iterable[Resolution]) -> float:
        scores, settings = [], Settings()
        for (inputs, given, settings), resolution in zip(self._scorable, resolutions, strict=True):
            key = PreparedKey(inputs.document, settings, CollectingLog())
            scores.append(AlignedOutput(key, inputs.output("the model", given, resolution)).score())
        return Result(settings, scores).metrics["conll"].f1


def _example(
    needs: frozenset[str], options: MentionOptions | None, prepared: PreparedDocument
) -> tuple[Example, _Scorable]:
    inputs = prepared.resolver_input(needs)
    given = inputs.mentions(options)
    gold = gold_entities(prepared.document, prepared.parsed, prepared.log, prepared.scoring.heads)
    # A resolver sees no empty nodes, so it is trained only on mentions whose head is a word.
    words_of = {mention: words for words, mention in gold_mentions(gold).items()}
    entities = (tuple(words_of[m] for m in entity if m in words_of) for entity in gold)
    example = Example(inputs.stripped, given.mentions, [entity for entity in entities if entity])
    return example, _Scorable(inputs, given, prepared.scoring)
