"""The spaCy component `coref_harness`, which spaCy finds through an entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from .model import Model, load
from .resolved_text import ResolvedText, TextMention, TextQuotation

_DEFAULTS = {
    "resolver": "sieve",
    "parser": None,
    "prefix": "coref_clusters",
    "singletons": False,
    "threshold": None,
}
_QUOTATIONS, _REWRITTEN = "coref_quotations", "resolved_text"


class Entities:
    """Resolves `doc.text`, and stores each entity in `doc.spans` as `PREFIX_1`, `PREFIX_2`, ...

    The rest goes in `doc._` as plain data, which spaCy can save and send between processes.
    """

    def __init__(
        self, model: Model, prefix: str, singletons: bool, threshold: float | None
    ) -> None:
        self._model, self._prefix = model, prefix
        self._singletons, self._threshold = singletons, threshold

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self._model(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """Yield each of `docs` with its entities. The resolver chooses its own batch size."""
        docs, copies = tee(docs)
        for result in self._model.pipe(doc.text for doc in copies):
            yield self._annotate(next(docs), result)

    def _annotate(self, doc: Doc, result: ResolvedText) -> Doc:
        for key in [key for key in doc.spans if key.rpartition("_")[0] == self._prefix]:
            del doc.spans[key]
        shown = (e for e in result.entities if self._singletons or len(e.mentions) > 1)
        for number, entity in enumerate(shown, 1):
            spans = filter(None, (_span(doc, mention) for mention in entity.mentions))
            key, attrs = (
                f"{self._prefix}_{number}",
                {"name": entity.name, "type": entity.type or ""},
            )
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=list(spans))
        _add_extensions()
        doc._.set(_REWRITTEN, result.rewritten(self._threshold))
        doc._.set(_QUOTATIONS, list(map(_quotation, result.quotations)))
        return doc


def _add_extensions() -> None:
    """Not at import, since spaCy imports this module for every pipeline."""
    for name in _REWRITTEN, _QUOTATIONS:
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)


def _span(doc: Doc, mention: TextMention) -> Span | None:
    return doc.char_span(mention.start_char, mention.end_char, alignment_mode="expand")


def _quotation(quotation: TextQuotation) -> dict[str, object]:
    return {
        "text": quotation.text,
        "start_char": quotation.start_char,
        "end_char": quotation.end_char,
        "speaker": quotation.speaker and quotation.speaker.name,
    }


@Language.factory("coref_harness", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    resolver: str,
    parser: str | None,
    prefix: str,
    singletons: bool,
    threshold: float | None = None,
) -> Entities:
    """Build the component for `nlp.add_pipe("coref_harness")`.

    Args:
        nlp: The spaCy pipeline.
        name: The component's name in it.
        resolver: A resolver with any options, as `--resolver` takes it.
        parser: As `--parser`.
        prefix: The start of the keys in `doc.spans`.
        singletons: Whether to keep entities that have one mention.
        threshold: As `--threshold`, for `doc._.resolved_text`.
    """
    _add_extensions()
    return Entities(load(resolver, parser=parser), prefix, singletons, threshold)
