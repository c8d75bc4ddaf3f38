"""The columns of CoNLL-U word lines, parsed when something asks for them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from sys import intern
from types import MappingProxyType
from typing import NamedTuple

from conllu.parser import parse_dict_value

from .problems import InputError, Place, quoted

ROOT = -1
NO_SPACE = "SpaceAfter=No"
# Stand-ins for a depth: not yet visited, and on the path that is being followed to a root.
_UNSEEN, _ON_PATH = -2, -3


class Word(NamedTuple):
    """A word, with its CoNLL-U columns.

    Attributes:
        position: Its position in the document, from 0.
        form: The word as it is written.
        lemma: Its lemma or, if none is given, its form in lower case.
        upos: Its universal part of speech.
        xpos: Its language-specific part of speech.
        feats: Its morphological features, such as `{"Number": "Plur"}`.
        parent: The position of the word that it depends on, or -1 for a root.
        deprel: Its relation to that word.
        depth: The number of arcs between it and its root.
        sentence: The number of its sentence, from 0.
        space_after: Whether a space follows it in the text.
    """

    position: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: Mapping[str, str]
    parent: int
    deprel: str
    depth: int
    sentence: int
    space_after: bool


class Tree(NamedTuple):
    parents: Sequence[int]
    depths: Sequence[int]
    # The words at which a cycle was cut, by making them roots.
    cuts: Sequence[int]


def parse_tree(
    rows: Sequence[str], sentences: Sequence[tuple[int, int]], place_of: Callable[[int], Place]
) -> Tree:
    parents: list[int] = []
    for start, end in sentences:
        positions = {str(number): at for number, at in enumerate(range(start, end), 1)}
        positions["0"] = positions["_"] = ROOT
        try:
            parents += [positions[row.split("\t", 7)[6]] for row in rows[start:end]]
        except KeyError as error:
            head = error.args[0]
            word = next(at for at in range(start, end) if rows[at].split("\t")[6] == head)
            raise InputError(
                f"HEAD {quoted(head)} is not a word of this sentence. Correct the tree.",
                place_of(word),
            ) from None
    return _with_depths(parents)


def _with_depths(parents: list[int]) -> Tree:
    """Compute each word's depth, and cut any cycle by making one of its words a root."""
    # The extra last slot is the depth of ROOT, which indexes it as -1.
    depths = [_UNSEEN] * len(parents) + [-1]
    cuts = []
    for word, parent in enumerate(parents):
        if depths[parent] > _UNSEEN:
            depths[word] = depths[parent] + 1
            continue
        path = []
        while depths[word] == _UNSEEN:
            depths[word] = _ON_PATH
            path.append(word)
            word = parents[word]
        if depths[word] == _ON_PATH:
            cuts.append(path[-1])
            parents[path[-1]] = ROOT
        for step in reversed(path):
            depths[step] = depths[parents[step]] + 1
    return Tree(parents, depths[:-1], cuts)


def parse_words(
    rows: Sequence[str], sentences: Sequence[tuple[int, int]], tree: Tree
) -> tuple[Word, ...]:
    words = []
    parents, depths = tree.parents, tree.depths
    for sentence, (start, end) in enumerate(sentences):
        for at in range(start, end):
            _, form, lemma, upos, xpos, feats, _, deprel, _, misc = rows[at].split("\t")
            # Shared strings make a book's words smaller, and quicker to compare.
            lemma = form.lower() if lemma == "_" else form if lemma == form else lemma
            fields = (
                at, form, lemma, intern(upos), intern(xpos), _features(feats),
                parents[at], intern(deprel), depths[at], sentence, NO_SPACE not in misc,
            )  # fmt: skip
            words.append(Word._make(fields))
    return tuple(words)


def plain_words(forms: Sequence[str], sentences: Sequence[tuple[int, int]]) -> tuple[Word, ...]:
    none: Mapping[str, str] = MappingProxyType({})
    return tuple(
        Word(at, forms[at], forms[at].lower(), "_", "_", none, ROOT, "_", 0, sentence, True)
        for sentence, (start, end) in enumerate(sentences)
        for at in range(start, end)
    )


def has_space_after(misc: str) -> bool:
    return NO_SPACE not in misc


def plain_row(row: str) -> str:
    """Return a word line with no DEPS, and nothing in MISC but SpaceAfter."""
    basic, _, misc = row.rsplit("\t", 2)
    return basic + ("\t_\tSpaceAfter=No" if NO_SPACE in misc else "\t_\t_")


@lru_cache(maxsize=4096)
def _features(column: str) -> Mapping[str, str]:
    parsed = parse_dict_value(column) or {}
    return MappingProxyType({name: value for name, value in parsed.items() if value})
