"""A linear-chain CRF over a document's turns, whose states are pairs of speaker and addressee."""

import json
from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .cues import Cue, Evidence
from .layout import Layout
from .turns import Turn

Array = NDArray[np.float64]
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
ROLES = ("speaker", "addressee")


class Gap(IntEnum):
    """How much narration parts a turn from the one before, besides their speech tags."""

    NONE = 0
    SHORT = auto()
    LONG = auto()
    NEW_SCENE = auto()


class Step(IntEnum):
    """How a turn's speaker and addressee relate to those of the turn before."""

    SAME_SPEAKER = 0
    SAME_ADDRESSEE = auto()
    ADDRESSEE_ANSWERS = auto()
    SPEAKER_IS_ANSWERED = auto()


# In words: the most narration that makes a SHORT gap and a LONG one.
_SHORT_GAP, _LONG_GAP = 50, 250


class Weights(NamedTuple):
    cues: Array  # [roles, cues]
    steps: Array  # [gaps, steps]
    # For a speaker who is also the addressee.
    soliloquy: float

    def to_json(self) -> str:
        def table(rows: Sequence[str], columns: type[IntEnum], values: Array) -> object:
            names = [column.name.lower() for column in columns]
            rounded = values.round(3).tolist()
            return {row: dict(zip(names, rounded[at], strict=True)) for at, row in enumerate(rows)}

        gaps = [gap.name.lower() for gap in Gap]
        tables = {"cues": table(ROLES, Cue, self.cues), "steps": table(gaps, Step, self.steps)}
        return json.dumps({**tables, "soliloquy": round(self.soliloquy, 3)}, indent=1) + "\n"


@cache
def fitted_weights() -> Weights:
    """Return the weights that `scripts/fit_speakers.py` wrote."""
    stored = json.loads(WEIGHTS_FILE.read_text())
    cues = [[stored["cues"][role][cue.name.lower()] for cue in Cue] for role in ROLES]
    steps = [[stored["steps"][gap.name.lower()][step.name.lower()] for step in Step] for gap in Gap]
    return Weights(np.array(cues), np.array(steps), stored["soliloquy"])


class Chain:
    """The turns of a document. A table of states is [speakers, addressees]."""

    def __init__(self, layout: Layout, turns: Sequence[Turn], evidence: Sequence[Evidence]) -> None:
        self.evidence = evidence
        self.gaps = [gap_between(layout, *pair) for pair in pairwise(turns)]
        # For each turn after the first: [candidates before, candidates], 1 for one character.
        self._same = [
            np.array([[a is b is not None for b in now.candidates] for a in before.candidates])
            for before, now in pairwise(evidence)
        ]

    def state_scores(self, weights: Weights) -> list[Array]:
        scores = []
        for _, cues in self.evidence:
            speaker, addressee = weights.cues @ cues.T
            scores.append(speaker[:, None] + addressee + weights.soliloquy * alone(len(cues)))
        return scores

    def steps(self, index: int) -> Array:
        """[speakers, addressees, next speakers, next addressees, steps], from this turn on."""
        same = self._same[index].astype(float)
        parts = (
            same[:, None, :, None],
            same[None, :, None, :],
            same[None, :, :, None],
            same[:, None, None, :],
        )
        return np.stack(np.broadcast_arrays(*parts), -1)

    def transition(self, index: int, weights: Weights) -> Array:
        """[states, next states]: the factor for each way from this turn to the next."""
        before, now = self._same[index].shape
        scores = self.steps(index) @ weights.steps[self.gaps[index]]
        return np.reshape(np.exp(scores), (before**2, now**2))

    def posteriors(self, weights: Weights) -> list[Array]:
        """Return each turn's table of states, with their probabilities."""
        factors = [np.exp(scores - scores.max()).ravel() for scores in self.state_scores(weights)]
        forward, backward, _ = forward_backward(factors, partial(self.transition, weights=weights))
        sizes = [len(evidence.candidates) for evidence in self.evidence]
        joint = (ahead * behind for ahead, behind in zip(forward, backward, strict=True))
        return [(x / x.sum()).reshape(size, size) for x, size in zip(joint, sizes, strict=True)]


def alone(size: int) -> Array:
    """The table of states in which a known speaker is also the addressee."""
    return np.diag([1.0] * (size - 1) + [0.0])


def forward_backward(
    factors: Sequence[Array], transition: Callable[[int], Array]
) -> tuple[list[Array], list[Array], float]:
    """Return the scaled forward and backward messages, and the log of the partition function."""
    forward: list[Array] = []
    log_total = 0.0
    for index, factor in enumerate(factors):
        message = factor * (forward[-1] @ transition(index - 1) if index else 1)
        log_total += np.log(message.sum())
        forward.append(message / message.sum())
    backward = [np.ones_like(factor) for factor in factors]
    for index in reversed(range(len(factors) - 1)):
        message = transition(index) @ (factors[index + 1] * backward[index + 1])
        backward[index] = message / message.sum()
    return forward, backward, log_total


def gap_between(layout: Layout, before: Turn, turn: Turn) -> Gap:
    """Return how much narration there is between two turns."""
    words = layout.document.words
    tags = {words[side.tag.verb.position].sentence for side in (before, turn) if side.tag}
    narration = sum(word.sentence not in tags for word in words[before.end + 1 : turn.start - 1])
    if not narration:
        return Gap.NONE
    if narration <= _SHORT_GAP:
        return Gap.SHORT
    return Gap.LONG if narration <= _LONG_GAP else Gap.NEW_SCENE
