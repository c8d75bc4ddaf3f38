"""Binding mentions to the rows of the user's cast table."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from scorer import Document, Mention

from ...contract import CastMember
from .clustering import Bearer, Naming


def bind_cast(
    document: Document,
    mentions: Sequence[Mention],
    namings: Mapping[Mention, Naming],
    cast: Sequence[CastMember],
) -> dict[Mention, Naming]:
    """Return `namings`, changed so that each member of the cast is one bearer.

    A name that is no member's follows most of the other names of its bearer.
    """
    listed: dict[Mention, Bearer] = {}
    for name, members in cast:
        listed |= dict.fromkeys(members, Bearer([], name, is_listed=True))
    votes: defaultdict[Bearer, Counter[Bearer]] = defaultdict(Counter)
    for mention, naming in namings.items():
        if mention in listed:
            votes[naming.bearer][listed[mention]] += 1
    bound = {}
    for mention in mentions:
        old, bearer = namings.get(mention), listed.get(mention)
        if old and not bearer and votes[old.bearer]:
            ((bearer, _),) = votes[old.bearer].most_common(1)
        if bearer:
            bound[mention] = _naming(bearer, old, document.text_of(mention))
        elif old:
            bound[mention] = old
    return bound


def _naming(bearer: Bearer, old: Naming | None, text: str) -> Naming:
    bearer.count += 1
    if not old:
        return Naming(bearer, None, text)
    bearer.is_person |= old.bearer.is_person
    if old.name and old.name not in bearer.names:
        bearer.names.append(old.name)
    return Naming(bearer, old.name, old.text)
