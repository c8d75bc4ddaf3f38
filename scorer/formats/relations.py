"""Entities from the relations that an annotator drew between spans."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ..problems import InputError, Log, Place, quoted

T = TypeVar("T", bound=Hashable)
COREFERENCE = re.compile(
    r"coref.*|equiv.*|ident(ity|ical)?|alias|same.?as|anaphor(a|ic)?", re.IGNORECASE
)


class Relation(NamedTuple):
    type: str
    # The ids of the spans that it joins.
    ids: Sequence[str]
    line: int


def coreferential(
    relations: Sequence[Relation], chosen: str | None, format: str, place: Place, log: Log
) -> list[Relation]:
    """Return the relations of the chosen types, or else those whose name suggests coreference."""
    types = Counter(relation.type for relation in relations)
    wanted = chosen.split("+") if chosen else list(filter(COREFERENCE.fullmatch, types))
    others = [relation for relation in relations if relation.type not in wanted]
    if others and not chosen:
        listed = ", ".join(quoted(name) for name in types if name not in wanted)
        remedy = f"Name the types of coreference in the format, as in {format}:field=Coref+Alias."
        if not wanted:
            cause = f"no relation is plainly coreference: there are {listed}. {remedy}"
            raise InputError(cause, place.at(others[0].line))
        cause = f"relations of the type {listed} are not taken for coreference. {remedy}"
        log.warn(place.at(others[0].line), cause, kind="other relations")
    return [relation for relation in relations if relation.type in wanted]


def connected(spans: Iterable[T], groups: Iterable[Iterable[T]]) -> dict[T, list[T]]:
    """Return each span's entity, as the list of its spans. Each group lies within one entity."""
    entity_of = {span: [span] for span in spans}
    for group in groups:
        for first, second in pairwise(group):
            smaller, larger = sorted((entity_of[first], entity_of[second]), key=len)
            if smaller is not larger:
                larger += smaller
                entity_of.update(dict.fromkeys(smaller, larger))
    return entity_of
