"""Tables for spreadsheets and papers. Text from a user's files stays text in each."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from scorer.problems import printable

from .model import Column, Sheet, Table

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# An underscore inside a word is not emphasis, and names read better without a backslash there.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "³": r"\textsuperscript{3}",
        "Δ": r"$\Delta$",
        "∅": r"$\emptyset$",
        "–": "--",
    }
)


def as_csv(sheet: Sheet) -> str:
    """Unrounded fractions. Several tables become one, told apart by a first column."""
    import polars as pl

    is_mixed = bool(sheet.tables[1:])
    signature = {"signature": sheet.signature} if sheet.signature else {}
    own = (name for table in sheet.tables for column in table.columns for name in _headers(column))
    names = list(dict.fromkeys([*["table"] * is_mixed, *own, *signature]))
    records = [
        {"table": table.name, **record, **signature}
        for table in sheet.tables
        for record in _csv_records(table)
    ]
    return pl.DataFrame({name: [one.get(name) for one in records] for name in names}).write_csv()


def _headers(column: Column) -> list[str]:
    is_interval = column.kind.endswith("interval")
    return [f"{column.name}_low", f"{column.name}_high"] if is_interval else [column.name]


def _csv_records(table: Table) -> Iterator[dict[str, Any]]:
    for row in table.rows:
        record: dict[str, Any] = {}
        for column, value in zip(table.columns, row, strict=True):
            if isinstance(value, str):
                value = "'" * bool(_FORMULA.match(value)) + printable(value)
            values = value if isinstance(value, tuple) else [value]
            record.update(zip(_headers(column), values, strict=False))
        yield record


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def _latex(text: str) -> str:
    return printable(text).translate(_LATEX)


def _rows(table: Table, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    header = [escape(column.title.replace("\n", " ")) for column in table.columns]
    body = [
        [bold.format(escape(text)) if is_best else escape(text) for text, is_best in row]
        for row in table.cells()
    ]
    return [header, *body]


def as_markdown(sheet: Sheet) -> str:
    blocks = []
    for table in sheet.tables:
        header, *body = _rows(table, _markdown, "**{}**")
        rule = [":--" if column.kind == "text" else "--:" for column in table.columns]
        blocks += [f"**{_markdown(table.title)}**"] if table.title else []
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body)))
    blocks += map(_markdown, sheet.notes)
    blocks += [f"`{sheet.signature}`"] if sheet.signature else []
    return "\n\n".join(blocks) + "\n"


def as_latex(sheet: Sheet) -> str:
    """Plain `tabular`, which needs no package. Titles, notes and the signature are comments."""
    lines = []
    for table in sheet.tables:
        header, *body = (" & ".join(row) + r" \\" for row in _rows(table, _latex, r"\textbf{{{}}}"))
        alignment = "".join("l" if column.kind == "text" else "r" for column in table.columns)
        lines += [f"% {printable(table.title)}"] if table.title else []
        lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *body]
        lines += [r"\hline", r"\end{tabular}", ""]
    lines += [f"% {printable(note)}" for note in (*sheet.notes, sheet.signature) if note]
    return "\n".join(lines) + "\n"


RENDERERS = {"csv": as_csv, "markdown": as_markdown, "latex": as_latex}
