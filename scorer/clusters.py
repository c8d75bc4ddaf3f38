"""Scoring clusters that are already in memory."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from .metrics import Overlaps, count_overlaps
from .problems import InputError, Log, Place, quoted
from .result import DocumentScore, Result
from .settings import Average, Settings

Clusters: TypeAlias = Iterable[Iterable[Hashable]]
Documents: TypeAlias = Mapping[Any, Clusters] | Iterable[Iterable[list[Any] | set[Any]]]


def score_clusters(
    key_clusters: Clusters | Documents,
    response_clusters: Clusters | Documents,
    singletons: bool = False,
    *,
    average: Average = "corpus",
    strict: bool = False,
) -> Result:
    """Score clusters of any hashable mentions, which match when they are equal.

    Give one document's clusters, or many documents as a mapping from ids or as a list. In a list
    of documents each cluster must be a list or a set, since a tuple would be read as a mention.
    """
    settings = Settings("exact", singletons, "linear", average=average)
    keys, responses = _documents(key_clusters, response_clusters)
    if unpaired := [name for name in (*keys, *responses) if (name in keys) != (name in responses)]:
        raise InputError(f"document {quoted(str(unpaired[0]))} is on one side only.")
    if not keys:
        raise InputError("there are no documents to score.")
    log = Log(strict)
    documents = []
    for name, clusters in keys.items():
        document_id = None if name is None else str(name)
        key = _entities(clusters, singletons, Place("key", None, document_id), log)
        response = _entities(responses[name], singletons, Place("response", None, document_id), log)
        matches = {mention: mention for entity in response for mention in entity}
        counts = count_overlaps(Overlaps.between(key, response, matches))
        documents.append(DocumentScore(document_id, None, counts))
    return Result(settings, documents, warnings=log.warnings)


def _documents(key: Any, response: Any) -> tuple[Mapping[Any, Any], Mapping[Any, Any]]:
    if isinstance(key, Mapping) and isinstance(response, Mapping):
        return key, response
    if isinstance(key, Mapping) or isinstance(response, Mapping):
        raise InputError("give both sides as mappings from document ids, or neither.")
    key, response = [list(part) for part in key], [list(part) for part in response]
    items = [item for part in (*key, *response) for item in part]
    if not any(isinstance(item, list | set) for item in items):
        return {None: key}, {None: response}
    if not all(isinstance(item, list | set) for item in items) or all(map(_is_span, items)):
        raise InputError(
            "lists such as [3, 5] could be mentions or clusters. Give mentions as tuples, or "
            "many documents as a dict from ids to clusters."
        )
    return dict(enumerate(key)), dict(enumerate(response))


def _is_span(item: object) -> bool:
    return isinstance(item, list) and len(item) == 2 and all(type(end) is int for end in item)


def _entities(clusters: Clusters, singletons: bool, place: Place, log: Log) -> list[list[Hashable]]:
    seen: set[Hashable] = set()
    entities = []
    for cluster in clusters:
        entity = []
        for mention in cluster:
            if not isinstance(mention, Hashable):
                raise InputError(f"the mention {mention!r} is not hashable. Use a tuple.", place)
            if mention in seen:
                cause = f"the mention {mention!r} is given twice. The first is kept."
                log.warn(place, cause, kind="mentions given twice")
            else:
                seen.add(mention)
                entity.append(mention)
        if len(entity) > (0 if singletons else 1):
            entities.append(entity)
    return entities
