"""All that the report shows, gathered in one pass over the corpus."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from scorer import Document, InputError, Mention
from scorer.document import Entity, reading_order
from scorer.key import Key

from ..analysis.errors import Profile, profile, profile_table
from ..analysis.judging import Judge
from ..comparison import Comparison, Scored, score_output, summarise
from ..evaluation import Evaluation, Trial
from ..running import Output
from ..systems import System
from ..tables.model import Table


class Findings(NamedTuple):
    comparison: Comparison
    errors: Sequence[Table]
    # For the page's script; see `_side` for the mentions.
    documents: Sequence[dict[str, Any]]


class _Examined(NamedTuple):
    scored: list[Scored]
    profiles: list[Profile]
    text: dict[str, Any]


def gather(evaluation: Evaluation, systems: Sequence[System], seed: int | None) -> Findings:
    examined = list(evaluation.each(partial(_examine, systems)))
    comparison = summarise(evaluation, systems, [one.scored for one in examined], seed)
    errors = [
        profile_table(evaluation, system.name, [one.profiles[at] for one in examined])
        for at, system in enumerate(systems)
    ]
    return Findings(comparison, errors, [one.text for one in examined])


def _examine(systems: Sequence[System], trial: Trial) -> _Examined:
    runs = [trial.run(system) for system in systems]
    # A key with character offsets has words only once it is lined up with a response.
    shown = runs[0][0]
    if any(key.document.forms != shown.document.forms for key, _ in runs):
        cause = "the systems split this text into different words. Report each by itself."
        raise InputError(cause, shown.document.place)
    key_mentions = _in_order(shown.headed.entities)
    text = _text(shown.document) | {
        "key": [[m.start, m.end, entity] for m, entity in key_mentions.items()],
        "systems": [_side(*run, list(key_mentions)) for run in runs],
    }
    return _Examined(
        [score_output(*run) for run in runs], [profile(trial, *run) for run in runs], text
    )


def _text(document: Document) -> dict[str, Any]:
    ends = [sentence.end for sentence in document.sentences] or [len(document.forms)]
    return {"id": document.id, "words": list(document.forms), "sentenceEnds": ends}


def _in_order(entities: Sequence[Entity]) -> dict[Mention, int]:
    """Mentions in text order, each with its entity's number in order of first mention."""
    ordered = sorted(entities, key=lambda entity: min(map(reading_order, entity)))
    numbers = {mention: at for at, entity in enumerate(ordered, 1) for mention in entity}
    return {mention: numbers[mention] for mention in sorted(numbers, key=reading_order)}


def _side(key: Key, output: Output, key_mentions: Sequence[Mention]) -> list[list[Any]]:
    """Per mention: start, end, entity, key match; if linked: antecedent, rule, evidence, right."""
    judge, mentions = Judge(key, output), _in_order(output.entities)
    key_index = {(mention.start, mention.end): at for at, mention in enumerate(key_mentions)}
    index = {mention: at for at, mention in enumerate(mentions)}
    rows = []
    for mention, entity in mentions.items():
        match = judge.match_of(mention)
        matched = key_index.get((match.start, match.end)) if match else None
        row: list[Any] = [mention.start, mention.end, entity, matched]
        if link := output.links.get(mention):
            evidence = output.words_for(link.evidence)
            row += [index.get(link.antecedent), link.rule, evidence, judge.is_right(link)]
        rows.append(row)
    return rows
