"""A grid of numbers: each is the cost of entering its cell, and 0 is a wall."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from toolkit.model import Array
from toolkit.model.origin import Choices
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.formats.rows import Row, in_slices
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.source import Source
from toolkit.search.costs import exact


def read_marks(
    source: Source, decimal: str | None, separator: str | None, sheet: str | None
) -> MarkedGrid:
    """Read a grid of costs: rows of single digits such as `1190`, or else a table with no
    header."""
    if source.is_text and separator is None and (rows := _rows_of_digits(source)):
        slices = in_slices(source, rows)
        text = "".join(row.cells for slice_rows in slices for row in slice_rows)
        digits = np.frombuffer(text.encode(), np.uint8) - ord("0")
        marked = of_numbers(source, digits.reshape(len(slices), len(slices[0]), -1))
        return replace(marked, lines=[row.line for slice_rows in slices for row in slice_rows])
    # These need pandas, which is slow to import.
    from toolkit.reading.tables.layout.first_row import TableForm
    from toolkit.reading.tables.reader import read_sheet
    from toolkit.reading.tables.values.numbers import read_numbers

    # The first row is never a header.
    table = read_sheet(
        source,
        TableForm(lambda first_row: False),
        sheet=sheet,
        separator=separator,
        decimal=decimal,
    )
    for column in table.faults:
        table.checked_cells(column)
    rows_of_cells = len(table.cells)
    if not rows_of_cells:
        raise source.error("the table has no numbers. Give a row of costs on each line.")
    # Each distinct cell is parsed once. `numbers` has each cell's index among those.
    numbers, distinct = table.flattened().distinct()
    costs = read_numbers(distinct, 0, "a cell's cost")
    if negative := [at for at, cost in enumerate(costs) if cost < 0]:
        raise distinct.error(
            negative[0],
            f"the cost {costs[negative[0]]} is negative. Make it 0 for a wall, or more.",
        )
    marked = with_costs(source, numbers.reshape(1, rows_of_cells, -1), costs)
    return replace(marked, lines=table.cells.index.tolist(), choices=marked.choices | table.choices)


def of_numbers(source: Source, cells: Array) -> MarkedGrid:
    """Return the maze for an array that holds each cell's cost."""
    marked = MarkedGrid.of(source, cells, {}, "cost")
    return with_costs(source, marked.numbers, [*np.unique(cells)])


def with_costs(source: Source, numbers: Array, costs: Sequence[object]) -> MarkedGrid:
    """Return the maze in which a cell costs `costs[n]`, where n is its entry in `numbers`. A
    cost of 0 is a wall."""
    symbols = {}
    for cost in costs:
        if (amount := exact(cost)) is None:
            raise source.error(f"{cost} is no cost. Give numbers above 0, and 0 for a wall.")
        symbols[str(cost)] = Tile(Role.COST, cost=amount) if amount else Tile(Role.WALL)
    marked = MarkedGrid(source, numbers, [*map(str, costs)], symbols, "cost")
    return (
        replace(marked, choices=Choices({"wall": "0"}))
        if Tile(Role.WALL) in symbols.values()
        else marked
    )


def _rows_of_digits(source: Source) -> list[Row]:
    """Return the rows of a grid whose digits stand side by side, perhaps below a title. Any other
    text gives no rows."""
    lines = [Row(line, text.strip()) for line, text in enumerate(source.text.split("\n"), 1)]
    first = next(
        (row.line for row in lines if row.cells and not re.search(r"[^\W\d]{2}", row.cells)), 1
    )
    rows = lines[first - 1 :]
    if not all(re.fullmatch("[0-9]*", row.cells) for row in rows):
        return []
    for line, cells in rows:
        if cells and len(cells) != len(rows[0].cells):
            raise source.error(
                f"this row has {len(cells)} cells, and the first has {len(rows[0].cells)}. "
                "Make all rows equally long.",
                line,
            )
    return rows
