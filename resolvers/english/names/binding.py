"""Binding mentions to the rows of the user's cast table."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from scorer import Document, Mention

from ...contract import CastMember
from .clustering import Bearer, Naming
from .display import name_in


def name_key(name: str) -> str:
    """Return what two spellings of a name share, whatever their case, spaces and punctuation."""
    words = name.casefold().split()
    kept = words[1:] if len(words) > 1 and words[0] == "the" else words
    return "".join(filter(str.isalnum, "".join(kept)))


def bind_cast(
    document: Document,
    mentions: Sequence[Mention],
    namings: Mapping[Mention, Naming],
    cast: Sequence[CastMember],
) -> dict[Mention, Naming]:
    """Return `namings`, changed so that each row of the cast is one bearer.

    A name that no row lists, or several, follows most of the other names of its bearer.
    """
    rows = _rows_by_mention(document, mentions, namings, cast)
    votes: defaultdict[Bearer, Counter[int]] = defaultdict(Counter)
    for mention, naming in namings.items():
        if len(rows.get(mention, ())) == 1:
            votes[naming.bearer][rows[mention][0]] += 1
    bearers = [Bearer([], member.names[0], is_listed=True) for member in cast]
    bound = {}
    for mention in mentions:
        old, choices = namings.get(mention), rows.get(mention, [])
        if old and len(choices) != 1:
            voted = (row for row, _ in votes[old.bearer].most_common())
            choices = [row for row in voted if not choices or row in choices][:1]
        if len(choices) == 1:
            bound[mention] = _naming(bearers[choices[0]], old, document.text_of(mention))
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


def _rows_by_mention(
    document: Document,
    mentions: Sequence[Mention],
    namings: Mapping[Mention, Naming],
    cast: Sequence[CastMember],
) -> dict[Mention, list[int]]:
    """The rows that may be each mention's: those with its name, or the one with its offset."""
    by_name: defaultdict[str, list[int]] = defaultdict(list)
    for row, member in enumerate(cast):
        for key in dict.fromkeys(map(name_key, member.names)):
            by_name[key].append(row)
    by_offset = {offset: row for row, member in enumerate(cast) for offset in member.characters}
    found = {}
    for mention in mentions:
        shown, naming = name_in(document, mention), namings.get(mention)
        texts = [name.text for name in (shown, naming) if name]
        rows = next(filter(None, (by_name.get(name_key(text)) for text in texts)), [])
        placed = by_offset.get(document.offsets[mention.start][0])
        # Mentions within one another can start at one offset, as in *her* and *her mother*.
        if placed is not None and placed in rows:
            rows = [placed]
        if rows:
            found[mention] = rows
    return found
