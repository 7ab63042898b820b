"""A text whose walls are thin lines between the cells, in ASCII or in box-drawing characters.

+--+--+    ┌──┬──┐    o---o---o    The cells may be of any size. The last is a micromouse file, in
|S |  |    │S │  │    | S | G |    which `.` is an unknown wall, taken as a wall. With no marks, its
+  +--+    ╵  └──┘    o   o---o    start is at the bottom left and its goal is the centre.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import gcd
from typing import NamedTuple

import numpy as np

from toolkit.model import Array
from toolkit.model.looks import Cell
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.formats.rows import Row
from toolkit.reading.maze.formats.thin_walls import fences_and_openings
from toolkit.reading.maze.legend import Symbols, tiles_by_character
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.source import Source

ACROSS, DOWN, UNKNOWN = "-─━═", "|│┃║", "."
BOX = "\u2500-\u257f"
POST = re.compile(f"(?![{ACROSS}{DOWN}])[+{BOX}]")
# A top line: posts with walls between them, and perhaps an opening with a letter in it.
TOP = re.compile(
    rf"(?m)^( *)(?=.*[{ACROSS}])(?:[+oO](?:[-. A-Z]+[+oO])+|[┌╔┏╭╷╶][{BOX} A-Z]+[┐╗┓╮╷╴])[ \t]*$"
)
MICROMOUSE_WIDTH = 4


class WallDiagram(NamedTuple):
    """`rows` are its lines, all as wide and with no indent. The walls lie along the lines whose
    indexes are in `across`, and in the columns `down`."""

    rows: list[Row]
    indent: int
    across: range
    down: range


def recognises(source: Source, legend: Symbols | None = None) -> bool:
    """Return whether a text is drawn with thin walls, by its top line, such as `+--+--+`. It is
    not if the legend gives `+` or `-` a meaning, since each character is then a cell."""
    top = TOP.search(source.text[:50_000])
    if not top or not set(ACROSS + "+").isdisjoint(
        tiles_by_character(source, legend or {}, usual={})
    ):
        return False
    below = source.text[top.end() :].lstrip("\n").partition("\n")[0]
    return not re.search(r"\w\w|[0-9]", below)  # as in a table that a database has printed


def read_marks(source: Source, legend: Symbols) -> MarkedGrid:
    """Return the diagram's cells, each with the letter in it or a space, and the walls between
    them."""
    drawing = diagram_of(source)
    rows, _, across, down = drawing
    characters = np.array([list(row.cells) for row in rows])
    cells = np.full((len(across) - 1, len(down) - 1), " ")
    # Letters are the cells' marks, and one in an opening belongs to the cell inside it.
    is_wall = np.isin(characters, [*ACROSS, *DOWN, UNKNOWN])
    is_mark = (characters != " ") & ~is_wall
    is_mark[np.ix_(across, down)] = False
    for y, x in np.argwhere(is_mark).tolist():
        row = min(y // across.step, len(cells) - 1)
        column = min(x // down.step, cells.shape[1] - 1)
        is_on_inner_line = y in across[1:-1] or x in down[1:-1]
        if is_on_inner_line or cells[row, column] != " ":
            raise source.error(
                f"{rows[y].cells[x]!r} in column {drawing.indent + x + 1} is neither a wall nor "
                "the one mark of a cell. Put each mark inside a cell of its own, not on a wall.",
                rows[y].line,
            )
        cells[row, column] = characters[y, x]
    above = _sides(source, rows, characters, across, down, ACROSS)
    beside = _sides(source, rows, characters.T, down, across, DOWN).T
    fences, openings = fences_and_openings(beside, above)
    symbols = {" ": Tile(Role.FLOOR)} | tiles_by_character(source, legend, set(cells.flat))
    return replace(
        MarkedGrid.of(source, cells, symbols, "character"),
        lines=[rows[y + 1].line for y in across[:-1]],
        fences=fences[None],
        openings=openings,
    )


def _sides(
    source: Source, rows: list[Row], characters: Array, lines: range, posts: range, wall: str
) -> Array:
    """Return an array whose `[i, j]` says whether the horizontal grid line `lines[i]` has a wall
    between the corners in columns `posts[j]` and `posts[j + 1]`. `wall` has the characters that
    draw one. For the vertical lines, the caller transposes `characters`."""
    # `gaps[i, j]` has the characters of line i between corner j and the next.
    gaps = characters[lines, :-1].reshape(len(lines), -1, posts.step)[:, :, 1:]
    is_wall = np.isin(gaps, [*wall])
    if (is_broken := is_wall.any(axis=2) & ~is_wall.all(axis=2)).any():
        line, gap = np.argwhere(is_broken)[0].tolist()
        raise source.error(
            "a wall here runs only part of the way between two posts. Correct the row.",
            rows[lines[line] if wall == ACROSS else posts[gap] + 1].line,
        )
    sides: Array = (is_wall | (gaps == UNKNOWN)).any(axis=2)
    return sides


def diagram_of(source: Source) -> WallDiagram:
    """Cut the diagram out of its file, and find the evenly spaced lines and columns on which its
    walls lie. A post is a corner of a cell, such as `+`."""
    top = TOP.search(source.text)
    assert top
    indent, width = len(top[1]), len(top[0].strip())
    first = source.text.count("\n", 0, top.start()) + 1
    rows = [
        Row(line, text[indent:].rstrip().ljust(width))
        for line, text in enumerate(source.text[top.start() :].split("\n"), first)
    ]
    if top[0].strip()[0] in "oO":
        rows = [Row(line, re.sub("[oO]", "+", cells)) for line, cells in rows]
    while not re.match(rf"[+{BOX}][-. A-Z{BOX}]|[|.] ", rows[-1].cells):  # notes below the maze
        rows.pop()
    rows = _without_empty_lines(rows)
    for line, cells in rows:
        if len(cells) != width:
            raise source.error(f"expected {width} characters, as above. Correct the row.", line)
    across = [
        y
        for y, row in enumerate(rows)
        if POST.search(row.cells) or re.search(f"[{ACROSS}]", row.cells)
    ]
    down = {
        found.start()
        for row in rows
        for found in re.finditer(f"{POST.pattern}|[{DOWN}]", row.cells)
    }
    if len(rows) < 3 or across[-1] != len(rows) - 1:
        raise source.error("the maze stops short. End it with a row of posts.", rows[-1].line)
    _require_even(source, rows, across, sorted(down))
    return WallDiagram(rows, indent, range(0, len(rows), gcd(*across)), range(0, width, gcd(*down)))


def _without_empty_lines(rows: list[Row]) -> list[Row]:
    """Drop the empty lines, except one between two rows of posts: its cells have no walls."""
    has_posts = [bool(POST.match(row.cells)) for row in rows]
    return [
        row
        for y, row in enumerate(rows)
        if row.cells.strip() or (has_posts[y - 1] and has_posts[y + 1])
    ]


def _require_even(source: Source, rows: list[Row], across: list[int], down: list[int]) -> None:
    """Refuse walls that are not evenly spaced, with room for a cell between them. `across` has
    the indexes of the lines with horizontal walls, and `down` those of the columns with vertical
    walls. A diagram drawn with `+` shows every horizontal grid line, so their gaps must all be
    equal."""
    has_all_posts = rows[0].cells[0] == "+"
    for lines, name in ((across, "row"), (down, "column")):
        gaps = [after - before for before, after in pairwise(lines)]
        usual = gaps[0] if has_all_posts and name == "row" else gcd(*gaps)
        if usual < 2 or (name == "row" and has_all_posts and set(gaps) != {usual}):
            raise source.error(
                f"the walls do not lie on an even grid, with a {name} of cells between each two. "
                "Make all cells the same size.",
                _first_uneven(rows),
            )


def _first_uneven(rows: list[Row]) -> int:
    """Return the number of the first line with a corner or a vertical wall that is out of step
    with the corners of the top line. If there is none, return the top line's number."""
    step = gcd(*(found.start() for found in POST.finditer(rows[0].cells)))
    for line, cells in rows:
        if any(found.start() % step for found in re.finditer(f"{POST.pattern}|[{DOWN}]", cells)):
            return line
    return rows[0].line


