"""Work out which levels of nested clusters are documents, entities and mentions."""

from collections.abc import Iterable, Mapping
from itertools import chain, pairwise
from numbers import Real
from operator import is_
from typing import Any, NamedTuple

from .problems import InputError


class ClustersByDocument(NamedTuple):
    """Both sides' clusters, by document."""

    # If there is only one document, its id is None.
    keys: Mapping[Any, Any]
    responses: Mapping[Any, Any]
    # A warning, if the shape could also mean something else.
    ambiguity: str = ""


def as_documents(key: Any, response: Any) -> ClustersByDocument:
    """Read the arguments of `score_clusters`, whichever shape they have."""
    if isinstance(key, Mapping) != isinstance(response, Mapping):
        raise InputError("give both sides as mappings from document ids, or neither.")
    sides = key, response
    if isinstance(key, Mapping):
        return _from_mappings(*({name: _items(side[name]) for name in side} for side in sides))
    return _from_lists(*([_items(part) for part in side] for side in sides))


def _items(part: Any) -> list[Any]:
    """List a collection's items. A mapping here is one document, from entities to mentions."""
    if not isinstance(part, Iterable):
        raise InputError(f"expected a collection of mentions or of clusters, not {part!r}.")
    if isinstance(part, Mapping):
        return [_items(cluster) for cluster in part.values()]
    return list(map(_without_arrays, _without_arrays(part)))


def _without_arrays(value: Any) -> Any:
    """Turn arrays and tensors into lists or numbers. Equal tensors do not have equal hashes."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if type(value) in (list, tuple):
        return type(value)(item if type(item) is int else _without_arrays(item) for item in value)
    return value


def as_mention(value: Any) -> Any:
    """Return a mention with tuples in place of its lists, arrays and tensors."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        parts = tuple(item if type(item) is int else as_mention(item) for item in value)
        # A named tuple is kept, since messages show it.
        is_unchanged = isinstance(value, tuple) and all(map(is_, parts, value))
        return value if is_unchanged else parts
    return frozenset(map(as_mention, value)) if isinstance(value, frozenset) else value


def _from_mappings(key: dict[Any, list[Any]], response: dict[Any, list[Any]]) -> ClustersByDocument:
    """Decide whether the mappings' keys are document ids or entity ids."""
    parts = [*key.values(), *response.values()]
    items = list(chain(*parts))
    one_document = ClustersByDocument({None: list(key.values())}, {None: list(response.values())})
    if not all(isinstance(item, Iterable) for item in items):
        return one_document
    if not items or not (_look_like_spans(items) or all(isinstance(item, str) for item in items)):
        return ClustersByDocument(key, response)
    # They are not documents if those would be unpaired, or would hold a mention twice.
    repeats = any(len(set(chain(*part))) < sum(map(len, part)) for part in parts)
    are_mentions = not isinstance(items[0], list) or all(map(_is_span, items))
    if (repeats or key.keys() != response.keys()) and are_mentions:
        return one_document
    ambiguity = (
        f"the shape is ambiguous: {items[0]!r} is read as a cluster, and each key as a document. "
        "If it is a mention and the keys are entities, give list(entities.values()). If it is a "
        "cluster, make each cluster a set."
    )
    return ClustersByDocument(key, response, ambiguity)


def _from_lists(key: list[list[Any]], response: list[list[Any]]) -> ClustersByDocument:
    """Decide whether the lists hold documents or clusters."""
    items = list(chain(*key, *response))
    many_documents = ClustersByDocument(dict(enumerate(key)), dict(enumerate(response)))
    if any(isinstance(item, list | set) for item in items) and not all(map(_is_span, items)):
        if not all(isinstance(item, list | set) or _holds_tuples(item) for item in items):
            raise InputError(
                "lists such as [3, 5] could be mentions or clusters. Give mentions as tuples, or "
                "many documents as a dict from ids to clusters."
            )
        if not _look_like_spans(items):
            return many_documents
        return many_documents._replace(
            ambiguity=f"the shape is ambiguous: {items[0]!r} is read as a cluster. If it is a "
            "mention, give {0: clusters}. If it is a cluster, make each cluster a set."
        )
    ambiguity = ""
    if items and len(key) == len(response):
        is_nested = all(map(_holds_tuples, items))
        # These must be clusters: discontinuous mentions would not all have several parts, and a
        # mention given by its two ends never has three.
        if is_nested and min(map(len, items)) > 1 and max(map(len, items)) > 2:
            return many_documents
        if is_nested or _could_be_clusters_of_numbers(items):
            ambiguity = (
                f"the shape is ambiguous: {items[0]!r} is read as a mention of one document. If it "
                "is a cluster, give {id: clusters, ...}. If it is a mention, give {0: clusters}."
            )
    return ClustersByDocument({None: key}, {None: response}, ambiguity)


def _is_span(item: object) -> bool:
    """Tell whether an item is a start and an end."""
    if not isinstance(item, list | tuple) or len(item) != 2:
        return False
    return all(isinstance(end, Real) for end in item) and bool(item[0] <= item[1])


def _holds_tuples(item: object) -> bool:
    if not isinstance(item, tuple | frozenset):
        return False
    return all(isinstance(part, tuple | list) for part in item)


def _is_flat(item: object) -> bool:
    return isinstance(item, tuple | list) and all(isinstance(x, Real | str) for x in item)


def _look_like_spans(items: list[Any]) -> bool:
    """Tell whether the items all look like (start, end), or all like (sentence, start, end)."""
    is_flat = all(_is_flat(item) and item and isinstance(item[-1], Real) for item in items)
    return is_flat and {len(item) for item in items} in ({2}, {3})


def _could_be_clusters_of_numbers(items: list[Any]) -> bool:
    """Tell whether the items are flat tuples of varied lengths, not all of consecutive numbers."""
    if not all(map(_is_flat, items)) or len({len(item) for item in items}) < 2:
        return False
    steps = (pair for item in items for pair in pairwise(item))
    return any(isinstance(first, str) or first + 1 != second for first, second in steps)
