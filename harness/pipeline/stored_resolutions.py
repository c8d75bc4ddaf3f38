"""A resolution as plain data for the cache, with its evidence put into words."""

from typing import Any

from resolvers import Decision, Link, Mention, Resolution
from scorer.repair.record import Repair


def to_data(resolution: Resolution) -> dict[str, Any]:
    numbers: dict[Mention, int] = {}

    def number(mention: Mention) -> int:
        return numbers.setdefault(mention, len(numbers))

    data = {
        "entities": [list(map(number, entity)) for entity in resolution.entities],
        "links": [
            [number(mention), number(antecedent), rule, str(evidence)]
            for mention, antecedent, rule, evidence in resolution.links
        ],
        "hidden": list(map(number, resolution.hidden)),
        "decisions": [
            [number(mention), rule, str(note), [[number(m), str(why)] for m, why in rejected]]
            for mention, rule, note, rejected in resolution.decisions
        ],
        "features": [[number(m), list(map(str, own))] for m, own in resolution.features.items()],
        "scores": [[number(m), float(score)] for m, score in resolution.scores.items()],
        "headless": list(map(number, resolution.headless)),
        "repairs": resolution.repairs,
    }
    return data | {"mentions": [[list(map(int, nodes)), int(head)] for nodes, head in numbers]}


def from_data(data: dict[str, Any]) -> Resolution:
    mentions = [Mention(tuple(nodes), head) for nodes, head in data["mentions"]]
    return Resolution(
        [[mentions[at] for at in entity] for entity in data["entities"]],
        [Link(mentions[at], mentions[other], *rest) for at, other, *rest in data["links"]],
        {mentions[at] for at in data["hidden"]},
        [
            Decision(mentions[at], rule, note, [(mentions[other], why) for other, why in rejected])
            for at, rule, note, rejected in data["decisions"]
        ],
        {mentions[at]: features for at, features in data["features"]},
        {mentions[at]: score for at, score in data["scores"]},
        {mentions[at] for at in data["headless"]},
        [Repair(*one) for one in data.get("repairs", ())],
    )
