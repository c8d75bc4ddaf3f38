"""A document's counts for each class of mentions or of entities."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

from . import traits
from .alignment import Alignment
from .counts import Counts, Overlaps
from .document import Document, Entity, Mention
from .metrics import count_overlaps
from .settings import Settings

NO_DISTANCE = "(singleton)"
_Classes = dict[str, list[Sequence[Mention]]]


def counts_by_class(
    alignment: Alignment, document: Document, settings: Settings
) -> dict[str, Mapping[str, Counts]]:
    """What is matched takes its class from the key, so that both sides put it in the same."""
    if settings.by in ("entity-size", "distance"):
        key, response = _by_entity(alignment, _size if settings.by == "entity-size" else _distance)
    else:
        partner = {found: mention for mention, found in alignment.matches.items()}

        def label(mention: Mention) -> str:
            if settings.by == "head-tag":
                return traits.head_tag(document, mention)
            return traits.MENTION_LENGTHS.label(traits.length_of(mention))

        least = 1 if settings.singletons else 2
        key = _by_mention(alignment.key, label, least)
        response = _by_mention(alignment.response, lambda m: label(partner.get(m, m)), least)
    counts = {}
    for name in dict.fromkeys([*key, *response]):
        found = set(chain(*response.get(name, ())))
        matches = {mention: one for mention, one in alignment.matches.items() if one in found}
        counts[name] = count_overlaps(
            Overlaps.between(key.get(name, ()), response.get(name, ()), matches)
        )
    return dict(counts)


def _size(entity: Entity) -> str:
    return traits.ENTITY_SIZES.label(len(entity))


def _distance(entity: Entity) -> str:
    distances = [distance for *_, distance in traits.anaphors(entity)]
    return traits.DISTANCES.label(max(distances)) if distances else NO_DISTANCE


def _by_mention(
    entities: Iterable[Entity], label: Callable[[Mention], str], least: int
) -> _Classes:
    classes: _Classes = {}
    for entity in entities:
        parts: dict[str, list[Mention]] = {}
        for mention in entity:
            parts.setdefault(label(mention), []).append(mention)
        for name, part in parts.items():
            if len(part) >= least:
                classes.setdefault(name, []).append(part)
    return classes


def _by_entity(alignment: Alignment, label: Callable[[Entity], str]) -> tuple[_Classes, _Classes]:
    labels = [label(entity) for entity in alignment.key]
    shared = Counter(alignment.overlaps().shared).most_common()
    closest = {response: key for (key, response), _ in reversed(shared)}
    key: _Classes = {}
    response: _Classes = {}
    for name, entity in zip(labels, alignment.key, strict=True):
        key.setdefault(name, []).append(entity)
    for at, entity in enumerate(alignment.response):
        response.setdefault(labels[closest[at]] if at in closest else label(entity), []).append(
            entity
        )
    return key, response
