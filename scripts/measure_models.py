"""Print what `harness compare` cannot measure of the shipped models.

    python scripts/measure_models.py DATA_FOLDER

docs/development.md says what the folder holds.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import harness
import scorer
from resolvers import Document, Mention, Resolution
from resolvers.english.features import PRONOUNS

SPOKEN_GENRES = ("conversation", "court", "interview", "podcast", "speech", "vlog")


def parsed(source: Document | str, parser: str) -> Document:
    found = []

    def keep(document: Document, mentions: Sequence[Mention]) -> Resolution:
        found.append(document)
        return Resolution([])

    list(harness.resolve(source, keep, parser=parser))
    return found[0]


def labelled_attachment(path: Path, parser: str) -> float:
    def arcs(document: Document) -> Iterator[tuple[int, str]]:
        return ((word.parent, word.deprel.partition(":")[0]) for word in document.words)

    right = [
        expected == found
        for gold in scorer.read(path)
        for expected, found in zip(arcs(gold), arcs(parsed(gold, parser)), strict=True)
    ]
    return sum(right) / len(right)


def sentence_f1(path: Path, parser: str) -> float:
    def spans(document: Document) -> set[tuple[int, int]]:
        return {
            (document.offsets[start][0], document.offsets[end - 1][1])
            for start, end, *_ in document.sentences
        }

    written = (document for document in scorer.read(path) if document.genre not in SPOKEN_GENRES)
    pairs = [(spans(gold), spans(parsed(gold.text, parser))) for gold in written]
    return sum(2 * len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def mixed_entities(path: Path, resolver: str) -> tuple[int, int]:
    """Count the entities that have both a *he* and a *she*, and those that have either."""
    families = [
        {PRONOUNS[text].family for m in entity if (text := m["text"].lower()) in PRONOUNS}
        for record in harness.resolve(path, resolver)
        for entity in record["entities"]
    ]
    counts = [len(found & {"he", "she"}) for found in families]
    return counts.count(2), len(counts) - counts.count(0)


def main(data: Path) -> None:
    for parser in "english", "fast":
        las = labelled_attachment(data / "gum/en_gum-ud-test.conllu", parser)
        f1 = sentence_f1(data / "gum/en_gum-ud-dev.conllu", parser)
        print(f"{parser}: LAS on GUM test {100 * las:.2f}, sentence F1 on GUM dev {100 * f1:.2f}")
    for resolver in "sieve", "learned", "learned:model=litbank":
        both, either = mixed_entities(data / "litbank/dev", resolver)
        print(f"{resolver} on LitBank dev: {both} of {either} entities hold both he and she")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
