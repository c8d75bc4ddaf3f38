"""One key document, prepared once and used to score any number of responses."""

from dataclasses import replace

from .alignment import Alignment, align
from .classes import counts_by_class
from .counts import Counts
from .document import Document
from .heads import HeadedEntities, allows_head_match, with_heads
from .metrics import count_all
from .problems import InputError, Log
from .result import DocumentScore
from .settings import Settings


def choose_match(settings: Settings, key: Document) -> Settings:
    """Fill in the default kind of matching, or check that the key allows the chosen one.

    The default is head matching if the key has heads or trees. A key without mentions leaves the
    choice to a later document. Minimal spans allow partial matching, but alone they leave the
    default exact, as in the Universal Anaphora scorer.
    """
    if not key.annotations:
        return settings
    allowed = allows_head_match(key, settings.heads)
    if key.annotations[0].minimal and settings.match != "head":
        allowed = settings.match is not None or key.has_tree
    if settings.match is None:
        return replace(settings, match="head" if allowed else "exact")
    if settings.match != "exact" and not allowed and settings.heads != "declared":
        lacks = "no trees" if settings.heads == "tree" else "neither heads nor trees"
        cause = f"the key has {lacks}, so {settings.match} matching is impossible."
        raise InputError(f"{cause} Use --match exact.", key.place)
    return settings


class PreparedKey:
    """A key document whose mentions have their heads. Responses must have the same words."""

    def __init__(self, document: Document, settings: Settings, log: Log) -> None:
        self.document, self.settings, self._log = document, settings, log
        self.headed = self.heads_of(document)

    def heads_of(self, document: Document) -> HeadedEntities:
        """Return a document's entities, with any missing heads taken from this key's trees."""
        match = self.settings.match or "exact"
        return with_heads(document, self.document, self.settings.heads, match, self._log)

    def align(
        self, response: Document, headed: HeadedEntities, singletons: bool | None = None
    ) -> Alignment:
        """Match the response's mentions to the key's. `singletons` overrides the setting."""
        settings = self.settings
        if singletons is not None:
            settings = replace(settings, singletons=singletons)
        return align(self.headed.entities, headed.entities, (self.document, response), settings)

    def score(
        self,
        response: Document,
        headed: HeadedEntities | None = None,
        alignment: Alignment | None = None,
    ) -> DocumentScore:
        """Score a response. A caller that has its heads or its alignment already may pass them."""
        headed = headed or self.heads_of(response)
        try:
            alignment = alignment or self.align(response, headed)
            score = self.document_score(alignment, count_all(alignment), headed)
        except InputError as error:
            raise InputError(error.message, error.place or response.place) from None
        return score._replace(repairs=response.repairs)

    def document_score(
        self, alignment: Alignment, counts: dict[str, Counts], headed: HeadedEntities
    ) -> DocumentScore:
        """Add to the counts what signatures and breakdowns need to know of the document."""
        key, settings = self.document, self.settings
        # Only `corefud-scorer`, which uses declared heads, warns where the official scorer differs.
        check_zeros = bool(key.empty_nodes) and settings.heads == "declared"
        sources = self.headed.sources | headed.sources
        return DocumentScore(key.id, key.genre, counts, sources, alignment.by_component)._replace(
            zeros_renumbered=check_zeros and alignment.confuses_official_scorer(),
            words=len(key.forms),
            classes=counts_by_class(alignment, key, settings) if settings.by else {},
        )
