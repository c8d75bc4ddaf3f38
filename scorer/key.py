"""One key document, ready to score any number of responses."""

from dataclasses import replace

from .alignment import Alignment, align
from .counts import Counts
from .document import Document
from .heads import Headed, allows_head_match, with_heads
from .metrics import count_all
from .problems import InputError, Log
from .result import DocumentScore
from .settings import Settings


def choose_match(settings: Settings, key: Document) -> Settings:
    """Choose head matching if the key allows it. A document without mentions decides nothing."""
    if not key.annotations:
        return settings
    allowed = allows_head_match(key, settings.heads)
    if settings.match is None:
        return replace(settings, match="head" if allowed else "exact")
    if settings.match != "exact" and not allowed and settings.heads != "declared":
        lacks = "no trees" if settings.heads == "tree" else "neither heads nor trees"
        raise InputError(
            f"the key has {lacks}, so {settings.match} matching is impossible. Use --match exact.",
            key.place,
        )
    return settings


class PreparedKey:
    def __init__(self, document: Document, settings: Settings, log: Log) -> None:
        self.document = document
        self.settings = settings
        self._log = log
        self.headed = self.heads_of(document)

    def heads_of(self, document: Document) -> Headed:
        match = self.settings.match or "exact"
        return with_heads(document, self.document, self.settings.heads, match, self._log)

    def align(
        self, response: Document, headed: Headed, singletons: bool | None = None
    ) -> Alignment:
        settings = self.settings
        if singletons is not None:
            settings = replace(settings, singletons=singletons)
        return align(self.headed.entities, headed.entities, (self.document, response), settings)

    def score(
        self, response: Document, headed: Headed | None = None, singletons: bool | None = None
    ) -> DocumentScore:
        """The response must be lined up with this document."""
        headed = headed or self.heads_of(response)
        try:
            alignment = self.align(response, headed, singletons)
            return self.document_score(alignment, count_all(alignment), headed)
        except InputError as error:
            raise InputError(error.message, error.place or response.place) from None

    def document_score(
        self, alignment: Alignment, counts: dict[str, Counts], headed: Headed
    ) -> DocumentScore:
        sources = self.headed.sources | headed.sources
        document = self.document
        score = DocumentScore(document.id, document.genre, counts, sources, alignment.by_component)
        score = score._replace(words=len(document.forms))
        if self.settings.by:
            from .classes import counts_by_class

            score = score._replace(classes=counts_by_class(alignment, document, self.settings))
        # Only the drop-in, which takes declared heads, promises the official figure in every case.
        if document.empty_nodes and self.settings.heads == "declared":
            return score._replace(zeros_renumbered=alignment.confuses_official_scorer())
        return score

    scored = document_score  # TEMP-ALIAS


Key, count, settle_match = PreparedKey, count_all, choose_match  # TEMP-ALIAS
