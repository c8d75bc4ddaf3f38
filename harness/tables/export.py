"""Tables as CSV, Markdown and LaTeX. Text from a user's files is escaped in each."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from scorer.problems import printable

from .model import Estimate, Table, TableSet

# A spreadsheet takes a cell that starts like this for a formula.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# An underscore inside a word is not emphasis, and names read better without a backslash there.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_DAGGER = r"\rlap{$^\dagger$}"
_DAGGER_NOTE = (
    "A dagger marks a score that differs from the reference system's, at corrected p < 0.05."
)
_LATEX_ESCAPES = str.maketrans(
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
        "±": r"$\pm$",
    }
)


def as_csv(table_set: TableSet) -> str:
    """Return CSV with unrounded fractions. If there are several tables, a column names each."""
    import polars as pl  # Imported here, since it would add 80% to the start-up of `score`.

    tables = table_set.tables
    signature = {"signature": table_set.signature} if table_set.signature else {}
    headers = ["table"] if len(tables) > 1 else []
    headers += [header for table in tables for group in _csv_headers(table) for header in group]
    records = [
        {"table": table.name, **record, **signature}
        for table in tables
        for record in _csv_records(table)
    ]
    columns = {name: [record.get(name) for record in records] for name in (*headers, *signature)}
    return pl.DataFrame(columns).write_csv()


def _csv_headers(table: Table) -> Iterator[list[str]]:
    """Yield each column's CSV headers. An interval needs two, as does a mean with a deviation."""
    for index, column in enumerate(table.columns):
        values = (row[index] for row in table.rows)
        if column.kind.endswith("interval"):
            yield [f"{column.name}_low", f"{column.name}_high"]
        elif any(isinstance(value, Estimate) and value.sd is not None for value in values):
            yield [column.name, f"{column.name}_sd"]
        else:
            yield [column.name]


def _csv_records(table: Table) -> Iterator[dict[str, Any]]:
    headers = list(_csv_headers(table))
    for row in table.rows:
        record: dict[str, Any] = {}
        for names, value in zip(headers, row, strict=True):
            if isinstance(value, str):
                value = ("'" if _FORMULA.match(value) else "") + printable(value)
            if isinstance(value, Estimate):
                value = value.mean, value.sd
            record.update(zip(names, value if isinstance(value, tuple) else [value], strict=False))
        yield record


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text))


def _escape_latex(text: str) -> str:
    return printable(text).translate(_LATEX_ESCAPES)


def _marked_up_rows(
    table: Table, escape: Callable[[str], str], bold: str, mark: str = ""
) -> Iterator[list[str]]:
    """Yield the header and the rows. Best values go in `bold`, and significant ones get `mark`."""
    yield [escape(column.title.replace("\n", " ")) for column in table.columns]
    for row in table.cells():
        yield [
            (bold if is_best else "{}").format(escape(text)) + (mark if is_significant else "")
            for text, is_best, is_significant in row
        ]


def as_markdown(table_set: TableSet) -> str:
    blocks = []
    for table in table_set.tables:
        header, *body = _marked_up_rows(table, _escape_markdown, "**{}**")
        alignment = [":--" if column.kind == "text" else "--:" for column in table.columns]
        blocks += [f"**{_escape_markdown(table.title)}**"] if table.title else []
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *body)))
    blocks += map(_escape_markdown, table_set.notes)
    blocks += [f"`{table_set.signature}`"] if table_set.signature else []
    return "\n\n".join(blocks) + "\n"


def as_latex(table_set: TableSet) -> str:
    """Return a `tabular` for each table, with or without booktabs. Notes become comments."""
    lines = [rf"\providecommand{{\{rule}rule}}{{\hline}}%" for rule in ("top", "mid", "bottom")]
    for table in table_set.tables:
        rows = _marked_up_rows(table, _escape_latex, r"\textbf{{{}}}", _DAGGER)
        header, *body = (" & ".join(row) + r" \\" for row in rows)
        alignment = "".join("l" if column.kind == "text" else "r" for column in table.columns)
        lines += [f"% {printable(table.title)}"] if table.title else []
        lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *body]
        lines += [r"\bottomrule", r"\end{tabular}", ""]
    notes = [*table_set.notes, _DAGGER_NOTE if any(_DAGGER in line for line in lines) else ""]
    notes += [*(f"Cite: {citation}" for citation in table_set.citations), table_set.signature]
    lines += [f"% {printable(note)}" for note in notes if note]
    return "\n".join(lines) + "\n"


RENDERERS = {"csv": as_csv, "markdown": as_markdown, "latex": as_latex}
