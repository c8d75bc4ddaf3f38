"""Count a document separately for each class of mentions or entities, for breakdowns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeAlias

from . import traits
from .alignment import Alignment
from .counts import Counts, Overlaps
from .document import Document, Entity, Mention
from .metrics import count_overlaps
from .settings import Settings

NO_DISTANCE = "(singleton)"
# The entities of each class, by its label.
_Classes: TypeAlias = defaultdict[str, list[Sequence[Mention]]]


def counts_by_class(
    alignment: Alignment, document: Document, settings: Settings
) -> dict[str, dict[str, Counts]]:
    """Return the counts for each class of the trait `settings.by`.

    A response's mention or entity takes the class of its match in the key, if it has one.
    """
    if settings.by in ("entity-size", "distance"):
        key, response = _by_entity(alignment, _size if settings.by == "entity-size" else _distance)
    else:
        key_mention = {match: mention for mention, match in alignment.matches.items()}

        def label(mention: Mention) -> str:
            if settings.by == "head-tag":
                return traits.head_tag(document, mention)
            return traits.MENTION_LENGTHS.label(traits.length_of(mention))

        min_size = 1 if settings.singletons else 2
        key = _by_mention(alignment.key, label, min_size)
        response = _by_mention(alignment.response, lambda m: label(key_mention.get(m, m)), min_size)
    counts = {}
    for name in dict.fromkeys([*key, *response]):
        in_class = set(chain(*response[name]))
        matches = {k: r for k, r in alignment.matches.items() if r in in_class}
        counts[name] = count_overlaps(Overlaps.between(key[name], response[name], matches))
    return counts


def _size(entity: Entity) -> str:
    return traits.ENTITY_SIZES.label(len(entity))


def _distance(entity: Entity) -> str:
    """Label an entity by the longest distance between two of its consecutive mentions."""
    distances = [distance for *_, distance in traits.anaphors(entity)]
    return traits.DISTANCES.label(max(distances)) if distances else NO_DISTANCE


def _by_mention(
    entities: Iterable[Entity], label: Callable[[Mention], str], min_size: int
) -> _Classes:
    """Split each entity by the labels of its mentions, and drop the parts that are too small."""
    classes: _Classes = defaultdict(list)
    for entity in entities:
        parts = defaultdict(list)
        for mention in entity:
            parts[label(mention)].append(mention)
        for name, part in parts.items():
            if len(part) >= min_size:
                classes[name].append(part)
    return classes


def _by_entity(alignment: Alignment, label: Callable[[Entity], str]) -> tuple[_Classes, _Classes]:
    """Classify whole entities. A response entity follows the key entity that it overlaps most."""
    labels = [label(entity) for entity in alignment.key]
    by_overlap = Counter(alignment.overlaps().shared).most_common()
    inherited = {r: labels[k] for (k, r), _ in reversed(by_overlap)}
    key: _Classes = defaultdict(list)
    response: _Classes = defaultdict(list)
    for name, entity in zip(labels, alignment.key, strict=True):
        key[name].append(entity)
    for r, entity in enumerate(alignment.response):
        response[inherited.get(r) or label(entity)].append(entity)
    return key, response
