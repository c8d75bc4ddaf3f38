"""A mention together with the properties that the English rules read from its words and tree."""

from collections.abc import Iterable, Sequence
from enum import Enum

from scorer import Document, Mention, Word

from . import features, word_lists
from .attributes import AttributeGuesser
from .syntax import dependents_within, is_plural, relation

_MODIFIERS = word_lists.words("amod compound nummod nmod flat")
_CONTENT_TAGS = word_lists.words("NOUN PROPN ADJ NUM VERB X SYM")


class Determiner(Enum):
    DEFINITE = "definite"
    DEMONSTRATIVE = "demonstrative"
    POSSESSIVE = "possessed"
    INDEFINITE = "indefinite"
    QUANTIFIED = "quantified"
    BARE = "bare"


class Phrase:
    """An analysed mention.

    Attributes:
        mention: The mention itself, whose bounds are also in `start` and `end`.
        head: Its head word.
        sentence: The index of the head's sentence.
        role: The head's dependency relation, without its subtype.
        is_group: Whether it is a coordination, such as *Ann and Bo*.
        is_name: Whether it is a proper name.
        is_nominal: Whether it is a name, a coordination, or headed by a noun, number or symbol.
        pronoun: Its entry in the table of personal pronouns, if it is one.
        family: That pronoun's nominative form, or "".
        determiner: The kind of its determiner.
        text: Its words in lower case, without punctuation or its own possessive *'s*.
        content: The lower-case lemmas of its content words.
        modifiers: The adjectives, numbers and nouns that modify its head.
        name: The words of its name without any title. Empty unless it is a name.
        category: Its semantic class, such as "person", or "" if that is unknown.
        features: Its agreement features, as in the module `features`.
    """

    def __init__(self, document: Document, mention: Mention, guesser: AttributeGuesser) -> None:
        self.mention = mention
        self.start, self.end = mention.start, mention.end
        head = self.head = document.head_of(mention)
        self.sentence = head.sentence
        self.role = relation(head)
        dependents = dependents_within(document, mention)
        self.is_group = "conj" in [child.deprel for child in dependents]
        self.is_name = _is_name(document, head, dependents) and not self.is_group
        self.is_nominal = head.upos in ("NOUN", "PROPN", "NUM", "SYM") or self.is_group
        self.pronoun = None if self.is_nominal else features.PRONOUNS.get(head.form.lower())
        self.family = self.pronoun.family if self.pronoun else ""
        self.determiner = _determiner(dependents)
        words = document.words[self.start : self.end]
        self.text = _normalised_text(words, head)
        self.content = frozenset([w.lemma.lower() for w in words if w.upos in _CONTENT_TAGS])
        self.modifiers = [w for w in dependents if relation(w) in _MODIFIERS and w.upos != "PRON"]
        self.name: Sequence[Word] = _name_words(head, dependents) if self.is_name else ()
        if self.pronoun:
            self.category, self.features = "", self.pronoun.features
        elif self.is_group:
            self.category, self.features = "", guesser.of_coordination(dependents)
        else:
            self.category, self.features = guesser.of_mention(head, dependents, self.name)

    def contains(self, other: "Phrase") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Phrase") -> bool:
        return self.start < other.end and other.start < self.end

    def describe_distance(self, earlier: "Phrase") -> str:
        """Say how far back an earlier phrase is, for the reason of a link."""
        distance = self.sentence - earlier.sentence
        unit = "sentences" if distance > 1 else "sentence"
        return f"{distance} {unit} back" if distance else "in the same sentence"

    @property
    def name_text(self) -> str:
        return " ".join(word.form for word in self.name)

    @property
    def is_qualified_name(self) -> bool:
        """Whether a word of the name comes before its head, as in *North Wales*."""
        return bool(self.name) and self.name[0].position < self.head.position

    @property
    def is_possessive(self) -> bool:
        return self.head.deprel == "nmod:poss"

    @property
    def is_indefinite(self) -> bool:
        """Whether it has *a* or a quantifier, or is a bare plural."""
        if self.determiner is Determiner.BARE:
            return not self.is_name and not self.pronoun and is_plural(self.head)
        return self.determiner in (Determiner.INDEFINITE, Determiner.QUANTIFIED)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """Its features in words. The third person is the default, and is left out."""
        return features.names(self.features & ~features.THIRD)


def phrases_of(document: Document, mentions: Iterable[Mention]) -> list[Phrase]:
    guesser = AttributeGuesser(document)
    return [Phrase(document, mention, guesser) for mention in mentions]


def _normalised_text(words: Sequence[Word], head: Word) -> str:
    kept = [
        word.form
        for word in words
        if word is head
        or not (word.upos == "PUNCT" or (word.upos == "PART" and word.parent == head.position))
    ]
    return " ".join(kept).lower()


def _is_name(document: Document, head: Word, dependents: Sequence[Word]) -> bool:
    if head.upos != "NOUN" or not head.form[:1].isupper():
        return head.upos == "PROPN"
    # Taggers miss names, so a capitalised noun counts too, unless it opens its sentence.
    is_inside_sentence = head.position > document.sentences[head.sentence].start + 1
    has_flat = any(child.deprel == "flat" for child in dependents)
    return (is_inside_sentence and not is_plural(head)) or has_flat


def _name_words(head: Word, dependents: Sequence[Word]) -> list[Word]:
    before = [child for child in dependents if child.upos == "PROPN" and child.deprel == "compound"]
    name = sorted([*before, head, *(child for child in dependents if relation(child) == "flat")])
    while len(name) > 1 and word_lists.is_title(name[0].form) and name[0].position <= head.position:
        del name[0]
    return name


def _determiner(dependents: Sequence[Word]) -> Determiner:
    determiner = Determiner.BARE
    for child in dependents:
        form, role = child.form.lower(), relation(child)
        if child.deprel == "nmod:poss":
            return Determiner.POSSESSIVE
        if role == "det" and form == "the":
            return Determiner.DEFINITE
        if role == "det" and form in word_lists.DEMONSTRATIVES:
            return Determiner.DEMONSTRATIVE
        if role == "det" and form in ("a", "an"):
            determiner = Determiner.INDEFINITE
        elif role == "det" or (role == "amod" and form in word_lists.QUANTIFIERS):
            determiner = Determiner.QUANTIFIED
    return determiner
