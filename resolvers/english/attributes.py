"""Guess the number, gender, animacy and semantic class of mentions other than personal pronouns."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from scorer import Document, Word

from . import lexicon, word_lists
from .features import ANIMACY, ANIMATE, INANIMATE, NEUTER, PLURAL, SINGULAR, THIRD, UNKNOWN
from .syntax import is_plural

# A semantic class from the lexicon ("" if it is unknown), and agreement features.
Attributes = tuple[str, int]


@lru_cache(maxsize=256)
def name_parts(speaker: str) -> tuple[str, ...]:
    """Split a `# speaker` label, such as AdaKing or Ada_King, into words."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", speaker)))


def speaker_labels(document: Document) -> set[str]:
    """Return the values of the document's `# speaker` and `# addressee` comments."""
    return {label for s in document.sentences for label in (s.speaker, s.addressee) if label}


class AttributeGuesser:
    """Guesses attributes from a mention's words, the lexicon and the document's speaker labels.

    A one-word name that is in `surnames` gets no gender, even if it is also a first name.
    In the methods, `dependents` are those of the head's dependents that lie inside the mention.
    """

    def __init__(self, document: Document, surnames: Container[str] = ()) -> None:
        self._document, self._surnames = document, surnames
        self._speakers = {part for label in speaker_labels(document) for part in name_parts(label)}

    def of_mention(
        self, head: Word, dependents: Sequence[Word], name: Sequence[Word]
    ) -> Attributes:
        """Guess the attributes of a mention. `name` holds the words of its name, if it is one."""
        number = PLURAL if is_plural(head) else SINGULAR
        form = head.form.lower()
        category, features = "", UNKNOWN
        if form in word_lists.PEOPLE:
            category, features, number = "person", ANIMATE, PLURAL
        elif name:
            category, features = self._of_name(head, dependents, name)
        elif head.upos == "NOUN":
            if entry := lexicon.noun(head.lemma.lower()) or lexicon.noun(head.lemma):
                category, features = entry.category, entry.animacy | entry.gender
        elif form in word_lists.PERSONAL_INDEFINITES:
            category, features, number = "person", ANIMATE, SINGULAR | PLURAL
        elif form in ("this", "that") or form in word_lists.IMPERSONAL_INDEFINITES:
            features = INANIMATE
        elif head.upos == "NUM" and not form.isalpha():
            # A number in digits is most often a year or a date.
            category, features, number = "time", INANIMATE, SINGULAR
        elif form in word_lists.PLURAL_DETERMINERS or (head.upos == "NUM" and form != "one"):
            number = PLURAL
        if animacy := self._animacy_from_relative_pronoun(dependents):
            features = features & ~ANIMACY | animacy
        if features == INANIMATE:
            features |= NEUTER
        return category, THIRD | number | features

    def of_coordination(self, dependents: Sequence[Word]) -> int:
        """Return a coordination's features. It is plural, and with *or* it may also be singular."""
        conjuncts = (child for child in dependents if child.deprel == "conj")
        words = (word for child in conjuncts for word in self._document.children[child.position])
        has_or = any(word.lemma == "or" for word in words)
        return THIRD | PLURAL | (SINGULAR if has_or else UNKNOWN)

    def _animacy_from_relative_pronoun(self, dependents: Sequence[Word]) -> int:
        for clause in dependents:
            if clause.deprel == "acl:relcl":
                for word in self._document.children[clause.position]:
                    if word.lemma in ("who", "whom", "which"):
                        return INANIMATE if word.lemma == "which" else ANIMATE
        return UNKNOWN

    def _of_name(self, head: Word, dependents: Sequence[Word], name: Sequence[Word]) -> Attributes:
        first = name[0]
        before = [word for word in (*dependents, head) if word.position < first.position]
        titles = [word.form for word in before if word_lists.is_title(word.form)]
        first_name_gender = lexicon.first_name(first.form)
        is_first_name = first_name_gender is not None
        is_lone_surname = len(name) == 1 and first.form in self._surnames
        gender = UNKNOWN if first_name_gender is None or is_lone_surname else first_name_gender
        # UD heads a person's name by its first word, and a compound name by its last.
        is_flat = first.position >= head.position
        if is_flat and titles:
            return "person", ANIMATE | (word_lists.title_gender(titles[0]) or gender)
        if is_flat and first.form in self._speakers:
            return "person", ANIMATE | gender
        entry = lexicon.noun(" ".join(word.form for word in name))
        may_be_person = is_first_name and len(name) == 1 and not self._is_locative(head)
        if entry and entry.category in ("location", "time") and not may_be_person:
            return entry.category, INANIMATE
        has_article = any(child.deprel == "det" for child in dependents)
        if is_first_name and is_flat and not has_article:
            return "person", ANIMATE | gender
        if has_article or not is_flat or any(child.deprel == "amod" for child in dependents):
            entry = entry or lexicon.noun(head.lemma.lower())
        if entry:
            return entry.category, entry.animacy | entry.gender
        return "", INANIMATE if has_article and not is_plural(head) else UNKNOWN

    def _is_locative(self, head: Word) -> bool:
        """Tell the place of *in Florence* from the person of *with Florence*."""
        return any(child.lemma in ("in", "at") for child in self._document.children[head.position])
