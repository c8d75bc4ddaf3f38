"""Fit the weights that choose the speaker and the addressee of a quotation.

    python scripts/fit_speakers.py DATA_FOLDER

It trains on LitBank train, with the entities that `learned` finds in it. A turn's speaker comes
from LitBank's quotations, and its addressee from the entity of its *you* or its vocative.
"""

import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import scorer
from resolvers.english.identities import Identities
from resolvers.english.speech.characters import Character, Characters
from resolvers.english.speech.conversation import (
    ROLES,
    WEIGHTS_FILE,
    Array,
    Chain,
    Gap,
    Step,
    Weights,
    alone,
    forward_backward,
)
from resolvers.english.speech.cues import Cue, evidence_of
from resolvers.english.words import family_of
from resolvers.learned.decoding import first_pass, identities_of
from resolvers.learned.options import Options
from resolvers.learned.stored import read_resolver
from scorer import Document

# Excerpts with fewer quotations are left out, to save time.
MIN_QUOTATIONS = 14
PENALTY = 0.5


class Example(NamedTuple):
    chain: Chain
    # For each turn, its table of states with 1 for those that agree with the annotation.
    allowed: list[Array]


def example_of(
    gold: Document, quotations: Path, identities: Identities, characters: Characters
) -> Example:
    layout, turns = identities.layout, identities.turns
    chain = Chain(layout, turns, evidence_of(layout, turns, characters))
    entity_of = {m: number for number, entity in enumerate(gold.entities) for m in entity}
    entity_at = {word: entity_of[m] for m in by_size(entity_of) for word in m.nodes}
    meant = gold_entities(characters, entity_at)
    speaker_at = speakers(gold, quotations)
    # The quotations' own ids are matched to entities by the *I* in them, and by their tags.
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for turn in turns:
        heads = [word for word in layout.spoken_in(turn.pieces) if family_of(word) == "I"]
        heads += [turn.tag.subject] if turn.tag else []
        votes[speaker_at.get(turn.start, "")].update(
            entity_at[word.position] for word in heads if word.position in entity_at
        )
    allowed = []
    for turn, (candidates, _) in zip(turns, chain.evidence, strict=True):
        name = speaker_at.get(turn.start)
        said_to = Counter(
            entity_at[word.position]
            for word in layout.spoken_in(turn.pieces)
            if word.position in entity_at
            and (family_of(word) == "you" or word.deprel == "vocative")
        )
        speaker, addressee = (
            right_candidates(candidates, meant, counts)
            for counts in (votes[name] if name else Counter(), said_to)
        )
        allowed.append(np.outer(speaker, addressee))
    return Example(chain, allowed)


def by_size(mentions: Iterable[scorer.Mention]) -> list[scorer.Mention]:
    return sorted(mentions, key=lambda mention: -len(mention.nodes))


def gold_entities(characters: Characters, entity_at: dict[float, int]) -> dict[Character, int]:
    """Return the gold entity that most mentions of each character have."""
    votes: defaultdict[Character, Counter[int]] = defaultdict(Counter)
    for mention, character in characters.of.items():
        if mention.head in entity_at:
            votes[character][entity_at[mention.head]] += 1
    return {character: counts.most_common(1)[0][0] for character, counts in votes.items()}


def speakers(gold: Document, quotations: Path) -> dict[int, str]:
    """Return the speaker's id for each quoted word."""
    rows = [line.split("\t") for line in quotations.read_text(encoding="utf-8").splitlines()]
    names = {row[1]: row[2] for row in rows if row[0] == "ATTRIB"}
    speaker_at: dict[int, str] = {}
    for row in rows:
        if row[0] == "QUOTE" and row[1] in names:
            first_sentence, first, last_sentence, last = map(int, row[2:6])
            start = gold.sentences[first_sentence].start + first
            end = gold.sentences[last_sentence].start + last + 1
            speaker_at |= dict.fromkeys(range(start, end), names[row[1]])
    return speaker_at


