"""Fit the points of the sieve's pronoun cues, and print them beside those in use.

    python scripts/fit_cues.py TRAIN.conllu

The model is a log-linear ranker over the entities that pass the sieve's filters for each pronoun,
with one more choice for leaving it unresolved. Any entity that is right in the key counts as right.
"""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import scorer
from harness.pipeline.strip_gold import strip_gold
from resolvers import sieve
from resolvers.english.detection import MentionOptions, detect
from resolvers.english.phrases import Phrase
from resolvers.sieve import pronouns
from resolvers.sieve.discourse import Discourse
from resolvers.sieve.pronoun_ranking import Candidate, rank
from resolvers.sieve.pronoun_scoring import MIN_POINTS, POINTS

# The choice of leaving a pronoun unresolved. Its weight is the threshold.
NO_ANTECEDENT = "(threshold)"
IN_USE = {NO_ANTECEDENT: MIN_POINTS, **POINTS}
POINTS_PER_UNIT = 4
L2_PENALTY = 1.0
Array = NDArray[np.float64]


class RankingExample(NamedTuple):
    """One pronoun's candidates: how often each cue applies to each, and which are right."""

    cues: Array  # [candidates, cues]
    is_right: NDArray[np.bool_]


def examples_in(document: scorer.Document) -> Iterator[RankingExample]:
    """Run the sieve, record how it ranks each pronoun, and label the candidates from the key."""
    rankings: list[tuple[Phrase, list[Candidate]]] = []

    def record(discourse: Discourse, pronoun: Phrase, *rest: Sequence[Phrase]) -> list[Candidate]:
        rankings.append((pronoun, rank(discourse, pronoun, *rest)))
        return rankings[-1][1]

    stripped = strip_gold(document)
    with patch.object(pronouns, "rank", record):
        sieve.run_passes(stripped, detect(stripped, MentionOptions()).mentions, sieve.Options())
    gold: dict[float, list[tuple[int, int]]] = {}
    for number, entity in enumerate(document.entities):
        for mention in entity:
            gold.setdefault(mention.head, []).append((len(mention.nodes), number))

    def entity_of(phrase: Phrase) -> int | None:
        # Of the key's mentions with this head, a coordination is the longest.
        same_head = gold.get(phrase.mention.head)
        return (max if phrase.is_group else min)(same_head)[1] if same_head else None

    for pronoun, ranking in rankings:
        true_entity = entity_of(pronoun)
        right = [true_entity is not None and entity_of(c.phrase) == true_entity for c in ranking]
        counts = [{NO_ANTECEDENT: 1}, *(dict(candidate.cues) for candidate in ranking)]
        rows = [[row.get(name, 0) for name in IN_USE] for row in counts]
        yield RankingExample(np.array(rows, dtype=float), np.array([not any(right), *right]))


def fit(examples: Sequence[RankingExample]) -> dict[str, float]:
    """Return the points that maximise the likelihood of choosing a right candidate."""

    def loss(weights: Array) -> tuple[float, Array]:
        total, gradient = L2_PENALTY * weights @ weights / 2, L2_PENALTY * weights
        for cues, is_right in examples:
            scores = cues @ weights
            total += logsumexp(scores) - logsumexp(scores[is_right])
            gradient += softmax(scores) @ cues - softmax(scores[is_right]) @ cues[is_right]
        return float(total), gradient

    weights = minimize(loss, np.zeros(len(IN_USE)), jac=True, method="L-BFGS-B").x
    return dict(zip(IN_USE, (POINTS_PER_UNIT * weights).tolist(), strict=True))


def main(path: str) -> None:
    examples = [example for document in scorer.read(path) for example in examples_in(document)]
    print(f"{f'{len(examples):,} pronouns':<44} fitted  in use")
    for name, points in fit(examples).items():
        print(f"{name:<44} {points:+6.1f} {IN_USE[name]:+7}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
