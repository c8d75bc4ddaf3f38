"""The spaCy component `coref_harness`, which spaCy finds through an entry point."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import tee
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

if TYPE_CHECKING:
    from .analysis.cast import Profile
    from .pipeline.output import Output
    from .pipeline.trial import Trial
    from .plugins.loading import LoadedResolver

_Found = list[tuple["Profile", list[tuple[int, int]]]]
_DEFAULTS = {"resolver": "sieve", "parser": None, "prefix": "coref_clusters", "singletons": False}


class Entities:
    """It reads only `doc.text`. The harness is imported late, since every pipeline loads this."""

    def __init__(self, resolver: str, parser: str | None, prefix: str, singletons: bool) -> None:
        from .plugins.systems import resolver_named

        self._resolver, self._parser = resolver_named(resolver), parser
        self._prefix, self._least = prefix, 1 if singletons else 2

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}

    @cached_property
    def _loaded(self) -> "list[LoadedResolver]":
        from .plugins.resolver_cache import keep_loaded
        from .plugins.systems import Predictions, without_votes

        return [
            keep_loaded(one)
            for one in without_votes([self._resolver])
            if not isinstance(one, Predictions)
        ]

    def __call__(self, doc: Doc) -> Doc:
        (done,) = self.pipe([doc])
        return done

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        from scorer.problems import Place

        from .corpora.sources import Text
        from .pipeline.run import Run
        from .pipeline.settings import RunSettings
        from .pipeline.writers import rendered

        self._loaded  # noqa: B018 (so that a model is read once, and not for each call)
        docs, copies = tee(docs)
        texts = (
            Text(doc.text, f"text-{at}", Place(f"<doc {at}>")) for at, doc in enumerate(copies, 1)
        )
        run, resolver = Run(RunSettings(parser=self._parser)), self._resolver
        for found in run.over(texts, [resolver], partial(rendered, _entities, resolver)):
            yield self._annotated(next(docs), found)
        run.log.pass_to_python()

    def _annotated(self, doc: Doc, found: _Found) -> Doc:
        for key in [key for key in doc.spans if key.rpartition("_")[0] == self._prefix]:
            del doc.spans[key]
        shown = (entity for entity in found if entity[0].mentions >= self._least)
        for number, (profile, ranges) in enumerate(shown, 1):
            spans = (doc.char_span(*one, alignment_mode="expand") for one in ranges)
            key, known = f"{self._prefix}_{number}", {"name": profile.name, "type": profile.type}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=known, spans=list(filter(None, spans)))
        return doc


def _entities(trial: "Trial", output: "Output") -> _Found:
    from .analysis.cast import profiles

    offsets = trial.as_written.offsets
    ranges = (
        [(offsets[m.start][0], offsets[m.end - 1][1]) for m in one] for one in output.entities
    )
    return list(zip(profiles(trial.as_written, output.entities), ranges, strict=True))


@Language.factory("coref_harness", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language, name: str, resolver: str, parser: str | None, prefix: str, singletons: bool
) -> Entities:
    return Entities(resolver, parser, prefix, singletons)