def right_candidates(
    candidates: Sequence[Character | None], meant: dict[Character, int], votes: Counter[int]
) -> Array:
    """Mark the best candidate for the voted entity, or all candidates if there is no vote."""
    if not votes:
        return np.ones(len(candidates))
    entity = votes.most_common(1)[0][0]
    fitting = [c for c in candidates if c and meant.get(c) == entity]
    best = max(fitting, key=lambda c: (c.is_named or c.is_narrator, c.size), default=None)
    return np.array([candidate is best for candidate in candidates], float)


def unpack(vector: Array) -> Weights:
    cues, steps = np.split(vector[:-1], [len(ROLES) * len(Cue)])
    return Weights(cues.reshape(len(ROLES), -1), steps.reshape(len(Gap), -1), float(vector[-1]))


def expectation(
    chain: Chain, factors: Sequence[Array], transitions: Sequence[Array]
) -> tuple[float, Array]:
    """Return the log of the partition function, and its gradient: the expected features."""
    forward, backward, log_total = forward_backward(
        [factor.ravel() for factor in factors], transitions.__getitem__
    )
    cues, steps, soliloquy = np.zeros((len(ROLES), len(Cue))), np.zeros((len(Gap), len(Step))), 0.0
    for index, (_, table) in enumerate(chain.evidence):
        states = (forward[index] * backward[index]).reshape(len(table), -1)
        states /= states.sum()
        cues += np.stack([states.sum(1), states.sum(0)]) @ table
        soliloquy += (states * alone(len(table))).sum()
        if index:
            ahead = factors[index].ravel() * backward[index]
            pairs = (forward[index - 1][:, None] * transitions[index - 1] * ahead).ravel()
            features = chain.steps(index - 1).reshape(-1, len(Step))
            steps[chain.gaps[index - 1]] += pairs @ features / pairs.sum()
    return log_total, np.concatenate([cues.ravel(), steps.ravel(), [soliloquy]])


def fit(examples: Sequence[Example], penalty: float = PENALTY) -> Weights:
    """Maximise the likelihood of the allowed states, with an L2 penalty."""

    def loss(vector: Array) -> tuple[float, Array]:
        weights = unpack(vector)
        total, gradient = penalty * float(vector @ vector) / 2, penalty * vector
        for chain, allowed in examples:
            factors = [np.exp(scores) for scores in chain.state_scores(weights)]
            transitions = [chain.transition(index, weights) for index in range(len(chain.gaps))]
            free = expectation(chain, factors, transitions)
            clamped = expectation(chain, list(map(np.multiply, factors, allowed)), transitions)
            total, gradient = total + free[0] - clamped[0], gradient + free[1] - clamped[1]
        return total, gradient

    size = len(ROLES) * len(Cue) + len(Gap) * len(Step) + 1
    return unpack(minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", tol=1e-4).x)


def examples(litbank: Path, scratch: Path) -> Iterator[Example]:
    learned = read_resolver(Options())
    chosen, parsed, annotations = scratch / "excerpts", scratch / "parsed.conllu", []
    chosen.mkdir()
    for path in sorted((litbank / "train").iterdir()):
        quotations = litbank / "quotations" / f"{path.stem}.ann"
        if quotations.read_text(encoding="utf-8").count("QUOTE\t") >= MIN_QUOTATIONS:
            shutil.copyfile(path, chosen / path.name)
            annotations.append(quotations)
    subprocess.run([sys.executable, "-m", "harness", "parse", chosen, "-o", parsed], check=True)
    documents = zip(scorer.read(chosen), scorer.read(parsed), annotations, strict=True)
    for gold, document, quotations in documents:
        (mentions,) = learned.score([(document, [])])
        identities = identities_of(document, mentions, Options())
        if identities.turns:
            entities, antecedents = first_pass(mentions, identities, Options())
            characters = Characters(identities.layout, entities, identities.namings, antecedents)
            yield example_of(gold, quotations, identities, characters)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with TemporaryDirectory() as scratch:
        fitted = fit(list(examples(Path(sys.argv[1], "litbank"), Path(scratch))))
    WEIGHTS_FILE.write_text(fitted.to_json())
