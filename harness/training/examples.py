"""Annotated corpora as examples for a resolver's `train`."""

import os
import pickle
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias, TypeVar, overload

from resolvers import Example, Examples, Resolution
from resolvers.english.detection import Detection, MentionOptions
from scorer import InputError, Result
from scorer.fingerprint import digest, short_hash
from scorer.key import PreparedKey
from scorer.problems import CollectingLog
from scorer.settings import Settings
from scorer.traits import types_by_nodes

from ..evaluation.aligned_output import AlignedOutput
from ..evaluation.evaluator import Evaluator
from ..pipeline.inference import ResolverInput
from ..pipeline.inputs import PreparedDocument
from ..pipeline.strip_gold import gold_entities, gold_mentions
from ..plugins.loading import TREES
from ..plugins.systems import System, systems_named
from .teacher import Teaching

T = TypeVar("T")
_Types: TypeAlias = Sequence[str | None]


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


class _Labelled(NamedTuple):
    example: Example
    types: _Types
    scorable: _Scorable


class StoredExamples(OnDisk[Example], Examples):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.corpora: list[dict[str, Any]] = []
        self._scorable = OnDisk[_Scorable](file)
        self._types = OnDisk[_Types](file)

    def add(self, run: Evaluator, needs: frozenset[str], options: MentionOptions | None) -> None:
        """Add a corpus's documents, as a resolver with these needs and options would get them."""
        before = len(self)
        for labelled in run.each([], partial(_gold_example, needs, options), TREES in needs):
            if labelled.example.document.forms:
                self._add(labelled)
        # The signature starts with the kind of match and the treatment of singletons.
        self.scoring = "|".join(run.signature([]).split("|")[:2])
        inputs = run.inputs
        card = {"name": Path(str(run.corpus)).name, "documents": len(self) - before}
        # The hash is the one in signatures.
        self.corpora.append(card | {"hash": inputs.pop("key")} | inputs)

    def add_taught(
        self, teaching: Teaching, cache: Path, needs: frozenset[str], options: MentionOptions | None
    ) -> None:
        """Add the documents in which the teacher finds mentions, as one more corpus."""
        (teacher,) = systems_named([teaching.teacher])
        examine, digests = partial(_taught_example, teacher, needs, options), []
        for labelled in teaching.over_texts(cache, [teacher], examine, TREES in needs):
            if labelled.example.entities:
                self._add(labelled)
                digests.append(digest(labelled.scorable.inputs.document))
        self.corpora.append(teaching.card(len(digests), short_hash(digests)))

    def _add(self, labelled: _Labelled) -> None:
        self.append(labelled.example)
        self._scorable.append(labelled.scorable)
        self._types.append(labelled.types)

    def entity_types(self, index: int) -> _Types:
        return self._types[index]

    def score(self, resolutions: Iterable[Resolution]) -> float:
        scores, settings = [], Settings()
        for (inputs, given, settings), resolution in zip(self._scorable, resolutions, strict=True):
            key = PreparedKey(inputs.document, settings, CollectingLog())
            scores.append(AlignedOutput(key, inputs.output("the model", given, resolution)).score())
        return Result(settings, scores).metrics["conll"].f1


def _gold_example(
    needs: frozenset[str], options: MentionOptions | None, prepared: PreparedDocument
) -> _Labelled:
    return _example(prepared.resolver_input(needs), options, prepared)


def _taught_example(
    teacher: System,
    needs: frozenset[str],
    options: MentionOptions | None,
    prepared: PreparedDocument,
) -> _Labelled:
    response, stripped = prepared.output(teacher).response, prepared.resolver_input(needs).stripped
    if list(response.forms) != list(prepared.document.forms):
        cause = f"{teacher.name} splits this text into other words, so it cannot teach."
        raise InputError(f"{cause} Give its file as --unlabelled too.", response.place)
    return _example(ResolverInput(response, stripped, None, prepared.number), options, prepared)


def _example(
    inputs: ResolverInput, options: MentionOptions | None, prepared: PreparedDocument
) -> _Labelled:
    """Make an example with the entities of `inputs.document`."""
    key, given = inputs.document, inputs.mentions(options)
    gold = gold_entities(key, prepared.parsed, prepared.log, prepared.scoring.heads)
    # A resolver sees no empty nodes, so it is trained only on mentions whose head is a word.
    words_of = {mention: words for words, mention in gold_mentions(gold).items()}
    gold = [entity for entity in gold if any(m in words_of for m in entity)]
    entities = [tuple(words_of[m] for m in entity if m in words_of) for entity in gold]
    types = types_by_nodes(key)
    return _Labelled(
        Example(inputs.stripped, given.mentions, entities),
        [types.get(entity[0].nodes) for entity in gold],
        _Scorable(inputs, given, prepared.scoring),
    )
