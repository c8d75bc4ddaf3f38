"""Finding mentions in a Universal Dependencies tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scorer.document import Document, Mention, reading_order
from scorer.words import ROOT, Word

from . import word_lists
from .spans import Spans
from .syntax import dependent, dependents, relation

_NEVER_HEADS = frozenset({"flat", "fixed", "goeswith", "expl", "discourse", "punct"})
_NOMINAL_ROLES = frozenset(
    {"nsubj", "obj", "iobj", "obl", "nmod", "appos", "conj", "root", "dislocated", "vocative"}
    | {"ccomp", "xcomp", "advcl", "parataxis"}
)
NOMINAL_TAGS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"})


@dataclass(frozen=True)
class MentionOptions:
    """Options that every resolver takes, since the harness detects its mentions."""

    # A common noun that modifies another, as in *ferry service*, is a mention.
    compounds: bool = False
    # A mention's span takes in its appositions.
    appositions: bool = False
    # A coordination is output even if nothing refers to it.
    lone_groups: bool = False


class Detection(NamedTuple):
    mentions: Sequence[Mention]
    # Those that are output only if they corefer.
    optional: frozenset[Mention]


def detect(document: Document, options: MentionOptions) -> Detection:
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
    return word.upos == "PRON" and (
        word.feats.get("PronType") == "Rel" or word.xpos in ("WDT", "WP", "WP$")
    )


def is_head(document: Document, word: Word, compounds: bool = False) -> bool:
    upos = word.upos
    if upos not in NOMINAL_TAGS:
        return upos == "ADV" and word.lemma == "home"
    link = relation(word)
    if link in _NEVER_HEADS or word.deprel == "nmod:desc":
        return False
    if upos == "PRON":
        return not is_relative_pronoun(word) and word.form not in ("'s", "’s") and link != "dep"
    if upos == "PROPN":
        return link != "compound" or not _is_title(document, word)
    if upos == "NOUN":
        if link == "compound":
            return compounds and not _is_title(document, word)
        return not _is_idiom(document, word)
    if upos == "DET" and (word.lemma in ("the", "a") or _is_idiom(document, word)):
        return False
    return link in _NOMINAL_ROLES or (upos == "NUM" and is_citation(document, word))


def is_citation(document: Document, word: Word) -> bool:
    """A number such as the 17 of *[17]*."""
    at = word.position
    return word.form.isdigit() and at > 0 and document.forms[at - 1] == "["


def _is_title(document: Document, word: Word) -> bool:
    return (
        word_lists.is_title(word.form)
        and word.parent != ROOT
        and document.words[word.parent].upos == "PROPN"
    )


def _is_idiom(document: Document, word: Word) -> bool:
    form = word.form.lower()
    if word.position and (document.forms[word.position - 1].lower(), form) in word_lists.IDIOMS:
        return True
    if form in word_lists.QUANTITY_NOUNS:
        return not dependents(document, word, "amod") or bool(dependent(document, word, "fixed"))
    return form in word_lists.NO_THINGS or relation(word) in (
        "advmod",
        "case",
        "mark",
        "cc",
        "amod",
    )
