"""Mazes written a character to a cell, with blank lines between slices."""

import re
from collections import Counter

import numpy as np

from toolkit.model import Array
from toolkit.problems.maze.tiles import Role, Tile
from toolkit.reading.maze.formats.rows import (
    Row,
    in_slices,
    maze_rows,
    require_no_inner_title,
    split_pasted_rows,
    typed,
    without_gaps,
)
from toolkit.reading.maze.inferred_legend import with_inferred_legend
from toolkit.reading.maze.legend import DEFAULT_SYMBOLS, Symbols, tiles_by_character
from toolkit.reading.maze.marked_grid import MarkedGrid
from toolkit.reading.maze.options import MazeOptions
from toolkit.reading.source import Source

CONTEST_MARKS = frozenset("0-.PpSsGgEe \t")


def may_be_from_tiled(source: Source) -> bool:
    """Return whether a text begins as the Tiled editor's files do: as XML, JSON or a CSV of
    numbers."""
    return bool(re.match(r"\s*([<{]|-?[0-9]+ *[,;\t])", source.text))


def read_marks(source: Source, options: MazeOptions) -> MarkedGrid:
    """Read a text maze: find its rows, remove indents and gaps, split it into slices, and infer
    the meanings of the characters that the legend lacks."""
    symbols = tiles_by_character(source, options.legend, source.text)
    text = typed(source.text, symbols)
    rows = maze_rows(text, symbols, not options.is_inline)
    _require_no_wrong_size(source, rows)
    require_no_inner_title(source, rows, symbols)
    rows = without_gaps(source, rows, symbols)
    # The contest's alphabet has no space, so there a space comes from pasting.
    has_usual_meanings = all(
        DEFAULT_SYMBOLS.get(mark) == symbols[mark] for mark in symbols if mark in text
    )
    if (
        has_usual_meanings
        and "-" in text
        and CONTEST_MARKS.issuperset("".join(row.cells for row in rows[:50]))
    ):
        rows = split_pasted_rows(source, rows)
    else:
        symbols.setdefault(" ", Tile(Role.FLOOR))
    marks = set().union(*(row.cells.rstrip() for row in rows))
    spaces_are_floor = " " in symbols and (" " in marks or not _may_have_floor(marks, symbols))
    if " " in symbols:
        _require_no_row_of_spaces(source, rows)
    if not options.legend and {"-", "."} <= marks:
        _require_no_rule(source, rows)
    slices = in_slices(source, _squared(source, rows, spaces_are_floor))
    rows = [row for slice_rows in slices for row in slice_rows]
    cells = "".join(row.cells for row in rows)
    names = sorted(marks | {" "} if " " in cells else marks - {" "})
    # Replace each character by its index in `names`, and read those as 16-bit numbers.
    cells = cells.translate({ord(name): number for number, name in enumerate(names)})
    numbers = np.frombuffer(cells.encode("utf-16-le"), np.uint16)
    numbers = numbers.reshape(len(slices), len(slices[0]), -1)
    marked = MarkedGrid(source, numbers, names, symbols, "character", [row.line for row in rows])
    marked = with_inferred_legend(marked, options)
    if spaces_are_floor:
        terrain = np.array([marked.symbols[name].ground for name in names])[numbers]
        _require_clear_margins(source, text.split("\n"), rows, terrain)
    return marked


def _may_have_floor(marks: set[str], symbols: Symbols) -> bool:
    """Return whether some mark other than a space is floor, or may yet be inferred to be. An
    unknown mark may be, if a wall or a second unknown mark stands beside it. So may 0."""
    tiles = [symbols.get(mark) for mark in marks - {" "}]
    return (
        Tile(Role.FLOOR) in tiles
        or (None in tiles and tiles.count(None) + tiles.count(Tile(Role.WALL)) > 1)
        or "0" in marks
    )


