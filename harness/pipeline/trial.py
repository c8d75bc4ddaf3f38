"""One prepared document, on which any system can be run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from resolvers.english.detection import Detection
from scorer import Document, selfcheck
from scorer.heads import CYCLE
from scorer.key import Key
from scorer.pairing import line_up
from scorer.problems import Place
from scorer.repair.record import summary
from scorer.settings import Settings

from ..corpora.predictions import finished
from ..plugins.blame import ResolverError
from ..plugins.loading import MENTIONS, TREES, Loaded
from ..plugins.resolver import Resolver
from ..plugins.systems import Predictions, System
from ..text.trees import with_trees
from . import blindness
from .asking import Answer, Asker, Question
from .ballots import ballot_of, headless_in
from .output import Output
from .preparation import Prepared
from .settings import RunSettings
from .stage import Stage


class Trial:
    def __init__(
        self,
        prepared: Prepared,
        settings: RunSettings,
        load: Callable[[Resolver], Loaded],
        shared: Mapping[Resolver, Resolver],
    ) -> None:
        self._prepared, self._settings, self._load, self._shared = prepared, settings, load, shared
        self._case = case = prepared.case
        self._is_key = case.scoring is not None
        self.scoring = case.scoring or Settings()
        self.document, self.log, self.number = prepared.document, prepared.log, case.number
        self._stages: dict[int, Stage] = {}
        self._outputs: dict[Resolver, Output] = {}

    @property
    def name(self) -> str:
        return self.document.id or f"#{self.number}"

    @property
    def parsed(self) -> Document:
        """The document's words with the best tags and trees that there are."""
        return self._prepared.with_trees

    @cached_property
    def as_written(self) -> Document:
        """As `parsed`, whose text has plain line ends, but with the text just as it was read."""
        written = self.document.written
        return replace(self.parsed, written=written) if written else self.parsed

    @cached_property
    def _key(self) -> Key:
        key = Key(self.document, self.scoring, self.log)
        selfcheck.check_key_against_itself(key)
        return key

    def key_for(self, output: Output) -> Key:
        """The key as it lines up with that output."""
        own = self._key
        return (
            own if output.document is own.document else Key(output.document, own.settings, self.log)
        )

    def tagged(self, document: Document) -> Document:
        """An output's document, with its own tags if it has any, and otherwise its parse's."""
        has_parse = not document.has_tree and document.forms == self.document.forms
        return self.parsed if has_parse else document

    def stage(self, needs: frozenset[str]) -> Stage:
        parsed = self._prepared.with_trees if TREES in needs else self._prepared.parsed
        if id(parsed) not in self._stages:
            self._stages[id(parsed)] = self._new_stage(parsed)
        return self._stages[id(parsed)]

    def _new_stage(self, parsed: Document) -> Stage:
        document, heads, gold = self.document, self.scoring.heads, None
        # A faulty tree is reported here, while its lines are still known.
        for word in parsed.tree.cuts if parsed.rows else ():
            self.log.warn(parsed.place_of(word), CYCLE, kind="cycles")
        if self._settings.gold_mentions:
            gold = blindness.headed_gold(document, parsed, self.log, heads)
        stage = Stage(document, parsed, gold, self._case.number)
        if self._is_key and document is self._case.source:
            stripped = blindness.without_gold(document)
            if parsed is not document:
                stripped = with_trees(stripped, parsed)
            blindness.check_document(stage.blind, blindness.blind(stripped), str(document.place))
            if gold is not None:
                blindness.check_mentions(document, parsed, heads)
        return stage

    def output(self, system: System) -> Output:
        if isinstance(system, Predictions):
            return self._predicted(system)
        if system.voters:
            return self._voted(system)
        first = self._shared.get(system, system)
        if first not in self._outputs:
            Trial.resolve_together([self], first)
        return self._outputs[first] if system in self._shared else self._outputs.pop(first)

    def _predicted(self, system: Predictions) -> Output:
        found, source = self._case.predictions[system.path], self._case.source
        if found is None:
            return self._failed(system)
        # Words that were made for the resolvers need not be those of the predictions.
        key = source if isinstance(source, Document) else self.document
        return Output(system.name, *line_up(key, finished(found, self.log), self.log))

    def _voted(self, vote: Resolver) -> Output:
        outputs = [self.output(voter) for voter in vote.voters]
        if any(output.failed for output in outputs):
            return self._failed(vote)
        ballots = {one.system: ballot_of(one, self.parsed) for one in outputs}
        resolution = vote.module.combine(ballots, vote.built_options())
        resolution = replace(resolution, headless=headless_in(resolution, outputs))
        stage, times = self.stage(frozenset()), [one.seconds or 0.0 for one in outputs]
        return stage.output(vote.name, stage.mentions(None), resolution, sum(times))

    def _failed(self, system: System) -> Output:
        empty = replace(self.document, annotations=())
        return Output(system.name, self.document, empty, failed=True)

    @staticmethod
    def resolve_together(trials: Sequence["Trial"], resolver: Resolver) -> None:
        """Each trial keeps its output until that is asked for."""
        settings, loaded = trials[0]._settings, trials[0]._load(resolver)
        options = resolver.mention_options if MENTIONS in loaded.needs else None
        stages = [trial.stage(loaded.needs) for trial in trials]
        given = [stage.mentions(options) for stage in stages]
        questions = [
            Question((stage.blind, own.mentions), str(stage.document.place))
            for stage, own in zip(stages, given, strict=True)
        ]
        for at, answer in enumerate(Asker(loaded, settings).answers(questions)):
            trials[at]._take(loaded, stages[at], given[at], answer)

    def _take(
        self, loaded: Loaded, stage: Stage, given: Detection, answer: Answer | ResolverError
    ) -> None:
        resolver, place = loaded.resolver, self.document.place
        if self._settings.cache and not loaded.identity:
            cause = f"{resolver.name} is not cached, since a function needs a `fingerprint` for it."
            self.log.warn(Place(str(self._settings.cache)), cause, kind="functions not cached")
        if self._is_key and loaded.was_trained_on(stage.blind):
            cause = f"{resolver.name} was trained on this document, so its score is too high."
            self.log.warn(place, cause, kind="documents that a model was trained on")
        if isinstance(answer, ResolverError):
            cause = f"no entities are given, since {answer.brief}"
            self.log.warn(place, cause, kind="failed documents")
            self._outputs[resolver] = self._failed(resolver)
        else:
            self._outputs[resolver] = stage.output(resolver.name, given, *answer)
            if repairs := answer.resolution.repairs:
                cause = f"the answer of {resolver.name} needed {summary(repairs)}."
                self.log.warn(place, cause, kind="documents with repairs")
