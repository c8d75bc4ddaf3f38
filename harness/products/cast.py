"""The cast of a text: each entity's names, type, pronouns, counts and appearances."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from resolvers.english import lexicon
from resolvers.english.attributes import AttributeGuesser
from resolvers.english.names.display import Name, names_of, pronoun_of
from resolvers.english.phrases import Phrase
from scorer import Document, Mention

from ..analysis.places import short_text
from ..plugins.output import Output, Speech

PERSON = "person"
# The entity type for each WordNet category. All other categories are abstract.
_TYPES = {"location": "place"} | dict.fromkeys(("act", "event", "process"), "event")
_TYPES |= dict.fromkeys(("artifact", "object", "food", "substance", "body", "plant"), "thing")
_TYPES |= {kind: kind for kind in (PERSON, "organisation", "group", "animal", "time")}
_HUMAN = ("I", "you", "he", "she")
# Votes on an entity's type. *He* may be a dog and *the Petrel* a ship, so nouns weigh most.
_NAME_VOTES, _NOUN_VOTES = 2, 3
_PARTS_OF_SPREAD = 10


class CastEntry(NamedTuple):
    name: str
    other_names: Sequence[str]
    # Empty if it is unknown.
    type: str
    pronouns: Sequence[str]
    mentions: int
    # Where the first mention starts. Lines count from 1, and characters from 0.
    line: int
    character: int
    # How many it speaks.
    quotations: int
    last_line: int
    # The number of its mentions in each tenth of the words.
    spread: Sequence[int]
    # If the user merged several entities into this one, a character offset in each.
    merged: Sequence[int]
    # Whether it has a proper name, or one that the user gave it.
    is_named: bool


class Lines:
    """Finds the line, counted from 1, of a character of a text."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]

    def at(self, character: int) -> int:
        return bisect_right(self._starts, character)


def cast_of(
    document: Document,
    entities: Sequence[Sequence[Mention]],
    quotations: Iterable[Speech] = (),
    listed: Mapping[Mention, str] | None = None,
    types: Sequence[str | None] = (),
    stored_names: Mapping[Mention, Sequence[str]] | None = None,
) -> list[CastEntry]:
    """Return an entry for each of `entities`, which are in `document`, in the same order.

    The other arguments are those of the `Output` that the entities are from. An entity that has no
    type gets a guess. Stored names are preferred, since a file may lack the trees that chose them.
    """
    guesser, lines, listed = AttributeGuesser(document), Lines(document.text), listed or {}
    spoken = Counter(quotation.speaker for quotation in quotations)
    cast = []
    for number, entity in enumerate(entities):
        names = names_of(document, entity)
        used = Counter(_spelling(document, m) for m in entity if pronoun_of(document, m))
        pronouns = [form for form, _ in used.most_common()]
        anchors = [mention for mention in entity if mention in listed]
        texts = [*(listed[mention] for mention in anchors[:1]), *(name.text for name in names)]
        texts = [*(stored_names or {}).get(entity[0], texts)]
        best, *others = dict.fromkeys(texts or pronouns[:1] or [short_text(document, entity[0])])
        start, last_start = _offset(document, entity[0]), _offset(document, entity[-1])
        entry = CastEntry(
            name=best,
            other_names=others,
            type=_given_type(types, number) or _type(document, entity, names, guesser),
            pronouns=pronouns,
            mentions=len(entity),
            line=lines.at(start),
            character=start,
            quotations=spoken[number],
            last_line=lines.at(last_start),
            spread=_spread(document, entity),
            merged=[_offset(document, mention) for mention in anchors] if len(anchors) > 1 else [],
            is_named=bool(anchors) or any(name.is_proper for name in names),
        )
        cast.append(entry)
    return cast


def cast_of_output(document: Document, output: Output) -> list[CastEntry]:
    given = output.quotations, output.listed, output.types, output.stored_names
    return cast_of(document, output.entities, *given)


def _given_type(types: Sequence[str | None], number: int) -> str | None:
    """People are picked out by their type, which schemes spell in several ways."""
    kind = types[number] if types else None
    return PERSON if kind and kind.lower() in ("per", PERSON) else kind


def _first_word(document: Document, mention: Mention) -> int:
    # A zero may stand after the last word.
    return min(mention.start, len(document.forms) - 1)


def _offset(document: Document, mention: Mention) -> int:
    return document.offsets[_first_word(document, mention)][0]


def _spread(document: Document, entity: Sequence[Mention]) -> list[int]:
    counts = [0] * _PARTS_OF_SPREAD
    for mention in entity:
        counts[_first_word(document, mention) * _PARTS_OF_SPREAD // len(document.forms)] += 1
    return counts


def _spelling(document: Document, pronoun: Mention) -> str:
    form = document.forms[pronoun.start].lower()
    return "I" if form == "i" else form


def _type(
    document: Document, entity: Sequence[Mention], names: Sequence[Name], guesser: AttributeGuesser
) -> str:
    """Return the type with the most votes. All human pronouns together give one vote."""
    votes: Counter[str] = Counter()
    for mention in entity:
        if pronoun := pronoun_of(document, mention):
            votes[PERSON] = votes[PERSON] or int(pronoun.family in _HUMAN)
        elif document.has_tree and isinstance(mention.head, int):
            phrase = Phrase(document, mention, guesser)
            weight = bool(phrase.category) * (_NAME_VOTES if phrase.is_name else _NOUN_VOTES)
            votes[_TYPES.get(phrase.category, "abstract")] += weight
    for name in () if document.has_tree else names:
        first, last = document.forms[name.words[0]], document.forms[name.words[-1]]
        if name.is_proper and lexicon.first_name(first) is not None:
            votes[PERSON] += _NAME_VOTES
        elif noun := lexicon.noun(last):
            votes[_TYPES.get(noun.category, "abstract")] += _NAME_VOTES
    return next((kind for kind, count in votes.most_common(1) if count), "")
