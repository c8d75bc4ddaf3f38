"""The cast of a text: each entity's names, type, pronouns and first appearance."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from resolvers.english import lexicon
from resolvers.english.attributes import AttributeGuesser
from resolvers.english.names.display import Name, names_of, pronoun_of
from resolvers.english.phrases import Phrase
from scorer import Document, Mention

from ..analysis.places import short_text

_PERSON = "person"
# The entity type for each WordNet category. All other categories are abstract.
_TYPES = {"location": "place"} | dict.fromkeys(("act", "event", "process"), "event")
_TYPES |= dict.fromkeys(("artifact", "object", "food", "substance", "body", "plant"), "thing")
_TYPES |= {kind: kind for kind in (_PERSON, "organisation", "group", "animal", "time")}
_HUMAN = ("I", "you", "he", "she")
# Votes on an entity's type. *He* may be a dog and *the Petrel* a ship, so nouns weigh most.
_NAME_VOTES, _NOUN_VOTES = 2, 3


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


def cast_of(document: Document, entities: Sequence[Sequence[Mention]]) -> list[CastEntry]:
    """Return an entry for each of `entities`, which are in `document`, in the same order."""
    guesser = AttributeGuesser(document)
    line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", document.text))]
    cast = []
    for entity in entities:
        names = names_of(document, entity)
        used = Counter(_spelling(document, m) for m in entity if pronoun_of(document, m))
        pronouns = [form for form, _ in used.most_common()]
        texts = [name.text for name in names]
        best, *others = texts or pronouns[:1] or [short_text(document, entity[0])]
        kind = _type(document, entity, names, guesser)
        start = document.offsets[min(entity[0].start, len(document.forms) - 1)][0]
        place = bisect_right(line_starts, start), start
        cast.append(CastEntry(best, others, kind, pronouns, len(entity), *place))
    return cast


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
            votes[_PERSON] = votes[_PERSON] or int(pronoun.family in _HUMAN)
        elif document.has_tree and isinstance(mention.head, int):
            phrase = Phrase(document, mention, guesser)
            weight = bool(phrase.category) * (_NAME_VOTES if phrase.is_name else _NOUN_VOTES)
            votes[_TYPES.get(phrase.category, "abstract")] += weight
    for name in () if document.has_tree else names:
        first, last = document.forms[name.words[0]], document.forms[name.words[-1]]
        if name.is_proper and lexicon.first_name(first) is not None:
            votes[_PERSON] += _NAME_VOTES
        elif noun := lexicon.noun(last):
            votes[_TYPES.get(noun.category, "abstract")] += _NAME_VOTES
    return next((kind for kind, count in votes.most_common(1) if count), "")
