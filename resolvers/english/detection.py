"""Find the mentions of a document from its Universal Dependencies trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorer.document import Document, Mention, reading_order
from scorer.words import Word

from . import word_lists
from .spans import Spans
from .syntax import dependent, parent, relation
from .word_lists import words

NOMINAL_TAGS = words("NOUN PROPN PRON NUM DET SYM")
# A word with one of these relations never heads a mention.
_EXCLUDED_RELATIONS = words("flat fixed goeswith expl discourse punct")
# A number, determiner or symbol heads a mention only with one of these.
_NOMINAL_RELATIONS = words(
    "nsubj obj iobj obl nmod appos conj root dislocated vocative ccomp xcomp advcl parataxis"
)
# A noun with one of these is used as a function word or an adjective.
_NON_NOMINAL_RELATIONS = words("advmod case mark cc amod")


@dataclass(frozen=True)
class MentionOptions:
    """The options of mention detection. Every resolver takes them.

    Attributes:
        compounds: A common noun that modifies another, as in *ferry service*, is a mention.
        appositions: A mention's span includes its appositions.
        lone_groups: A coordination is output even if nothing refers to it.
    """

    compounds: bool = False
    appositions: bool = False
    lone_groups: bool = False


class Detection(NamedTuple):
    """The mentions in reading order, and those of them that are output only if they corefer."""

    mentions: Sequence[Mention]
    optional: frozenset[Mention]


def detect(document: Document, options: MentionOptions) -> Detection:
    """Find a mention for each nominal head, and one more for each coordination."""
    spans = Spans(document, options.appositions)
    mentions, groups = [], []
    for word in document.words:
        if is_head(document, word, options.compounds):
            mention = spans.phrase(word)
            mentions.append(mention)
            if (group := spans.group(word)) and group != mention:
                groups.append(group)
    optional = frozenset(() if options.lone_groups else groups)
    return Detection(tuple(sorted(mentions + groups, key=reading_order)), optional)


def is_relative_pronoun(word: Word) -> bool:
    is_relative = word.feats.get("PronType") == "Rel" or word.xpos in ("WDT", "WP", "WP$")
    return word.upos == "PRON" and is_relative


def is_head(document: Document, word: Word, compounds: bool = False) -> bool:
    """Return whether the word heads a mention."""
    upos = word.upos
    if upos not in NOMINAL_TAGS:
        return upos == "ADV" and word.lemma == "home"
    role = relation(word)
    if role in _EXCLUDED_RELATIONS or word.deprel == "nmod:desc":
        return False
    if upos == "PRON":
        return not is_relative_pronoun(word) and word.form not in ("'s", "’s") and role != "dep"
    if upos in ("PROPN", "NOUN") and role == "compound":
        return (upos == "PROPN" or compounds) and not _is_title_of_name(document, word)
    if upos in ("PROPN", "NOUN"):
        return upos == "PROPN" or not _is_non_referring(document, word)
    if upos == "DET" and (word.lemma in ("the", "a") or _is_non_referring(document, word)):
        return False
    return role in _NOMINAL_RELATIONS or (upos == "NUM" and is_citation(document, word))


def is_citation(document: Document, word: Word) -> bool:
    """Return whether the word is the number of a citation, such as the 17 of *[17]*."""
    return word.form.isdigit() and word.position > 0 and document.forms[word.position - 1] == "["


def _is_title_of_name(document: Document, word: Word) -> bool:
    name = parent(document, word)
    return name is not None and name.upos == "PROPN" and word_lists.is_title(word.form)


def _is_non_referring(document: Document, word: Word) -> bool:
    """Recognise words such as those of *for instance*, *a lot of* and *etc.*"""
    form = word.form.lower()
    if word.position and (document.forms[word.position - 1].lower(), form) in word_lists.IDIOMS:
        return True
    if form in word_lists.QUANTITY_NOUNS:
        return not dependent(document, word, "amod") or bool(dependent(document, word, "fixed"))
    return (
        form in word_lists.NON_REFERRING_ABBREVIATIONS or relation(word) in _NON_NOMINAL_RELATIONS
    )
