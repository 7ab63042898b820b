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
TITLE_LINES = 5  # so many lines at each end of a file may be words
# What web pages and word processors make of runs of hyphens, dots and spaces; and the sign that
# asks for an emoji's colours.
TYPESET = {"–": "--", "—": "---", "…": "...", "\xa0": " ", "\ufe0f": ""}


class Row(NamedTuple):
    line: int
    cells: str


def typed(text: str, symbols: Symbols) -> str:
    """Undo a word processor's replacements, such as `…` for `...`, except of marks in the
    legend."""
    for mark, plain in TYPESET.items():
        if mark not in symbols:
            text = text.replace(mark, plain)
    return text


def maze_rows(
    text: str, symbols: Symbols, may_have_title: bool = True, is_sample: bool = False
) -> list[Row]:
    """Return the maze's lines, without the titles, notes and blank lines around it. A line of
    numbers above it, such as its size `5 7`, is dropped too, unless it proves to be a row. That
    is not checked if the text is only the start of a file (`is_sample`)."""
    rows = [Row(line, cells) for line, cells in enumerate(text.split("\n"), 1)]
    non_blank = [row for row in rows if row.cells.strip()] or rows
    if not may_have_title:
        return rows[non_blank[0].line - 1 : non_blank[-1].line]
    number_lines = [row for row in non_blank[:TITLE_LINES] if _may_be_size_line(row, rows, symbols)]
    while True:
        maze = _between_titles(rows, non_blank, number_lines, symbols)
        if is_sample or all(_is_size_or_title(line, maze) for line in number_lines):
            return maze
        number_lines.pop()


def _between_titles(
    rows: list[Row], non_blank: list[Row], number_lines: list[Row], symbols: Symbols
) -> list[Row]:
    """Return the rows between the words above the maze and those below it. `non_blank` are the
    rows that hold anything, and `number_lines` are lines at the top, such as `5 7`, to be left
    out too."""
    opening = [row for row in non_blank[:TITLE_LINES] if row not in number_lines] or non_blank[:1]
    closing = non_blank[-TITLE_LINES:][::-1]
    # Where all of those lines look like words, they are taken for rows of the maze.
    first = next((row for row in opening if not _is_prose(row, symbols)), opening[0])
    last = next((row for row in closing if not _is_prose(row, symbols)), closing[0])
    top = first.line - 1  # lines count from 1, and the maze is `rows[top:bottom]`
    bottom = max(top + 1, last.line)
    # A line that is as wide as the row beside it is no title, whatever it spells.
    while (
        top > 0
        and rows[top - 1] not in number_lines
        and _is_row_beside(rows[top - 1], rows[top], symbols)
    ):
        top -= 1
    while bottom < len(rows) and _is_row_beside(rows[bottom], rows[bottom - 1], symbols):
        bottom += 1
    return rows[top:bottom]


def _is_size_or_title(line: Row, maze: list[Row]) -> bool:
    """Return whether a line of numbers is no row of the maze below it. That is so if it gives
    the maze's size in any order, or is one number that would not fit as a row, such as a level's
    number."""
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
    """Return whether a line is words or a Markdown code fence. It is words if at least half of
    it is letters or digits that the legend lacks, and those are varied."""
    marks = "".join(line.cells[:200].split())
    unknown = [mark for mark in marks if mark.isalnum() and mark not in symbols]
    # Two letters that recur may be a wall and a floor.
    is_word = marks.isalpha() and len(set(unknown)) == len(unknown) > 1
    is_varied = is_word or len(set(unknown)) > 2
    has_words = is_varied and 2 * len(unknown) >= len(marks)
    return has_words or marks.startswith("```")


def require_no_inner_title(source: Source, rows: list[Row], symbols: Symbols) -> None:
    """Refuse words that open a later slice, such as `Floor 2`, and are not as wide as its rows."""
    for above, row, below in zip(rows, rows[1:], rows[2:], strict=False):
        opens_slice = not above.cells.strip()
        if opens_slice and _is_prose(row, symbols) and not _is_row_beside(row, below, symbols):
            raise source.error(
                "this line looks like a title inside the maze. Delete it: slices are divided "
                "only by blank lines.",
                row.line,
            )


def _may_be_size_line(line: Row, rows: list[Row], symbols: Symbols) -> bool:
    """Return whether a line is one to three numbers, such as `5 7`, and is unlike the rows below
    it."""
    if not re.fullmatch(r"[1-9][0-9]{0,3}( +[1-9][0-9]{0,3}){0,2}", line.cells.strip()):
        return False
    below = [row.cells.strip() for row in rows[line.line : line.line + 50]]
    marks = set("".join(line.cells.split()))
    is_alike = (
        below[:1] and len(below[0]) == len(line.cells.strip()) and marks <= set("".join(below))
    )
    return bool(any(below) and not is_alike and not marks <= symbols.keys())


def _is_row_beside(line: Row, row: Row, symbols: Symbols) -> bool:
    """Return whether `line` belongs to the maze, given that its neighbour `row` does. It does if
    it is as wide or has as many comma-separated cells, unless it is a code fence or words
    outside a solid wall."""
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
    """Return how many columns lie from one cell to the next: 2 for `# . #`, and 1 for `#.#`."""
    stride = gcd(*{at for cells in rows[:50] for at, mark in enumerate(cells) if mark != " "}) or 1
    stride = 2 if stride % 2 == 0 else stride
    is_spread = 1 < stride <= WIDEST_STRIDE and not any(cells[1::stride].strip() for cells in rows)
    return stride if is_spread else 1


def _are_gaps(rows: list[str], symbols: Symbols) -> bool:
    """Return whether the spaces between cells were surely mere spacing, and not floor. `rows`
    have them removed already. They were if the top row is now a solid wall, or if no space is
    left and another mark can be the floor."""
    top, marks = rows[0].replace(" ", ""), set().union(*rows)
    # No one draws a wall as posts with a gap after each, so `# # #` shows that these are gaps.
    is_wall = symbols.get(top[0]) == Tile(Role.WALL) or top[0] not in symbols
    if is_wall and len(set(top)) == 1 and (top == rows[0] or len(top) > 2):
        return True
    has_floor = any(mark == "0" or symbols.get(mark) in (None, Tile(Role.FLOOR)) for mark in marks)
    return " " not in marks and has_floor


def _joined(source: Source, rows: list[Row], split: list[list[str]]) -> list[Row]:
    """Join the cells of a spreadsheet's rows into one string each. `split[i]` has the cells of
    `rows[i]`. An empty cell becomes `.`, the floor, and a wholly empty row stays empty."""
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
    """Split the rows at blank lines into the slices of a 3-D maze, which must be equally tall."""
    slices = [list(run) for is_row, run in groupby(rows, lambda row: bool(row.cells)) if is_row]
    for slice_rows in slices:
        if len(slice_rows) != len(slices[0]):
            raise source.error(
                f"the slice that starts here has {counted(len(slice_rows), 'row')}, and the first "
                f"has {len(slices[0])}. Make them equal, with blank lines only between slices.",
                slice_rows[0].line,
            )
    return slices
