"""The spaCy component `coref_harness`, which spaCy finds through an entry point."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from scorer.problems import Place
from scorer.spacing import Span

from .corpora.sources import Text
from .pipeline.inputs import PreparedDocument
from .pipeline.pipeline import Run
from .pipeline.settings import RunSettings
from .plugins.loading import LoadedResolver
from .plugins.output import Output
from .plugins.resolver import Resolver
from .plugins.resolver_cache import keep_loaded
from .plugins.systems import resolver_named, without_votes
from .products.cast import CastEntry, cast_of_output
from .writers import render_output

_DEFAULTS = {"resolver": "sieve", "parser": None, "prefix": "coref_clusters", "singletons": False}


class Entities:
    """Resolves `doc.text`, and stores each entity in `doc.spans` as `PREFIX_1`, `PREFIX_2`, ..."""

    def __init__(self, resolver: str, parser: str | None, prefix: str, singletons: bool) -> None:
        self._resolver, self._parser = resolver_named(resolver), parser
        self._prefix, self._singletons = prefix, singletons
        self._loaded: list[LoadedResolver] = []

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_loaded": []}

    def __call__(self, doc: Doc) -> Doc:
        (done,) = self.pipe([doc])
        return done

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Yield each of `docs` with its entities. The resolver chooses its own batch size."""
        run, resolver = Run(RunSettings(parser=self._parser)), self._resolver
        # Holding these keeps the models loaded between calls.
        self._loaded = [
            keep_loaded(s) for s in without_votes([resolver]) if isinstance(s, Resolver)
        ]
        docs, copies = tee(docs)
        texts = (
            Text(doc.text, f"text-{n}", Place(f"<doc {n}>")) for n, doc in enumerate(copies, 1)
        )
        for entities in run.over(texts, [resolver], partial(render_output, _entities, resolver)):
            yield self._annotate(next(docs), entities)
        run.log.emit_python_warnings()

    def _annotate(self, doc: Doc, entities: list[tuple[CastEntry, list[Span]]]) -> Doc:
        for key in [key for key in doc.spans if key.rpartition("_")[0] == self._prefix]:
            del doc.spans[key]
        shown = (entity for entity in entities if self._singletons or len(entity[1]) > 1)
        for number, (entry, offsets) in enumerate(shown, 1):
            spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in offsets)
            key, attrs = f"{self._prefix}_{number}", {"name": entry.name, "type": entry.type}
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=list(filter(None, spans)))
        return doc


def _entities(prepared: PreparedDocument, output: Output) -> list[tuple[CastEntry, list[Span]]]:
    """Return each entity's name and type, and its mentions' character offsets."""
    document, offsets = prepared.as_written, prepared.as_written.offsets
    return [
        (entry, [(offsets[m.start][0], offsets[m.end - 1][1]) for m in entity])
        for entry, entity in zip(cast_of_output(document, output), output.entities, strict=True)
    ]


@Language.factory("coref_harness", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language, name: str, resolver: str, parser: str | None, prefix: str, singletons: bool
) -> Entities:
    """Build the component for `nlp.add_pipe("coref_harness")`.

    Args:
        nlp: The spaCy pipeline.
        name: The component's name in it.
        resolver: A resolver with any options, as `--resolver` takes it.
        parser: As `--parser`.
        prefix: The start of the keys in `doc.spans`.
        singletons: Whether to keep entities that have one mention.
    """
    return Entities(resolver, parser, prefix, singletons)
