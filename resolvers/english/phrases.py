"""A mention with what its words and its tree say about it."""

from collections.abc import Iterable, Sequence
from enum import Enum

from scorer import Document, Mention, Word

from . import features, word_lists
from .agreement import Agreement
from .features import PRONOUNS
from .syntax import dependents_within, is_plural, relation

_MODIFIERS = frozenset({"amod", "compound", "nummod", "nmod", "flat"})
_CONTENT_TAGS = frozenset({"NOUN", "PROPN", "ADJ", "NUM", "VERB", "X", "SYM"})


class Determiner(Enum):
    DEFINITE = "definite"
    DEMONSTRATIVE = "demonstrative"
    POSSESSIVE = "possessed"
    INDEFINITE = "indefinite"
    QUANTIFIED = "quantified"
    BARE = "bare"


class Phrase:
    __slots__ = (
        *("category", "content", "determiner", "end", "features", "head", "is_group", "is_name"),
        *("is_nominal", "mention", "modifiers", "name", "pronoun", "role", "sentence", "start"),
        "family",
        "text",
    )

    def __init__(self, document: Document, mention: Mention, agreement: Agreement) -> None:
        self.mention = mention
        self.start, self.end = mention.start, mention.end
        head = self.head = document.head_of(mention)
        self.sentence = head.sentence
        self.role = relation(head)
        inside = dependents_within(document, mention)
        self.is_group = "conj" in [child.deprel for child in inside]
        self.is_name = _is_name(document, head, inside) and not self.is_group
        self.is_nominal = head.upos in ("NOUN", "PROPN", "NUM", "SYM") or self.is_group
        self.pronoun = None if self.is_nominal else PRONOUNS.get(head.form.lower())
        self.family = self.pronoun.family if self.pronoun else ""
        self.determiner = _determiner(inside)
        words = document.words[self.start : self.end]
        self.text = _text(words, head)
        self.content = frozenset([one.lemma.lower() for one in words if one.upos in _CONTENT_TAGS])
        self.modifiers = [c for c in inside if relation(c) in _MODIFIERS and c.upos != "PRON"]
        # The words of a name, less any title: UD makes the first of them the head.
        self.name: Sequence[Word] = _name(head, inside) if self.is_name else ()
        self.category, self.features = "", features.THIRD
        if self.pronoun:
            self.features = self.pronoun.features
        elif self.is_group:
            self.features = agreement.of_group(inside)
        else:
            self.category, self.features = agreement.of(head, inside, self.name)

    def contains(self, other: "Phrase") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Phrase") -> bool:
        return self.start < other.end and other.start < self.end

    def sentences_from(self, other: "Phrase") -> str:
        back = self.sentence - other.sentence
        return f"{back} sentence{'s' * (back > 1)} back" if back else "in the same sentence"

    @property
    def name_text(self) -> str:
        return " ".join(word.form for word in self.name)

    @property
    def is_qualified_name(self) -> bool:
        """With a further name before its head, as in *North Wales*."""
        return bool(self.name) and self.name[0].position < self.head.position

    @property
    def is_possessive(self) -> bool:
        return self.head.deprel == "nmod:poss"

    @property
    def is_indefinite(self) -> bool:
        """With *a*, a quantifier, or no determiner on a plural."""
        if self.determiner is Determiner.BARE:
            return not self.is_name and not self.pronoun and is_plural(self.head)
        return self.determiner in (Determiner.INDEFINITE, Determiner.QUANTIFIED)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return features.names(self.features & ~features.THIRD)


def analyse(document: Document, mentions: Iterable[Mention]) -> list[Phrase]:
    agreement = Agreement(document)
    return [Phrase(document, mention, agreement) for mention in mentions]


def _text(words: Sequence[Word], head: Word) -> str:
    """Less punctuation, and the mention's own possessive *'s*."""
    at = head.position
    kept = [
        word.form
        for word in words
        if word is head or (word.upos != "PUNCT" and (word.upos != "PART" or word.parent != at))
    ]
    return " ".join(kept).lower()


def _is_name(document: Document, head: Word, inside: Sequence[Word]) -> bool:
    """Taggers miss names, so a capital counts too where no sentence's start explains it."""
    if head.upos != "NOUN" or not head.form[:1].isupper():
        return head.upos == "PROPN"
    is_inner = head.position > document.sentences[head.sentence].start + 1
    return (is_inner and not is_plural(head)) or any(child.deprel == "flat" for child in inside)


def _name(head: Word, inside: Sequence[Word]) -> list[Word]:
    before = [c for c in inside if c.upos == "PROPN" and c.deprel == "compound"]
    words = sorted([*before, head, *(child for child in inside if relation(child) == "flat")])
    while words[1:] and word_lists.is_title(words[0].form) and words[0].position <= head.position:
        del words[0]
    return words


def _determiner(inside: Sequence[Word]) -> Determiner:
    found = Determiner.BARE
    for child in inside:
        form, link = child.form.lower(), relation(child)
        if child.deprel == "nmod:poss":
            return Determiner.POSSESSIVE
        if link == "det" and form == "the":
            return Determiner.DEFINITE
        if link == "det" and form in word_lists.DEMONSTRATIVES:
            return Determiner.DEMONSTRATIVE
        if link == "det" and form in ("a", "an"):
            found = Determiner.INDEFINITE
        elif link == "det" or (link == "amod" and form in word_lists.QUANTIFIERS):
            found = Determiner.QUANTIFIED
    return found
