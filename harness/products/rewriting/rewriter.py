"""Chooses the name for each pronoun, and changes nothing else in the text."""

import html
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from resolvers.english.names.display import names_of, pronoun_of
from resolvers.english.syntax import dependent, parent, relation
from resolvers.english.word_lists import DEMONSTRATIVES, words
from scorer import Document, InputError, Mention, Word
from scorer.document import Entity

from ...pipeline.inputs import PreparedDocument
from ...plugins.output import Output, Speech
from ..sureness import sureness_of
from .phrases import Phrase, needs_definite_article, phrases_of
from .pronouns import follows_a_word, form_at, full_verb, has_contraction, is_possessive, must_stay

# Chosen on GUM dev. See docs/rewriting.md.
DEFAULT_THRESHOLD = 0.7
# Within a phrase, these can give way to a name. *Our* cannot, since it includes others.
_OWNERS = words("my your his her its their")
# Without tags, any other capital is taken for that of a name.
_DETERMINERS = _OWNERS | DEMONSTRATIVES | {"the", "our"}


class Replacement(NamedTuple):
    """One pronoun that is replaced. Offsets count characters from 0, with the end excluded.

    Attributes:
        original: The pronoun, with any verb that is contracted with it.
        text: What stands in its place.
        start_char: Where `original` starts in the original text.
        end_char: Where it ends.
        new_start_char: Where `text` starts in the rewritten text.
        new_end_char: Where it ends.
        entity: The index of the pronoun's entity.
    """

    original: str
    text: str
    start_char: int
    end_char: int
    new_start_char: int
    new_end_char: int
    entity: int


class Resolved(NamedTuple):
    """What the rewriter needs of a system's output. Unlike an `Output`, it can be pickled."""

    document: Document
    entities: Sequence[Entity]
    quotations: Sequence[Speech]
    listed: Mapping[Mention, str]
    sureness: Mapping[Mention, float]
    system: str
    has_markup: bool = False

    @classmethod
    def of(cls, prepared: PreparedDocument, output: Output) -> "Resolved":
        document = prepared.as_written
        sureness = sureness_of(document, output)
        parts = output.entities, output.quotations, output.listed, sureness, output.system
        return cls(document, *parts, has_markup=prepared.markup is not None)


class Wording(NamedTuple):
    """What to put in a pronoun's place."""

    text: str
    # Each pronoun that it resolves, with the mention whose words it takes. *It* may become
    # *Ann's boat* by way of *her boat*, which resolves two.
    claims: Sequence[tuple[Mention, Mention]]


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold is {threshold}. Give a probability, from 0 to 1.")


def rewritten(threshold: float | None, prepared: PreparedDocument, output: Output) -> str:
    """Return the document's text with names in place of pronouns."""
    return Rewriter(Resolved.of(prepared, output), threshold).text


