"""Finding a text's tokens and sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

import numpy as np

from scorer.spacing import Span

from ...progress import tracked
from ..steps import Steps
from ..vectors import Encoded
from .atoms import ENDS_SENTENCE, ENDS_TOKEN, JOINS, Atom, atom_tags, atoms_of, spans_of
from .config import ParserConfig

_ATOMS_PER_BATCH = 4000
# The training data has few of these, and a word that swallows one hides a quotation.
_OPENING_MARKS = ("‘", "“", "„", "«")


def sentences_of(
    text: str, encoded: Encoded, steps: Steps, config: ParserConfig
) -> list[list[Span]]:
    """Return each sentence's tokens. A line break always ends a sentence."""
    atoms = atoms_of(text)
    tokens: list[Span] = []
    # For each token, the log odds that a sentence ends with it.
    odds: list[float] = []
    start = None
    for at, scores in enumerate(
        _boundary_scores(text, atoms, encoded, steps, config.segmenter_context)
    ):
        atom, after = atoms[at], text[atoms[at].end : atoms[at].end + 1] or "\n"
        start = atom.start if start is None else start
        is_mark = text[start : atom.end] in _OPENING_MARKS
        may_join = not (is_mark or after.isspace() or atom.kind or atoms[at + 1].kind)
        if not may_join or scores[JOINS] < max(scores):
            tokens.append((start, atom.end))
            odds.append(inf if after == "\n" else scores[ENDS_SENTENCE] - scores[ENDS_TOKEN])
            start = None
    ends = _sentence_ends(odds, config.max_sentence)
    return [tokens[first:end] for first, end in pairwise([0, *ends])]


def _boundary_scores(
    text: str, atoms: Sequence[Atom], encoded: Encoded, steps: Steps, context: int
) -> Iterator[list[float]]:
    for start in tracked(range(0, len(atoms), _ATOMS_PER_BATCH), "splitting"):
        first = max(0, start - context)
        batch = atoms[first : start + _ATOMS_PER_BATCH + context]
        tags = np.array([atom_tags(text, atom) for atom in batch], np.int64)
        (scores,) = steps("score_atoms", encoded.pool(spans_of(batch)), tags)
        yield from scores[start - first :][:_ATOMS_PER_BATCH].tolist()


def _sentence_ends(odds: Sequence[float], longest: int) -> Iterator[int]:
    """A sentence that would be too long ends at the likeliest place in its second half."""
    start = 0
    for at, log_odds in enumerate(odds):
        if log_odds > 0:
            yield (start := at + 1)
        elif at + 1 - start == longest:
            yield (start := 1 + max(range(start + longest // 2, at + 1), key=odds.__getitem__))
