"""A text maze's rows, freed of what typing and pasting put around and between them."""

import re
from itertools import groupby
from math import gcd
from typing import NamedTuple

from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.legend import Symbols
from toolkit.reading.source import Source
from toolkit.wording import counted

GAPS = " ,;\t"
WIDEST_STRIDE = 3
# What web pages and word processors make of runs of hyphens, dots and spaces; and the sign that
# asks for an emoji's colours.
TYPESET = {"–": "--", "—": "---", "…": "...", "\xa0": " ", "\ufe0f": ""}


class Row(NamedTuple):
    line: int
    cells: str


def typed(text: str, symbols: Symbols) -> str:
    """Return a text as it was typed, before it was typeset."""
    for mark, plain in TYPESET.items():
        if mark not in symbols:
            text = text.replace(mark, plain)
    return text


def maze_rows(
    text: str, symbols: Symbols, may_have_title: bool = True, is_sample: bool = False
) -> list[Row]:
    """Return the lines without the blank ones, words and figures above and below the maze. In a
    sample of a text, figures are not checked against the maze's size."""
    rows = [Row(line, cells) for line, cells in enumerate(text.split("\n"), 1)]
    filled = [row for row in rows if row.cells.strip()] or rows
    if not may_have_title:
        return rows[filled[0].line - 1 : filled[-1].line]
    figures = [row for row in filled[:5] if _may_be_figures(row, rows, symbols)]
    while True:
        maze = _between_titles(rows, filled, figures, symbols)
        if is_sample or all(_stands_aside(line, maze) for line in figures):
            return maze
        figures.pop()


def _between_titles(
    rows: list[Row], filled: list[Row], figures: list[Row], symbols: Symbols
) -> list[Row]:
    firsts = [row for row in filled[:5] if row not in figures and not _is_prose(row, symbols)]
    lasts = [row for row in filled[-5:] if not _is_prose(row, symbols)]
    top = (firsts or [row for row in filled[:5] if row not in figures] or filled)[0].line - 1
    bottom = max(top + 1, (lasts or filled)[-1].line)
    # A line that is as wide as the row beside it is no title, whatever it spells.
    while (
        top > 0
        and rows[top - 1] not in figures
        and _is_row_beside(rows[top - 1], rows[top], symbols)
    ):
        top -= 1
    while bottom < len(rows) and _is_row_beside(rows[bottom], rows[bottom - 1], symbols):
        bottom += 1
    return rows[top:bottom]


def _stands_aside(line: Row, maze: list[Row]) -> bool:
    """Return whether a line of figures is no row of the maze below it. It is none if it gives the
    maze's size, or is one number that would not fit, such as that of a level."""
    numbers = sorted(map(int, line.cells.split()))
    slices = [
        [*run] for is_row, run in groupby(maze, lambda row: bool(row.cells.strip())) if is_row
    ]
    if not slices:
        return False
    height, first = len(slices[0]), slices[0][0].cells.strip()
    longest = max(len(row.cells.rstrip()) for row in slices[0])
    widths = {len(first), longest, len(re.sub(f"[{GAPS}]", "", first))}
    if len(numbers) > 1:
        sides = [height, len(slices)][: len(numbers) - 1]
        return any(numbers == sorted([*sides, width]) for width in widths)
    is_size = numbers[0] in (height, len(slices), *widths)
    could_be_a_row = len(line.cells.strip()) in widths or {*line.cells} & {*first} - {" "}
    return is_size or not could_be_a_row


def _is_prose(line: Row, symbols: Symbols) -> bool:
    marks = "".join(line.cells[:200].split())
    strangers = [mark for mark in marks if mark.isalnum() and mark not in symbols]
    # Two letters that recur may be a wall and a floor.
    is_word = marks.isalpha() and len(set(strangers)) == len(strangers) > 1
    is_varied = is_word or len(set(strangers)) > 2
    has_words = is_varied and 2 * len(strangers) >= len(marks)
    return has_words or marks.startswith("```")


def _may_be_figures(line: Row, rows: list[Row], symbols: Symbols) -> bool:
    """Return whether a line has figures such as `5 7`, and is not like the rows below it."""
    if not re.fullmatch(r"[1-9][0-9]{0,3}( +[1-9][0-9]{0,3}){0,2}", line.cells.strip()):
        return False
    below = [row.cells.strip() for row in rows[line.line : line.line + 50]]
    marks = set("".join(line.cells.split()))
    is_alike = (
        below[:1] and len(below[0]) == len(line.cells.strip()) and marks <= set("".join(below))
    )
    return bool(any(below) and not is_alike and not marks <= symbols.keys())


def _is_row_beside(line: Row, row: Row, symbols: Symbols) -> bool:
    is_walled_off = {*map(symbols.get, row.cells.strip())} == {Tile(Role.WALL)}
    # Words that mean nothing in a maze could not be its row, and behind its wall change nothing.
    is_aside = (
        is_walled_off and re.fullmatch(r"[\w :]+", line.cells) and re.search("[a-z]{3}", line.cells)
    )
    is_as_wide = len(line.cells.rstrip()) == len(row.cells.rstrip()) > 0 or (
        line.cells.count(",") == row.cells.count(",") > 1 and not re.search("[^, ]{2}", line.cells)
    )
    return is_as_wide and not is_aside and not line.cells.startswith("```")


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
    stride = _stride([cells[indent:] for cells in written]) if " " not in symbols else 1
    if stride > 1 and not _are_gaps([cells[indent::stride] for cells in written], symbols):
        if len(written) > 1:
            raise source.error(
                "the spaces could be floor, or gaps between the cells. "
                "Write the floor as dots, or remove the gaps.",
                rows[0].line,
            )
        stride = 1
    return [Row(row.line, row.cells[indent::stride]) for row in rows]


def _stride(rows: list[str]) -> int:
    """Return the columns from one cell to the next, which is 1 unless spaces stand between all."""
    stride = gcd(*{at for cells in rows[:50] for at, mark in enumerate(cells) if mark != " "}) or 1
    stride = 2 if stride % 2 == 0 else stride
    is_spread = 1 < stride <= WIDEST_STRIDE and not any(cells[1::stride].strip() for cells in rows)
    return stride if is_spread else 1


def _are_gaps(rows: list[str], symbols: Symbols) -> bool:
    """Return whether the spaces between the cells of these rows were surely no floor."""
    top, marks = rows[0].replace(" ", ""), set().union(*rows)
    # No one draws a wall as posts with a gap after each, so `# # #` shows that these are gaps.
    is_wall = symbols.get(top[0]) == Tile(Role.WALL) or top[0] not in symbols
    if is_wall and len(set(top)) == 1 and (top == rows[0] or len(top) > 2):
        return True
    has_floor = any(mark == "0" or symbols.get(mark) in (None, Tile(Role.FLOOR)) for mark in marks)
    return " " not in marks and has_floor


def _joined(source: Source, rows: list[Row], split: list[list[str]]) -> list[Row]:
    """Return the rows of a maze from a spreadsheet, where an empty cell is floor."""
    width = max(map(len, split))
    if all(len(cells) < width or not cells[-1] for cells in split):  # a separator ends the rows
        split = [cells[: width - 1] for cells in split]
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