class Rewriter:
    """Rewrites one document.

    Args:
        resolved: The document and its entities.
        threshold: The lowest sureness of a pronoun that is replaced. None is the default
            threshold, or no threshold for a system that gives no probabilities.
    """

    def __init__(self, resolved: Resolved, threshold: float | None) -> None:
        check_threshold(threshold)
        has_links = any(len(entity) > 1 for entity in resolved.entities)
        if threshold and has_links and not resolved.sureness:
            raise InputError(f"a threshold needs probabilities, and {resolved.system} gives none.")
        self._resolved, self._document = resolved, resolved.document
        self._threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        # By position, each pronoun with the index of its entity.
        self._pronouns = {
            mention.start: (mention, number)
            for number, entity in enumerate(resolved.entities)
            for mention in entity
            if pronoun_of(self._document, mention)
        }
        self._phrases: dict[int, list[Phrase]] = {}
        self._names: dict[int, set[str]] = {}
        text = self._document.text
        self._apostrophe = "’" if text.count("’") > text.count("'") else "'"

    @cached_property
    def wordings(self) -> dict[int, Wording]:
        """The wording for each pronoun that is replaced, by its position, in text order."""
        pronouns = (self._document.words[position] for position in sorted(self._pronouns))
        return {word.position: wording for word in pronouns if (wording := self._wording(word))}

    @cached_property
    def replacements(self) -> list[Replacement]:
        document, replacements, shift = self._document, [], 0
        for position, (text, _) in self.wordings.items():
            last = position + has_contraction(document, document.words[position])
            start, end = document.offsets[position][0], document.offsets[last][1]
            spans = start, end, start + shift, start + shift + len(text)
            entity = self._pronouns[position][1]
            replacements.append(Replacement(document.text[start:end], text, *spans, entity))
            shift += len(text) - (end - start)
        return replacements

    @property
    def text(self) -> str:
        pieces, start = [], 0
        for replacement in self.replacements:
            pieces += [self._document.text[start : replacement.start_char], replacement.text]
            start = replacement.end_char
        return "".join([*pieces, self._document.text[start:]])

    def _wording(self, word: Word) -> Wording | None:
        """Return the name with the pronoun's case, capital letter and contracted verb."""
        document, at = self._document, word.position
        if must_stay(document, word) or not (name := self._name(word, at)):
            return None
        text = name.text
        if has_contraction(document, word):
            is_adjacent = document.offsets[at][1] == document.offsets[at + 1][0]
            if not (is_adjacent and (verb := full_verb(document, word))):
                return None
            text += f" {verb}"
        elif form_at(document, at + 1) == ".":
            # *Acme Inc.* needs no second full stop.
            text = text.removesuffix(".")
        if word.form.isupper():
            text = text if self._resolved.has_markup else text.upper()
        elif word.form[0].isupper() and text.split()[0].islower():
            text = text[0].upper() + text[1:]
        return name._replace(text=text)

    def _name(self, word: Word, place: int) -> Wording | None:
        """Return the best name for a pronoun, as it would be said at the position `place`."""
        mention, number = self._pronouns[word.position]
        if self._resolved.sureness.get(mention, 1) < self._threshold:
            return None
        entity, document = self._resolved.entities[number], self._document
        is_owner = is_possessive(document, word) or word.form.lower() in ("my", "your")
        if (given := self._given(number)) and given not in self._names_in_text(number):
            if not self._agrees_with_given(word, number):
                return None
            text = html.escape(given, quote=False) if self._resolved.has_markup else given
            return Wording(self._possessive(text, word) if is_owner else text, [])
        if word.form.lower() == "it" and any(self._is_clause(other) for other in entity):
            return None
        for phrase in self._phrases_of(number):
            fits = self._fits(phrase, word) and (phrase.takes_possessive or not is_owner)
            if fits and (spelled := self._spell(phrase, place, is_nested=place != word.position)):
                text = self._possessive(spelled.text, word) if is_owner else spelled.text
                return Wording(text, [(mention, phrase.mention), *spelled.claims])
        return None

    def _phrases_of(self, number: int) -> list[Phrase]:
        if number not in self._phrases:
            entity = self._resolved.entities[number]
            self._phrases[number] = phrases_of(self._document, entity, self._given(number))
        return self._phrases[number]

    def _given(self, number: int) -> str | None:
        """Return the entity's name in the user's cast, if any."""
        names = map(self._resolved.listed.get, self._resolved.entities[number])
        return next(filter(None, names), None)

    def _names_in_text(self, number: int) -> set[str]:
        if number not in self._names:
            names = names_of(self._document, self._resolved.entities[number])
            self._names[number] = {name.text for name in names}
        return self._names[number]

    def _agrees_with_given(self, word: Word, number: int) -> bool:
        """A name from the user has no tags, so the text must show that it is plural."""
        is_plural = any(phrase.is_plural for phrase in self._phrases_of(number))
        return word.form.lower() != "they" or is_plural

    def _is_clause(self, mention: Mention) -> bool:
        return self._document.head_of(mention).upos in ("VERB", "AUX")

    def _fits(self, phrase: Phrase, word: Word) -> bool:
        document, form = self._document, word.form.lower()
        if phrase.mention.start <= word.position <= phrase.words[-1].position:
            return False
        # A description that comes later is not yet known to the reader.
        if not phrase.is_proper and phrase.words[0].sentence > word.sentence:
            return False
        predicate = parent(document, word) if relation(word) == "nsubj" else None
        noun = document.head_of(phrase.mention)
        # *The parrot is a fine parrot* says a thing of itself.
        if predicate and dependent(document, predicate, "cop") and predicate.lemma == noun.lemma:
            return False
        if form.startswith("the"):
            return phrase.is_plural
        # *The United States* is an *it*, and *James* may be mistaken for a plural.
        return not phrase.is_plural or (
            phrase.is_proper and (form[0] == "i" or not phrase.is_group)
        )

    def _spell(self, phrase: Phrase, place: int, is_nested: bool) -> Wording | None:
        """Return the phrase with names for the pronouns in it, or None if one has no name."""
        pieces = [phrase.article + " "] if phrase.article else []
        claims: list[tuple[Mention, Mention]] = []
        for word, text in self._written(phrase):
            alone = Mention((word.position,), word.position)
            pronoun = pronoun_of(self._document, alone)
            is_personal = pronoun and pronoun.family in ("I", "we", "you")
            if pronoun and not (is_personal and self._voice(word.position) == self._voice(place)):
                is_known = word.position in self._pronouns and not is_nested
                if not is_known or word.form.lower() not in _OWNERS:
                    return None
                if not (owner := self._name(word, place)):
                    return None
                text = owner.text + " " * word.space_after
                claims += owner.claims
            pieces.append(text)
        return Wording("".join(pieces).rstrip(), claims)

    def _written(self, phrase: Phrase) -> Iterator[tuple[Word, str]]:
        """Yield each word with its spelling inside a sentence, and any space after it."""
        document, previous = self._document, None
        for word in phrase.words:
            start, end = span = document.offsets[word.position]
            # The words of a multiword token may share their characters.
            text = "" if span == previous else document.text[start:end]
            if previous is None and self._has_capital_by_position(word):
                text = text[:1].lower() + text[1:]
            elif needs_definite_article(document, word):
                text = "the"
            previous = span
            is_last = word.position + 1 == len(document.forms)
            is_spaced = not is_last and end < document.offsets[word.position + 1][0]
            yield word, text + " " * (is_spaced and word.space_after)

    def _has_capital_by_position(self, word: Word) -> bool:
        if not word.form.istitle() or word.upos == "PROPN" or word.lemma[:1].isupper():
            return False
        if follows_a_word(self._document, word):
            return False
        return word.upos != "_" or word.form.lower() in _DETERMINERS

    def _possessive(self, name: str, pronoun: Word) -> str:
        if name.endswith(("'s", "’s")):
            return name
        is_plural = pronoun.form.lower().startswith("their") and name.endswith("s")
        return name + self._apostrophe + "s" * (not is_plural)

    def _voice(self, position: int) -> tuple[str | None, int | None]:
        """Return who is speaking: the turn's speaker, and the start of any quotation."""
        return self._document.speaker_of(position), self._quotation_starts[position]

    @cached_property
    def _quotation_starts(self) -> list[int | None]:
        """Double quotation marks count too, since a resolver need not find quotations."""
        starts: list[int | None] = []
        start = None
        for position, form in enumerate(self._document.forms):
            if form in ('"', "“", "”"):
                start = position if start is None else None
            starts.append(start)
        for first, end, *_ in self._resolved.quotations:
            starts[first:end] = [first] * (end - first)
        return starts
