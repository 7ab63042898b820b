"""A maze in Python: a list of rows, a list of slices, or a 2-D or 3-D array."""

import ast
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.legends import SPACE
from toolkit.reading.maze.formats import cost_grids
from toolkit.reading.maze.inferred_legend import with_inferred_legend
from toolkit.reading.maze.legend import tiles_by_character
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.maze.options import MazeOptions
from toolkit.reading.source import Source
from toolkit.results.cells import cell_text

LIST_OPENING = re.compile(r"""\s*(\w+ *= *)?(?=\[\s*[\["'])""")  # perhaps after `maze =`
MOST_TYPED = 100_000  # characters of a list in Python's syntax, whose parser needs much memory

EXPECTED = "Give equally long rows, or slices of equally many such rows."


def read_marks(source: Source, given: Any, options: MazeOptions) -> MarkedGrid:
    """Read a maze from a list of rows or an array. Every cell is taken as it is, so a space is
    floor, and no line is a title."""
    legend, are_costs = options.legend, options.cell_costs
    if (
        are_costs
        and isinstance(given, np.ndarray)
        and given.dtype.kind in "iuf"
        and given.ndim == 2
    ):
        return cost_grids.of_numbers(source, given)
    slices = _nested(given)
    if not isinstance(slices, list) or not slices or not isinstance(slices[0], list):
        raise source.error(f"this is no maze. {EXPECTED}")
    try:
        cells = np.array(slices, dtype=str)
    except ValueError:
        raise source.error(f"the rows differ in size. {EXPECTED}") from None
    if cells.ndim not in (2, 3) or not cells.size:
        raise source.error(f"this has {cells.ndim} dimensions and {cells.size} cells. {EXPECTED}")
    marked = MarkedGrid.of(source, cells, {}, "mark")
    if are_costs:
        return cost_grids.with_costs(source, marked.numbers, [*map(_number, marked.names)])
    # A cell may be a word, so `ab` is no two characters here.
    words = {marks for marks in legend if marks.isalnum() and marks[1:] and marks != SPACE}
    characters = {marks: legend[marks] for marks in legend if marks not in words}
    symbols = tiles_by_character(source, characters, marked.names)
    return with_inferred_legend(
        replace(marked, symbols={" ": Tile(Role.FLOOR)} | symbols | legend), options
    )


def nested_lists(source: Source) -> list[Any] | None:
    """Return a file's rows, if it is a list of lists or of strings, in JSON or from a program."""
    if not (opening := LIST_OPENING.match(source.text)):
        return None
    text = source.text[opening.end() :].rstrip().removesuffix(";")
    parsers: list[Callable[[str], Any]] = [json.loads]
    if len(text) <= MOST_TYPED:
        parsers.append(ast.literal_eval)
    for parse in parsers:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            rows = parse(text)
            if isinstance(rows, list) and all(isinstance(row, list | str) for row in rows):
                return rows
    return None


def _number(text: str) -> object:
    """Return a Decimal for text that is a plain number. Other text is kept, to be refused as a
    cost."""
    return Decimal(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?(e-?[0-9]+)?", text) else text


def _nested(given: Any) -> Any:
    """Return the cells as nested lists of text, or None if `given` is no list or array. A list
    of strings is a list of rows: `["S.", "#G"]` gives `[["S", "."], ["#", "G"]]`."""
    items = given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(items, list | tuple):
        return None
    if items and all(isinstance(item, str) for item in items):
        return [list(row.rstrip("\r\n")) for row in items]
    return [_row_or_slice(item) for item in items]


def _row_or_slice(given: Any) -> Any:
    """Return a cell, a row or a slice as nested lists of text. A list of equally long strings of
    several characters, such as `["S.", "#G"]`, is a slice. Any other flat list is a row of
    cells."""
    items = given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(items, list | tuple | str):
        return cell_text(items)
    is_row = not any(isinstance(item, list | tuple | np.ndarray) for item in items)
    lengths = {len(item) if isinstance(item, str) else 1 for item in items}
    if is_row and (len(lengths) > 1 or lengths == {1}):
        return list(map(cell_text, items))
    return [_row_or_slice(item) for item in items]
