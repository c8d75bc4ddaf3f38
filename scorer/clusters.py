"""Score clusters that are already in memory."""

import warnings
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from .cluster_shapes import as_documents, as_mention
from .counts import Overlaps
from .metrics import count_overlaps
from .problems import InputError, Log, Place, quoted
from .result import DocumentScore, Result
from .settings import Average, Settings

Clusters: TypeAlias = Iterable[Iterable[Any]]
Documents: TypeAlias = Mapping[Any, Any] | Iterable[Clusters]


def score_clusters(
    key_clusters: Clusters | Documents,
    response_clusters: Clusters | Documents,
    singletons: bool = False,
    *,
    average: Average = "corpus",
    strict: bool = False,
) -> Result:
    """Score clusters of mentions, which match when they are equal.

    A mention is any hashable value. A list, an array or a tensor counts as the tuple of its values.
    Clusters whose shape can be read in two ways get a warning, which says how to be explicit.

    Args:
        key_clusters: One document's gold clusters, or many documents' clusters, as a mapping from
            ids or as a list.
        response_clusters: The system's clusters, in the same shape.
        singletons: Whether clusters with one mention are scored.
        average: "corpus" sums the documents' counts. "documents" averages their recall and
            precision.
        strict: Whether a warning is an error.

    Returns:
        The scores. MOR and the zero score need words, so they are absent.

    Raises:
        InputError: The shape cannot be read, a mention is not hashable, or a document is on one
            side only.
    """
    settings = Settings("exact", singletons, "linear", average=average)
    keys, responses, ambiguity = as_documents(key_clusters, response_clusters)
    if unpaired := [name for name in (*keys, *responses) if (name in keys) != (name in responses)]:
        raise InputError(f"document {quoted(str(unpaired[0]))} is on one side only.")
    if not keys:
        raise InputError("there are no documents to score.")
    log = Log(strict)
    if ambiguity:
        log.note(Place("clusters"), ambiguity, kind="ambiguous shapes")
        # Also warn through Python, because a training loop seldom reads a result's warnings.
        warnings.warn(ambiguity, stacklevel=2)
    documents, by_identity = [], None
    for name, clusters in keys.items():
        document_id = None if name is None else str(name)
        key = _entities(clusters, singletons, Place("key", None, document_id), log)
        response = _entities(responses[name], singletons, Place("response", None, document_id), log)
        matches = {mention: mention for entity in response for mention in entity}
        counts = count_overlaps(Overlaps.between(key, response, matches))
        documents.append(DocumentScore(document_id, None, counts))
        if key and response and type(key[0][0]).__eq__ is object.__eq__:
            by_identity = type(key[0][0]).__name__
    if by_identity and not any(score.counts["mention"].recall_numerator for score in documents):
        cause = f"no mentions match, as a {by_identity} is equal only to itself. Use tuples."
        log.warn(Place("clusters"), cause, kind="mentions without equality")
        warnings.warn(cause, stacklevel=2)
    is_list = not isinstance(key_clusters, Mapping)
    return Result(settings, documents, warnings=log.warnings, ids_are_positions=is_list)


def _entities(clusters: Clusters, singletons: bool, place: Place, log: Log) -> list[list[Hashable]]:
    """Return the clusters that are scored, without repeated mentions."""
    seen: set[Hashable] = set()
    entities = []
    for cluster in clusters:
        entity = []
        for mention in map(as_mention, cluster):
            try:
                hash(mention)
            except TypeError:
                cause = f"the mention {mention!r} is not hashable. Use a tuple."
                raise InputError(cause, place) from None
            if mention in seen:
                cause = f"the mention {mention!r} is given twice. The first is kept."
                log.warn(place, cause, kind="mentions given twice")
            else:
                seen.add(mention)
                entity.append(mention)
        if len(entity) > (0 if singletons else 1):
            entities.append(entity)
    return entities
