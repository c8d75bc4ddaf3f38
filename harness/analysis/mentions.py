"""How well a system finds mentions, whatever it then does with them."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from scorer import Document, Mention
from scorer.alignment import align
from scorer.document import is_empty
from scorer.heads import allows_head_match
from scorer.result import DocumentScore
from scorer.settings import Match

from ..evaluation import Evaluation, Trial
from ..systems import System
from ..tables.model import Column, Sheet, Table
from .judging import MENTION_TYPES, mention_type

_ALL = "all"
_SIDES = {"key": "Commonest misses", "response": "Commonest false alarms"}


class _Finding(NamedTuple):
    score: DocumentScore
    # By side, type, and the match that found it, or "" for the total.
    counts: Counter[tuple[str, str, str]]
    # By side, head word, tag and relation.
    unmatched: Counter[tuple[str, str, str, str]]


def _examine(system: System, trial: Trial) -> _Finding:
    key, output = trial.run(system)
    tagged = trial.tagged(key)
    headed = key.heads_of(output.response)
    sides = {"key": key.headed.entities, "response": headed.entities}
    finding = _Finding(key.score(output.response, headed), Counter(), Counter())
    matches: list[Match] = ["exact"]
    if allows_head_match(key.document, key.settings.heads):
        matches.insert(0, "head")
    for match in matches:
        settings = replace(key.settings, match=match, singletons=True)
        pairs = align(sides["key"], sides["response"], (key.document, output.response), settings)
        found = {"key": set(pairs.matches), "response": set(pairs.matches.values())}
        for side, entities in sides.items():
            for mention in chain(*entities):
                for kind in mention_type(tagged, mention), _ALL:
                    finding.counts[side, kind, match] += mention in found[side]
                    finding.counts[side, kind, ""] += match == matches[0]
                if match == matches[0] and mention not in found[side]:
                    finding.unmatched[side, *_described(tagged, mention)] += 1
    return finding


def _described(document: Document, mention: Mention) -> tuple[str, str, str]:
    if is_empty(mention.head):
        return "∅", "", ""
    at = int(mention.head)
    cells = document.rows[at].split("\t") if document.rows else "_" * 10
    return document.forms[at].lower(), cells[3], cells[7]


def mentions_sheet(evaluation: Evaluation, system: System, most: int) -> Sheet:
    scores, total = [], _Finding(DocumentScore(None, None, {}), Counter(), Counter())
    for finding in evaluation.each(partial(_examine, system)):
        scores.append(finding.score)
        total.counts.update(finding.counts)
        total.unmatched.update(finding.unmatched)
    tables = [_detection(total.counts), *(_commonest(total, side, most) for side in _SIDES)]
    result = evaluation.result(scores)
    note = "Singletons count. A mention's type is that of its head's tag."
    return Sheet(tables, result.signature, [note], result.warnings)


def _detection(counts: Counter[tuple[str, str, str]]) -> Table:
    def share(side: str, kind: str, match: str) -> float | None:
        total = counts[side, kind, ""]
        return (
            counts[side, kind, match] / total if total and (side, kind, match) in counts else None
        )

    parts = [
        (Column(f"{match}_{part}", f"{match}\n{part}"), side, match)
        for match in ("head", "exact")
        for side, part in (("key", "recall"), ("response", "precision"))
    ]
    columns = [Column("type", "type", "text"), *(Column(side, side, "count") for side in _SIDES)]
    rows = [
        [kind]
        + [counts[side, kind, ""] for side in _SIDES]
        + [share(side, kind, match) for _, side, match in parts]
        for kind in (*MENTION_TYPES, _ALL)
    ]
    return Table("detection", columns + [part[0] for part in parts], rows, "Mention detection")


def _commonest(total: _Finding, side: str, most: int) -> Table:
    heads: dict[tuple[str, str], Counter[str]] = {}
    for (own_side, form, tag, relation), count in sorted(total.unmatched.items()):
        if own_side == side:
            heads.setdefault((tag, relation), Counter())[form] = count
    rows = [
        [*kind, forms.total(), ", ".join(f"{form} ({n})" for form, n in forms.most_common(3))]
        for kind, forms in sorted(heads.items(), key=lambda item: -item[1].total())[:most]
    ]
    columns = [
        Column("tag", "head's tag", "text"),
        Column("relation", "relation", "text"),
        Column("count", "count", "count"),
        Column("heads", "commonest heads", "text"),
    ]
    name = _SIDES[side].removeprefix("Commonest ").replace(" ", "_")
    return Table(name, columns, rows, _SIDES[side], labels=2)
