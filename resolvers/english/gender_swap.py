"""A copy of a training document with men and women swapped, as in Zhao et al. 2018.

Words are replaced one for one, so the trees and the gold entities hold for the copy too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from scorer import Document, Mention

from . import lexicon
from .features import FEMALE, MALE
from .word_lists import is_title, words

_PAIRS = """
he:she himself:herself man:woman men:women boy:girl boys:girls male:female males:females
gentleman:lady gentlemen:ladies father:mother fathers:mothers dad:mom daddy:mommy papa:mama
son:daughter sons:daughters brother:sister brothers:sisters husband:wife husbands:wives
uncle:aunt uncles:aunts nephew:niece nephews:nieces grandfather:grandmother grandpa:grandma
grandson:granddaughter boyfriend:girlfriend widower:widow king:queen kings:queens prince:princess
duke:duchess emperor:empress monk:nun monks:nuns chairman:chairwoman spokesman:spokeswoman
businessman:businesswoman sir:madam mr:mrs mr.:mrs.
"""
FEMALE_OF = dict(pair.split(":") for pair in _PAIRS.split())
_OPPOSITES = FEMALE_OF | {female: male for male, female in FEMALE_OF.items()}
_OPPOSITES |= {"him": "her", "her": "him", "his": "hers", "hers": "his"}
_OPPOSITES |= {"guy": "woman", "mum": "dad", "mamma": "papa", "actress": "actor"}
# In lower case, these are other words.
_OPPOSITE_TITLES = {"Miss": "Mr", "Ms": "Mr", "Ms.": "Mr.", "Lord": "Lady"}
# Before a noun.
_OPPOSITE_POSSESSIVES = {"his": "her", "her": "his"}
_OBJECT_LEMMAS = {"him": "he", "her": "she"}
# Without a tree, *her* and *his* are taken to be possessive unless one of these follows.
_NOT_POSSESSED = words(
    "a an the to in on at by for from with of as and or but that if so up out off down back away "
    "about into again when how what is was"
)
_GENDER_FEATURES = {"Gender=Masc": "Gender=Fem", "Gender=Fem": "Gender=Masc"}
# A longer mention may hold someone else's name.
_MAX_NAME_WORDS = 4


def with_genders_swapped(
    document: Document, entities: Sequence[Sequence[Mention]], random: Random
) -> Document:
    """Swap gendered pronouns, titles and nouns, and give people first names of the other gender."""
    names = _new_names(document, entities, random)
    in_mentions = {node for entity in entities for mention in entity for node in mention.nodes}
    forms, rows = list(document.forms), list(document.rows)
    for at, form in enumerate(document.forms):
        is_possessive = form.lower() in _OPPOSITE_POSSESSIVES and _is_possessive(document, at)
        name = names.get(form) if at in in_mentions else None
        if new := _opposite(form, is_possessive) or name:
            forms[at] = new
            if rows:
                rows[at] = _swapped_row(rows[at], new, is_possessive)
    tokens = [
        token._replace(form="".join(forms[token.start : token.end]))
        if forms[token.start] != document.forms[token.start]
        else token
        for token in document.multiword_tokens
    ]
    sentences = [
        s._replace(speaker=_renamed(s.speaker, names), addressee=_renamed(s.addressee, names))
        for s in document.sentences
    ]
    return replace(
        document, forms=forms, rows=rows, sentences=sentences, multiword_tokens=tokens, written=None
    )


def _opposite(form: str, is_possessive: bool = False) -> str | None:
    table = _OPPOSITE_POSSESSIVES if is_possessive else _OPPOSITES
    if not (new := table.get(form.lower())):
        return _OPPOSITE_TITLES.get(form)
    return new.upper() if form.isupper() else new.capitalize() if form[0].isupper() else new


def _is_possessive(document: Document, at: int) -> bool:
    if document.has_tree:
        return document.words[at].deprel in ("nmod:poss", "det:poss", "poss", "det")
    following = "".join(document.forms[at + 1 : at + 2]).lower()
    return following[:1].isalnum() and following not in _NOT_POSSESSED


def _new_names(
    document: Document, entities: Sequence[Sequence[Mention]], random: Random
) -> dict[str, str]:
    """Rename each entity that has a gendered word. Places, such as *Victoria*, have none."""
    names: dict[str, str] = {}
    taken = set(document.forms)
    for entity in entities:
        short = [mention for mention in entity if len(mention.nodes) <= _MAX_NAME_WORDS]
        firsts = [document.forms[mention.start] for mention in short]
        heads = [document.forms[int(mention.head)] for mention in entity]
        if not any(map(_opposite, [*heads, *filter(is_title, firsts)])):
            continue
        for mention in short:
            untitled = (f for f in document.forms[mention.start : mention.end] if not is_title(f))
            name = next(untitled, "")
            gender = lexicon.first_name(name) if name.istitle() and name not in names else None
            if gender in (MALE, FEMALE):
                others = lexicon.first_names(FEMALE if gender == MALE else MALE)
                names[name] = random.choice([other for other in others if other not in taken])
                taken.add(names[name])
    return names


def _renamed(speaker: str | None, names: Mapping[str, str]) -> str | None:
    return speaker and " ".join(names.get(word, word) for word in speaker.split(" "))


def _swapped_row(row: str, form: str, is_possessive: bool) -> str:
    number, _, lemma, upos, xpos, features, *rest = row.split("\t")
    if upos == "PRON":
        lemma = form.lower() if is_possessive else _OBJECT_LEMMAS.get(form.lower(), form.lower())
    else:
        lemma = _opposite(lemma) or form
    features = "|".join(_GENDER_FEATURES.get(feature, feature) for feature in features.split("|"))
    return "\t".join([number, form, lemma, upos, xpos, features, *rest])
