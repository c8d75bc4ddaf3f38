"""A text's entities as its reader wants them: by name, with what is known of each."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from resolvers.english import lexicon
from resolvers.english.attributes import AttributeGuesser
from resolvers.english.phrases import Phrase
from scorer import Document, Mention

from ..analysis.places import shortened
from .names import Name, names_of, pronoun_of

_PERSON = "person"
# By WordNet's class. Any other is abstract.
_TYPES = {"location": "place"} | dict.fromkeys(("act", "event", "process"), "event")
_TYPES |= dict.fromkeys(("artifact", "object", "food", "substance", "body", "plant"), "thing")
_TYPES |= {kind: kind for kind in (_PERSON, "organisation", "group", "animal", "time")}
_HUMAN = ("I", "you", "he", "she")


class CastEntry(NamedTuple):
    name: str
    other_names: Sequence[str]
    # Empty where nothing shows it.
    type: str
    pronouns: Sequence[str]
    mentions: int
    # Of the first mention: its line of the text from 1, and its character from 0.
    line: int
    character: int


def cast_of(document: Document, entities: Sequence[Sequence[Mention]]) -> list[CastEntry]:
    guesser = AttributeGuesser(document)
    line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", document.text))]
    found = []
    for entity in entities:
        names = names_of(document, entity)
        used = Counter(_spelling(document, m) for m in entity if pronoun_of(document, m))
        pronouns = [form for form, _ in used.most_common()]
        best, *others = (
            [one.text for one in names] or pronouns[:1] or [shortened(document, entity[0])]
        )
        kind = _type(document, entity, names, guesser)
        start = document.offsets[min(entity[0].start, len(document.forms) - 1)][0]
        place = bisect_right(line_starts, start), start
        found.append(CastEntry(best, others, kind, pronouns, len(entity), *place))
    return found


def _spelling(document: Document, pronoun: Mention) -> str:
    form = document.forms[pronoun.start].lower()
    return "I" if form == "i" else form


def _type(
    document: Document, entity: Sequence[Mention], names: Sequence[Name], guesser: AttributeGuesser
) -> str:
    """Each mention has a vote. *He* may be a dog and *the Petrel* a ship, so nouns weigh most."""
    votes: Counter[str] = Counter()
    for mention in entity:
        if pronoun := pronoun_of(document, mention):
            votes[_PERSON] = votes[_PERSON] or int(pronoun.family in _HUMAN)
        elif document.has_tree and isinstance(mention.head, int):
            phrase = Phrase(document, mention, guesser)
            weight = bool(phrase.category) * (2 if phrase.is_name else 3)
            votes[_TYPES.get(phrase.category, "abstract")] += weight
    for name in () if document.has_tree else names:
        first, last = document.forms[name.words[0]], document.forms[name.words[-1]]
        if name.is_proper and lexicon.first_name(first) is not None:
            votes[_PERSON] += 2
        elif noun := lexicon.noun(last):
            votes[_TYPES.get(noun.category, "abstract")] += 2
    return next((kind for kind, count in votes.most_common(1) if count), "")
