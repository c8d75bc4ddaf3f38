"""How sure it is that a mention is the one whom its entity is named for."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from resolvers.english.names.display import name_in, names_of
from scorer import Document, Mention

from ..plugins.output import Output

# Rounding lets 0.8 times 0.75 meet a threshold of 0.6.
_DIGITS = 6


def sureness_of(document: Document, output: Output) -> dict[Mention, float]:
    """Return each mention's sureness, or nothing if the resolver gives no probabilities.

    Unless the resolver states it, it is the product of the links' scores on the likeliest way
    from the mention to its entity's name. A link without a score counts as certain.
    """
    resolution = output.resolution
    if not resolution or not (resolution.scores or resolution.sureness):
        return {}
    mentions = [mention for entity in output.entities for mention in entity]
    stated = {m: float(resolution.sureness[m]) for m in mentions if m in resolution.sureness}
    if len(stated) == len(mentions):
        return stated
    neighbours: defaultdict[Mention, list[tuple[Mention, float]]] = defaultdict(list)
    for mention, antecedent, *_ in resolution.links:
        score = float(resolution.scores.get(mention, 1))
        neighbours[mention].append((antecedent, score))
        neighbours[antecedent].append((mention, score))
    names = (name for entity in output.entities for name in _bearing_the_name(document, entity))
    reached = _likeliest_paths(names, neighbours)
    return {m: reached.get(m, float(resolution.scores.get(m, 1))) for m in mentions} | stated


def _bearing_the_name(document: Document, entity: Sequence[Mention]) -> Sequence[Mention]:
    """Return the mentions with the entity's best name or, if it has no name, its first mention."""
    for best in names_of(document, entity)[:1]:
        names = ((mention, name_in(document, mention)) for mention in entity)
        return [m for m, name in names if name and name.text.casefold() == best.text.casefold()]
    return entity[:1]


def _likeliest_paths(
    starts: Iterable[Mention], neighbours: Mapping[Mention, Sequence[tuple[Mention, float]]]
) -> dict[Mention, float]:
    """Dijkstra's algorithm, for the greatest product. The heap holds negated products."""
    reached: dict[Mention, float] = {}
    heap = sorted((-1.0, mention) for mention in starts)
    while heap:
        negated, mention = heapq.heappop(heap)
        if mention not in reached:
            reached[mention] = round(-negated, _DIGITS)
            for other, score in neighbours.get(mention, ()):
                heapq.heappush(heap, (negated * score, other))
    return reached
