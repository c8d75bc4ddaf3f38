"""Tables of unformatted values, and how each kind of value is formatted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from scorer import InputError
from scorer.problems import printable, quoted

Kind: TypeAlias = Literal[
    "text",
    "count",
    "coefficient",
    "score",
    "difference",
    "interval",
    "coefficient interval",
    "difference interval",
    "p",
    "seconds",
]
UNDEFINED = "–"
# With four decimals, a smaller p-value would be printed as zero.
_SMALLEST_PRINTED_P = 0.00005


def _percent(fraction: float, digits: int) -> str:
    return f"{100 * fraction:.{digits}f}"


def _signed_percent(fraction: float, digits: int) -> str:
    return f"{100 * fraction:+z.{digits}f}"


def _coefficient(value: float, digits: int) -> str:
    return f"{value:z.{digits + 1}f}"


def _interval(format_end: Callable[[float, int], str]) -> Callable[[Any, int], str]:
    return lambda ends, digits: " to ".join(format_end(end, digits) for end in ends)


# Each takes a value and the table's number of decimals.
_FORMATTERS: dict[Kind, Callable[[Any, int], str]] = {
    "text": lambda text, _: printable(text),
    "count": lambda count, _: f"{count:,}",
    "coefficient": _coefficient,
    "score": _percent,
    "difference": _signed_percent,
    "interval": _interval(_percent),
    "coefficient interval": _interval(_coefficient),
    "difference interval": _interval(_signed_percent),
    "p": lambda p, _: "<0.0001" if p < _SMALLEST_PRINTED_P else f"{p:.4f}",
    "seconds": lambda seconds, _: f"{seconds:.2f}s",
}


@dataclass(frozen=True)
class Estimate:
    """A mean score, with its standard deviation if the system has several runs."""

    mean: float
    sd: float | None = None
    # Whether it differs significantly from the reference system's score.
    is_significant: bool = False


def _plain_value(value: Any) -> Any:
    return value.mean if isinstance(value, Estimate) else value


class Column(NamedTuple):
    # The CSV header and the JSON key.
    name: str
    # The heading that people read.
    title: str
    kind: Kind = "score"
    # Whether the column's highest value is highlighted.
    marks_best: bool = False
    # If the table is too wide for the terminal, it is split before this column.
    opens_block: bool = False


def text_columns(*names: str) -> list[Column]:
    """Return columns of text whose titles are their names."""
    return [Column(name, name, "text") for name in names]


def count_columns(*names: str) -> list[Column]:
    """Return columns of counts whose titles are their names."""
    return [Column(name, name, "count") for name in names]


class Cell(NamedTuple):
    """A formatted value, and the marks that it should carry."""

    text: str
    is_best: bool
    is_significant: bool


@dataclass(frozen=True)
class Table:
    # The table's key in JSON.
    name: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    title: str = ""
    # The number of leading columns that identify a row.
    labels: int = 1
    # The number of decimals in a percentage.
    digits: int = 2

    def cells(self) -> list[list[Cell]]:
        """Return the rows with their values formatted."""
        best_values = [self._best_value(index) for index in range(len(self.columns))]
        return [
            [
                Cell(
                    _format(column.kind, value, self.digits),
                    value is not None and _plain_value(value) == best,
                    isinstance(value, Estimate) and value.is_significant,
                )
                for column, value, best in zip(self.columns, row, best_values, strict=True)
            ]
            for row in self.rows
        ]

    def _best_value(self, index: int) -> float | None:
        values = [_plain_value(row[index]) for row in self.rows if row[index] is not None]
        return max(values) if self.columns[index].marks_best and len(values) > 1 else None

    def filter_columns(self, keep: Callable[[Column], bool]) -> "Table":
        return self._take([index for index, column in enumerate(self.columns) if keep(column)])

    def select_columns(self, selected: Sequence[str]) -> "Table":
        """Return the label columns, followed by the named columns in the given order."""
        names = [column.name for column in self.columns]
        for name in selected:
            if name not in names:
                choices = ", ".join(names[self.labels :])
                raise InputError(f"there is no column {quoted(name)}. Choose from {choices}.")
        return self._take(list(dict.fromkeys([*range(self.labels), *map(names.index, selected)])))

    def _take(self, indices: Sequence[int]) -> "Table":
        rows = [[row[index] for index in indices] for row in self.rows]
        return replace(self, columns=[self.columns[index] for index in indices], rows=rows)

    def records(self) -> list[dict[str, Any]]:
        """Return each row as a dictionary of unformatted values."""
        names = [column.name for column in self.columns]
        return [dict(zip(names, map(_plain_value, row), strict=True)) for row in self.rows]


def _format(kind: Kind, value: object, digits: int) -> str:
    if value is None:
        return "" if kind == "text" else UNDEFINED
    if isinstance(value, Estimate):
        parts = (part for part in (value.mean, value.sd) if part is not None)
        return " ± ".join(_percent(part, digits) for part in parts)
    return _FORMATTERS[kind](value, digits)


@dataclass(frozen=True)
class TableSet:
    """The tables that a command prints, with the text that goes below them."""

    tables: Sequence[Table]
    signature: str = ""
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    # What a paper that prints these tables should cite.
    citations: Sequence[str] = ()

    def records(self) -> dict[str, list[dict[str, Any]]]:
        """Return each table's records under its name. Tables with the same name are joined."""
        records: dict[str, list[dict[str, Any]]] = {}
        for table in self.tables:
            records.setdefault(table.name, []).extend(table.records())
        return records

    def with_digits(self, digits: int) -> "TableSet":
        return replace(self, tables=[replace(table, digits=digits) for table in self.tables])

    def with_notes(self, notes: Sequence[str]) -> "TableSet":
        return replace(self, notes=[*self.notes, *notes])

    def without_times(self) -> "TableSet":
        """Drop running times, so that saved output is the same on every run."""
        tables = [t.filter_columns(lambda column: column.kind != "seconds") for t in self.tables]
        return replace(self, tables=tables)


def stack_corpora(by_corpus: Mapping[str, TableSet]) -> TableSet:
    """Join the tables of several corpora, adding a first column with the corpus's name."""
    if len(by_corpus) == 1:
        return next(iter(by_corpus.values()))
    stacked: dict[tuple[str, str], Table] = {}
    for corpus, table_set in by_corpus.items():
        for table in table_set.tables:
            columns = [*text_columns("corpus"), *table.columns]
            empty = replace(table, columns=columns, rows=[], labels=table.labels + 1)
            so_far = stacked.get((table.name, table.title), empty)
            rows = [*so_far.rows, *([corpus, *row] for row in table.rows)]
            stacked[table.name, table.title] = replace(so_far, rows=rows)
    notes = list(dict.fromkeys(note for tables in by_corpus.values() for note in tables.notes))
    notes += [f"{corpus}: {tables.signature}" for corpus, tables in by_corpus.items()]
    warnings = [warning for tables in by_corpus.values() for warning in tables.warnings]
    return TableSet(list(stacked.values()), "", notes, warnings)
