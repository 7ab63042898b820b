"""A text maze's rows, freed of what typing and pasting put around and between them."""

import re
from itertools import groupby
from math import gcd
from typing import NamedTuple

from toolkit.files.source import Source
from toolkit.problems.maze.formats.legend import Symbols
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.wording import counted

GAPS = " ,;\t"
WIDEST_STRIDE = 3


class Row(NamedTuple):
    line: int
    cells: str


def maze_rows(text: str, symbols: Symbols, may_have_title: bool = True) -> list[Row]:
    """Return the lines without the blank ones, words and figures above and below the maze."""

    def is_maze(cells: str) -> bool:
        marks = "".join(cells[:200].split())
        strangers = [mark for mark in marks if mark.isalnum() and mark not in symbols]
        is_prose = len(set(strangers)) > 2 - marks.isalpha() and 2 * len(strangers) >= len(marks)
        return not (is_prose or marks.startswith("```"))

    rows = [Row(line, cells) for line, cells in enumerate(text.split("\n"), 1)]
    filled = [row for row in rows if row.cells.strip()] or rows
    if not may_have_title:
        return rows[filled[0].line - 1 : filled[-1].line]
    first = next(
        (row for row in filled[:5] if is_maze(row.cells) and not _is_size(row.cells, symbols)),
        filled[0],
    )
    last = next((row for row in filled[:-6:-1] if is_maze(row.cells)), filled[-1])
    top, bottom = first.line - 1, max(first.line, last.line)
    # A line that is as wide as the row beside it is no title, whatever it spells.
    while top > 0 and _are_as_wide(rows[top - 1], rows[top], symbols):
        top -= 1
    while bottom < len(rows) and _are_as_wide(rows[bottom], rows[bottom - 1], symbols):
        bottom += 1
    return rows[top:bottom]


def _are_as_wide(line: Row, row: Row, symbols: Symbols) -> bool:
    is_walled_off = {*map(symbols.get, row.cells.strip())} == {Tile(Role.WALL)}
    # Words that mean nothing in a maze could not be its row, and behind its wall change nothing.
    is_aside = is_walled_off and bool(re.fullmatch(r"[\w :]+", line.cells))
    is_aside = is_aside or _is_size(line.cells, symbols) or line.cells.startswith("```")
    return not is_aside and len(line.cells.rstrip()) == len(row.cells.rstrip()) > 0


def _is_size(cells: str, symbols: Symbols) -> bool:
    is_figures = re.fullmatch(r"[1-9][0-9]{0,3}( +[1-9][0-9]{0,3}){0,2}", cells.strip())
    return bool(is_figures) and not set("".join(cells.split())) <= symbols.keys()


def without_gaps(source: Source, rows: list[Row], symbols: Symbols) -> list[Row]:
    """Drop a common indent, and a separator or space that stands between all cells."""
    written = [row.cells.rstrip(" ") for row in rows if row.cells.strip()]
    for gap in sorted(set(GAPS) - {" ", *symbols}):
        if all(gap in cells.strip() for cells in written):
            split = [[cell.strip() for cell in row.cells.split(gap)] for row in rows]
            if all(len(cell) < 2 for cells in split for cell in cells):
                return _joined(source, rows, split)
    written = [cells.rstrip() for cells in written]
    indent = min((len(cells) - len(cells.lstrip()) for cells in written), default=0)
    columns = {
        at for cells in written[:50] for at, mark in enumerate(cells[indent:]) if mark != " "
    }
    stride = gcd(*columns) or 1  # from one cell to the next
    stride = 2 if stride % 2 == 0 else stride
    spread = 1 < stride <= WIDEST_STRIDE and " " not in symbols
    spread = spread and not any(cells[indent + 1 :: stride].strip() for cells in written)
    marks = set().union(*(cells[indent::stride] for cells in written))
    meanings = set(map(symbols.get, marks))
    # No one draws a wall as posts with a gap after each, so `# # #` shows that these are gaps.
    walled = any(
        {*map(symbols.get, cells[indent::stride])} == {Tile(Role.WALL)} for cells in written[:1]
    )
    if (
        spread
        and not walled
        and (" " in marks or not ("0" in marks or Tile(Role.FLOOR) in meanings))
    ):
        if len(written) > 1:
            raise source.error(
                "the spaces could be floor, or gaps between the cells. "
                "Write the floor as dots, or remove the gaps.",
                rows[0].line,
            )
        spread = False
    return [Row(row.line, row.cells[indent :: stride if spread else 1]) for row in rows]


def _joined(source: Source, rows: list[Row], split: list[list[str]]) -> list[Row]:
    """Return the rows of a maze from a spreadsheet, where an empty cell is floor."""
    if all(not cells[-1] for cells in split):  # a separator ends each row
        split = [cells[:-1] for cells in split]
    empty_is_floor = any(any(cells) and not all(cells) for cells in split)
    for row, cells in zip(rows, split, strict=True):
        if empty_is_floor and len(cells) > 1 and not any(cells):
            raise source.error(
                "this row could be floor or the gap between two slices. Write the floor as dots.",
                row.line,
            )
    joined = ("".join(cell or "." for cell in cells) * any(cells) for cells in split)
    return [Row(row.line, cells) for row, cells in zip(rows, joined, strict=True)]


def split_pasted_rows(source: Source, rows: list[Row]) -> list[Row]:
    """Split the rows of a maze that was copied from a web page. A web page joins rows with spaces:
    all of a cube's, or those of each slice."""
    lines = [(row.line, row.cells.split()) for row in rows if row.cells.strip()]
    if any(len(words) < 2 or min(map(len, words)) < 2 for _, words in lines):
        return [Row(row.line, row.cells.strip()) for row in rows]
    if len(lines) == 1:
        line, words = lines[0]
        side = len(words[0])
        if len(words) != side * side or set("".join(words[:side])) != {"0"}:
            raise source.error(
                "the rows are all on one line, and do not make a walled cube. "
                "Put each row on a line of its own, with a blank line between slices.",
                line,
            )
        lines = [(line, words[top : top + side]) for top in range(0, len(words), side)]
    return [Row(line, cells) for line, words in lines for cells in (*words, "")]


def in_slices(source: Source, rows: list[Row]) -> list[list[Row]]:
    slices = [list(run) for filled, run in groupby(rows, lambda row: bool(row.cells)) if filled]
    for level in slices:
        if len(level) != len(slices[0]):
            raise source.error(
                f"the slice that starts here has {counted(len(level), 'row')}, and the first has "
                f"{len(slices[0])}. Make them equal, with blank lines only between slices.",
                level[0].line,
            )
    return slices