def _require_no_wrong_size(source: Source, rows: list[Row]) -> None:
    """Refuse a first row that looks like a size, such as `5 7`. A correct size was already
    dropped."""
    first, *others = [row.cells.strip() for row in rows[:3] if row.cells.strip()] or [""]
    if others and re.fullmatch("[0-9]+( +[0-9]+){1,2}", first) and len(first) != len(others[0]):
        raise source.error(
            "this line is neither a row nor the size of the maze below it. Correct or delete it.",
            rows[0].line,
        )


def _require_no_row_of_spaces(source: Source, rows: list[Row]) -> None:
    """Refuse a line of spaces as wide as the maze, which could be floor or could divide two
    slices."""
    width = max((len(row.cells.rstrip()) for row in rows), default=0)
    for line, cells in rows:
        if cells.isspace() and len(cells) >= width > 0:
            raise source.error(
                "this line of spaces could be a row of floor or the gap between two slices. "
                "Write the floor as dots, or empty the line.",
                line,
            )


def _require_no_rule(source: Source, rows: list[Row]) -> None:
    """Refuse a line of dashes where the floor is dots, as it may underline a title or divide two
    slices."""
    dashed = [row for row in rows if "-" in row.cells]
    if all(set(row.cells.strip()) == {"-"} for row in dashed):
        raise source.error(
            "this line of dashes could be a row of floor, or a rule. "
            "Write it as dots, or empty it.",
            dashed[0].line,
        )


def _require_clear_margins(
    source: Source, lines: list[str], rows: list[Row], terrain: Array
) -> None:
    """Where a space means floor, refuse spaces all along the maze's outside if they join two or
    more open cells of its border, since they could then be a way round. `lines` are the file's
    lines, and `terrain` is 0 for a wall, by slice, row and column."""
    written, width = [lines[row.line - 1] for row in rows], terrain.shape[2]
    indent = min(len(line) - len(line.lstrip()) for line in written)
    above, below = (["", *lines, ""][line] for line in (rows[0].line - 1, rows[-1].line + 1))
    # For each side: whether spaces run all along it, and the terrain of the cells on that edge.
    margins = {
        "left of": (indent > 0, terrain[:, :, 0]),
        "right of": (all(len(line) > indent + width for line in written), terrain[:, :, -1]),
        "above": (above.isspace() and len(above) >= width, terrain[0, 0]),
        "below": (below.isspace() and len(below) >= width, terrain[-1, -1]),
    }
    exits = {side: np.count_nonzero(edge) for side, (spaced, edge) in margins.items() if spaced}
    if sum(exits.values()) > 1:
        side = max(exits, key=exits.__getitem__)
        raise source.error(
            f"the spaces {side} the maze could be floor or a margin. "
            "Write the floor as dots, or remove those spaces.",
            rows[-1 if side == "below" else 0].line,
        )


def _squared(source: Source, rows: list[Row], spaces_are_floor: bool) -> list[Row]:
    """Return the rows, all of one width, or refuse one that has another. A blank line stays
    empty. With `spaces_are_floor`, a row keeps its trailing spaces, and gets back those that an
    editor trimmed from an opening in the right wall."""
    trimmed = [row.cells.rstrip() for row in rows]
    if not (widths := [len(cells) for cells in trimmed if cells]):
        raise source.error("the file holds no cells. Write the maze's rows, one to a line.")
    width = max(widths) if spaces_are_floor else Counter(widths).most_common(1)[0][0]
    # Up to two short rows in a walled maze are openings in its right wall, whose spaces an editor
    # trimmed. A row that is short by just one cell is more likely a typo.
    is_walled = len(set(trimmed[0]) - {" "}) == 1 and widths[0] == widths[-1] == width
    has_openings = is_walled and len(widths) - widths.count(width) <= 2 and width - 1 not in widths
    squared = []
    for (line, written), cells in zip(rows, trimmed, strict=True):
        if spaces_are_floor and cells:
            cells = cells.ljust(width if has_openings else min(width, len(written)))
        if cells and len(cells) != width:
            raise source.error(
                f"this row has {len(cells)} cells, and others have {width}. "
                "Make all rows equally long; write floor at the end of a row as a dot.",
                line,
            )
        squared.append(Row(line, cells))
    return squared
