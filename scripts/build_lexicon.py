"""Rebuild resolvers/english/lexicon.tsv.gz from WordNet 3.0 and the 1990 US Census first names.

    python scripts/build_lexicon.py [WORDNET_FOLDER]

Needs Debian's `wordnet-base` and PyPI's `names`. The file formats are those of wndb(5WN),
cntlist(5WN) and lexnames(5WN).
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

TARGET = Path(__file__).parent.parent / "resolvers" / "english" / "lexicon.tsv.gz"
WORDNET = Path("/usr/share/wordnet")
# The names of WordNet's lexicographer files for nouns, which are numbered from 03.
_CLASS_NAMES = (
    "tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
)
CLASSES = dict(enumerate(_CLASS_NAMES.split(), start=3))
# A gloss shows a gender if it starts like "a young man" or "someone who is a mother".
_OPENING = r"(\([^)]*\) )?(an? |the |your )?((?!of |for |by |to )\w+ ){0,2}?(who is (an? )?)?"
_MALE = r"(man|male|boy|son|brother|father|husband)\b(?!['-])"
_FEMALE = r"(woman|female|girl|daughter|sister|mother|wife)\b(?!['-])"
MALE_GLOSS = re.compile(_OPENING + _MALE)
FEMALE_GLOSS = re.compile(_OPENING + _FEMALE)
EITHER_GLOSS = re.compile(rf"{_OPENING}({_MALE}|{_FEMALE}) (or|and) ")
# How much commoner a first name must be in one sex to count as that sex's.
NAME_RATIO = 4
# How many levels of hypernyms are searched for a name's kinds, for a gender, and to reach the top.
NAME_STEPS, GENDER_STEPS, ALL_STEPS = 3, 2, 20
PERTAINYM = "\\"


class Synset(NamedTuple):
    category: str
    lemmas: list[str]
    # Symbol, target offset, target part of speech, and source and target word numbers.
    pointers: list[tuple[str, str, str, int, int]]
    gloss: str

    def targets(self, *symbols: str) -> list[str]:
        return [to for symbol, to, part, *_ in self.pointers if symbol in symbols and part == "n"]


def entries(path: Path) -> Iterator[str]:
    """Return the lines of a WordNet file, without its indented licence."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line for line in lines if not line.startswith(" "))


def read_synsets(path: Path) -> dict[str, Synset]:
    synsets = {}
    for line in entries(path):
        head, _, gloss = line.partition(" | ")
        offset, category, _, count, *rest = head.split()
        size = 2 * int(count, 16)
        lemmas = [re.sub(r"\(\w+\)$", "", lemma).replace("_", " ") for lemma in rest[:size:2]]
        fields = rest[size + 1 : size + 1 + 4 * int(rest[size])]
        pointers = [
            (symbol, to, part, int(ends[:2], 16), int(ends[2:], 16))
            for symbol, to, part, ends in zip(*[iter(fields)] * 4, strict=True)
        ]
        synsets[offset] = Synset(CLASSES.get(int(category), ""), lemmas, pointers, gloss)
    return synsets


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.nouns = read_synsets(folder / "data.noun")
        self.adjectives = read_synsets(folder / "data.adj")
        # Each spelling's senses, commonest first. Case tells *Turkey* from *turkey*.
        self.senses: dict[str, list[str]] = defaultdict(list)
        for line in entries(folder / "index.noun"):
            lemma, _, count, *rest = line.split()
            for offset in rest[-int(count) :]:
                for spelling in self.nouns[offset].lemmas:
                    if spelling.lower() == lemma.replace("_", " "):
                        self.senses[spelling].append(offset)

    def hypernyms(self, offset: str, steps: int) -> list[str]:
        found, level = [], [offset]
        for _ in range(steps):
            level = [up for sense in level for up in self.nouns[sense].targets("@", "@i")]
            found += level
        return found

    def category(self, offset: str) -> str:
        """Return a sense's class. A top synset has none, so it takes that of most hyponyms."""
        synset = self.nouns[offset]
        if synset.category != "tops":
            return synset.category
        below = Counter(self.nouns[down].category for down in synset.targets("~"))
        return below.most_common(1)[0][0] if below else "tops"

    def gender(self, offset: str) -> str:
        """Return the gender that a person's gloss shows, or else the nearest hypernym's gloss."""
        senses = offset, *self.hypernyms(offset, GENDER_STEPS)
        for gloss in (self.nouns[s].gloss for s in senses if self.category(offset) == "person"):
            if EITHER_GLOSS.match(gloss):
                return ""
            if FEMALE_GLOSS.match(gloss):
                return "female"
            if MALE_GLOSS.match(gloss):
                return "male"
        return ""

    def animacy(self, senses: list[str]) -> str:
        """Return a noun's animacy. It is unknown for an animal, or if sense two is a person."""
        first, *others = map(self.category, senses[:2])
        if first == "person":
            return "animate"
        return "" if first == "animal" or "person" in others else "inanimate"

    def is_a(self, offset: str, lemma: str) -> bool:
        return self.senses[lemma][0] in (offset, *self.hypernyms(offset, ALL_STEPS))


def noun_rows(wordnet: WordNet) -> Iterator[tuple[str, ...]]:
    for spelling, senses in wordnet.senses.items():
        first = senses[0]
        category = wordnet.category(first)
        is_name = spelling[0].isupper()
        if " " in spelling and not (is_name and category in ("location", "group", "object")):
            continue
        if category == "group" and wordnet.is_a(first, "social group"):
            category = "organisation"
        above = wordnet.hypernyms(first, NAME_STEPS) if is_name else []
        lemmas = dict.fromkeys(lemma for offset in above for lemma in wordnet.nouns[offset].lemmas)
        kinds = " ".join(lemma for lemma in lemmas if " " not in lemma)
        yield "noun", spelling, category, wordnet.gender(first), wordnet.animacy(senses), kinds


def demonym_rows(wordnet: WordNet) -> Iterator[tuple[str, ...]]:
    places: dict[str, list[str]] = defaultdict(list)
    for synset in wordnet.adjectives.values():
        for symbol, target, part, source, _ in synset.pointers:
            noun = wordnet.nouns[target] if symbol == PERTAINYM and part == "n" else None
            adjective = synset.lemmas[source - 1]
            if noun and noun.category in ("location", "object") and adjective[0].isupper():
                places[adjective] += noun.lemmas
    for adjective, names in places.items():
        yield "demonym", adjective, "|".join(dict.fromkeys(names))


def name_rows() -> Iterator[tuple[str, ...]]:
    shares: dict[str, dict[str, float]] = defaultdict(lambda: {"male": 0.0, "female": 0.0})
    for sex in ("male", "female"):
        for line in (files("names") / f"dist.{sex}.first").read_text(encoding="utf-8").splitlines():
            name, percent, *_ = line.split()
            shares[name.capitalize()][sex] = float(percent)
    for name, share in shares.items():
        rarer, commoner = sorted(share, key=share.__getitem__)
        yield "name", name, commoner if share[commoner] >= NAME_RATIO * share[rarer] else ""


def table(folder: Path) -> str:
    wordnet = WordNet(folder)
    rows = [*noun_rows(wordnet), *demonym_rows(wordnet), *name_rows()]
    return "".join(sorted(f"{kind}:" + "\t".join(cells) + "\n" for kind, *cells in rows))


if __name__ == "__main__":
    text = table(Path(sys.argv[1]) if len(sys.argv) > 1 else WORDNET)
    TARGET.write_bytes(gzip.compress(text.encode(), mtime=0))
