"""The records of `explain`, as an outline to read or as a table."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from scorer.problems import printable

from .model import Column, Table, TableSet, count_columns, text_columns

_Record = dict[str, Any]
_VERDICTS = {True: "right", False: "wrong", None: ""}
# Rejected candidates per decision in a whole document's outline. `--mention` shows all.
_MAX_REJECTED = 3
_MIN_WIDTH = 40


def outline(document: _Record) -> Iterator[str]:
    width = max(_MIN_WIDTH, shutil.get_terminal_size().columns)
    for depth, text in _lines(document):
        indent = "  " * depth
        yield textwrap.fill(
            printable(text),
            width,
            initial_indent=indent,
            subsequent_indent=indent + "    ",
            break_on_hyphens=False,
        )


def _lines(document: _Record) -> Iterator[tuple[int, str]]:
    asked = document.get("asked")
    yield 0, f"Document {document['id'] or '(no id)'}"
    if asked == []:
        yield 1, f"'{document['word']}' is in no mention, so no pass looked at it."
    groups = [(_heading(entity), entity["mentions"]) for entity in document["entities"]]
    for heading, mentions in (*groups, ("Used but not output", document["not_output"])):
        shown = [m for m in mentions if not asked or [m["start"], m["end"]] in asked]
        if shown:
            yield from ((0, ""), (0, heading))
        for mention in shown:
            yield from _mention_lines(mention, in_full=bool(asked))
    if document["quotations"]:
        yield from ((0, ""), (0, "Quotations"))
    for quotation in document["quotations"]:
        yield from _quotation_lines(quotation)
    yield 0, ""


def _quotation_lines(quotation: _Record) -> Iterator[tuple[int, str]]:
    speaker, addressee = quotation["speaker"], quotation["addressee"]
    line = f"said by {speaker['name']}" if speaker else "the speaker is not known"
    line += f" to {addressee['name']}" if speaker and addressee else ""
    if quotation["probability"] is not None:
        line += f", probability {quotation['probability']:.2f}"
    yield from ((1, _label(quotation)), (2, line))
    if quotation["evidence"]:
        yield 2, quotation["evidence"]


def _heading(entity: _Record) -> str:
    size, features = len(entity["mentions"]), ", ".join(entity["features"])
    heading = f"Entity {entity['number']}, {size} mention{'s' * (size > 1)}"
    return f"{heading}: {features}" if features else heading


def _label(mention: _Record) -> str:
    return f"[{mention['text']}] {mention['place']}"


def _mention_lines(mention: _Record, in_full: bool) -> Iterator[tuple[int, str]]:
    yield 1, _label(mention)
    if mention["antecedent"]:
        verdict, probability = _VERDICTS[mention["right"]], mention["probability"]
        link = f"{mention['pass']} → {_label(mention['antecedent'])}"
        link += "" if probability is None else f", probability {probability:.2f}"
        yield 2, link + f" ({verdict})" * bool(verdict)
        if mention["evidence"]:
            yield 2, mention["evidence"]
    elif mention["has_key_antecedent"]:
        yield 2, "no antecedent (wrong: the key gives it one)"
    elif in_full:
        yield 2, "no antecedent" + ": no rule had a candidate" * (not mention["decisions"])
    for decision in mention["decisions"]:
        if in_full or not mention["antecedent"] or decision["pass"] == mention["pass"]:
            yield from _decision_lines(decision, None if in_full else _MAX_REJECTED)


def _decision_lines(decision: _Record, limit: int | None) -> Iterator[tuple[int, str]]:
    if decision["note"]:
        yield 2, f"{decision['pass']}: {decision['note']}"
    shown = decision["rejected"][:limit]
    for candidate in shown:
        yield 2, f"{decision['pass']} rejected {_label(candidate)}: {candidate['reason']}"
    if more := len(decision["rejected"]) - len(shown):
        yield 2, f"{decision['pass']} rejected {more} more"


def explanation_tables(documents: Iterable[_Record]) -> TableSet:
    columns = text_columns("document") + count_columns("entity")
    columns += text_columns("place", "mention", "pass", "antecedent", "verdict", "evidence")
    columns.append(Column("probability", "probability"))
    rows = [
        [
            *(document["id"], entity["number"], mention["place"], mention["text"], mention["pass"]),
            mention["antecedent"] and _label(mention["antecedent"]),
            _VERDICTS[mention["right"]] or None,
            mention["evidence"],
            mention["probability"],
        ]
        for document in documents
        for entity in document["entities"]
        for mention in entity["mentions"]
    ]
    table = Table("mentions", columns, rows)
    is_scored = any(row[-1] is not None for row in rows)
    return TableSet(
        [table.filter_columns(lambda column: is_scored or column.name != "probability")]
    )