def as_drawn(source: Source, grid: Grid) -> Grid:
    """Return the grid with the diagram's own character, such as `-`, as its mark for a wall. A
    micromouse maze that marks no start or goal also gets the usual ones: the bottom left and the
    centre."""
    drawing = diagram_of(source)
    line = next(mark for mark in drawing.rows[0].cells if mark in ACROSS)
    grid = replace(grid, marks={**grid.marks, Role.WALL: line})
    if (drawing.across.step, drawing.down.step, drawing.rows[0].cells[0]) != (
        2,
        MICROMOUSE_WIDTH,
        "+",
    ):
        return grid
    _, height, width = grid.terrain.shape
    centre = [(0, row, column) for row in _middle(height) for column in _middle(width)]
    return replace(grid, start=grid.start or (0, height - 1, 0), goals=grid.goals or centre)


def _middle(side: int) -> range:
    """Return the middle index of an odd length, or the middle two of an even one: 7 and 8 for
    16."""
    return range((side - 1) // 2, side // 2 + 1)


def with_cells_closed(source: Source, cells: Sequence[Cell]) -> list[str]:
    """Return the file's lines with a wall on each side of some cells."""
    rows, indent, across, down = diagram_of(source)
    drawn = "".join(row.cells for row in rows)
    horizontal, upright = (
        next((mark for mark in marks if mark in drawn), marks[0]) for marks in (ACROSS, DOWN)
    )
    lines = [list(line) for line in source.text.split("\n")]

    def draw(y: int, x: int, mark: str) -> None:
        line = lines[rows[y].line - 1]
        line += " " * (indent + x + 1 - len(line))
        line[indent + x] = mark

    for _, row, column in cells:
        (top, bottom), (left, right) = across[row : row + 2], down[column : column + 2]
        for x in range(left + 1, right):
            draw(top, x, horizontal)
            draw(bottom, x, horizontal)
        for y in range(top + 1, bottom):
            draw(y, left, upright)
            draw(y, right, upright)
    return ["".join(line) for line in lines]
