"""Prints tables to a terminal of any width, or to a pipe."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from scorer.problems import printable

from .model import Cell, Column, Table, TableSet

_COLUMN_GAP = 2
# A text column wraps down to this width before any column moves to another block.
_MIN_TEXT_WIDTH = 20


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # rich would exit with status 1, which this program reserves for a failed check.
        raise BrokenPipeError


def show(table_set: TableSet, console: Console | None = None) -> None:
    """Print the tables, then the notes and the signature."""
    console = console or _Console(markup=False, emoji=False, highlight=False)
    for table in table_set.tables:
        if table.title:
            console.print(Text(printable(table.title), "bold"))
        cells = table.cells()
        for block in _column_blocks(table, cells, console.width):
            console.print(_rich_table(table, cells, block))
            console.print()
    for note in table_set.notes:
        console.print(Text(printable(note)))
    if table_set.signature:
        # The terminal wraps it, so that it can be copied as one line.
        console.print(Text(table_set.signature, "dim"), soft_wrap=True)


def _rich_text(cell: Cell) -> Text:
    return Text(f"*{cell.text}", "bold") if cell.is_best else Text(cell.text)


def _min_width(column: Column, cells: Sequence[Cell]) -> int:
    texts = [*column.title.split("\n"), *(_rich_text(cell).plain for cell in cells)]
    width = max(map(cell_len, texts))
    return min(width, _MIN_TEXT_WIDTH) if column.kind == "text" else width


def _column_blocks(table: Table, cells: Sequence[Sequence[Cell]], room: int) -> Iterator[list[int]]:
    """Split the columns into blocks that fit in `room` characters, so that no number is cut off.

    A block is a list of column indices, and starts with the label columns.
    """
    widths = [
        _COLUMN_GAP + _min_width(column, [row[index] for row in cells])
        for index, column in enumerate(table.columns)
    ]
    labels = list(range(table.labels))
    block, must_split = list(labels), sum(widths) - _COLUMN_GAP > room
    for index in range(table.labels, len(widths)):
        is_full = sum(widths[other] for other in (*block, index)) - _COLUMN_GAP > room
        if block != labels and (is_full or (must_split and table.columns[index].opens_block)):
            yield block
            block = list(labels)
        block.append(index)
    yield block


def _rich_table(table: Table, cells: Sequence[Sequence[Cell]], block: Sequence[int]) -> RichTable:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for column in (table.columns[index] for index in block):
        if column.kind == "text":
            grid.add_column(Text(column.title), justify="left", overflow="fold")
        else:
            grid.add_column(Text(column.title), justify="right", overflow="fold", no_wrap=True)
    for row in cells:
        grid.add_row(*(_rich_text(row[index]) for index in block))
    return grid
