"""Mazes written a character to a cell, with blank lines between slices."""

import re
from collections import Counter

import numpy as np

from toolkit.files.source import Source
from toolkit.model import Array
from toolkit.problems.maze.formats.legend import USUAL, Symbols, by_character
from toolkit.problems.maze.formats.marked_grid import MarkedGrid
from toolkit.problems.maze.formats.rows import (
    GAPS,
    Row,
    in_slices,
    maze_rows,
    split_pasted_rows,
    without_gaps,
)
from toolkit.problems.maze.tiles import Role, Tile

# What web pages and word processors make of runs of hyphens, dots and spaces.
TYPESET = {"–": "--", "—": "---", "…": "...", "\xa0": " "}


def recognises(source: Source) -> bool:
    """Return whether a text has mostly maze characters, or unbroken rows, which no table has."""
    if source.suffix in (".json", ".xml"):
        return False
    sample = source.text[:8192]
    rows = [row.cells.strip() for row in maze_rows(sample, by_character({}))]
    if 3 * len(rows) < sum(bool(line.strip()) for line in sample.split("\n")):
        return False  # mostly words, around a line of dashes
    marks = re.sub(f"[{GAPS}]", "", "".join(rows))
    if re.fullmatch(r"\+-[-+|_SGE]+", marks):
        return True  # drawn with lines; reading it says to give a legend
    known = sum(map(marks.count, "".join([*USUAL, *TYPESET])))
    if known >= 0.8 * len(marks) and re.search("[-0#█.P]|^[SsGg]+$", marks):
        return not re.search("[1-9]", marks) or known >= 0.95 * len(marks)
    below_title = sample[sample.index(rows[0]) :].split("\n")
    return known > 0 and not any(re.search(f'[{GAPS}|<{{"]', row.strip()) for row in below_title)


def may_be_from_tiled(source: Source) -> bool:
    return bool(re.match(r"\s*([<{]|-?[0-9]+ *[,;\t])", source.text))


def read_marks(source: Source, legend: Symbols, may_have_title: bool) -> MarkedGrid:
    text = source.text
    symbols = by_character(legend, text)
    for mark, typed in TYPESET.items():
        text = text if mark in symbols else text.replace(mark, typed)
    rows = without_gaps(source, maze_rows(text, symbols, may_have_title), symbols)
    # The contest's alphabet has no space, so there a space comes from pasting.
    if not legend and "#" not in text and "█" not in text and re.search("[-0]", text):
        rows = split_pasted_rows(source, rows)
    else:
        symbols.setdefault(" ", Tile(Role.FLOOR))
    marks = set().union(*(row.cells.rstrip() for row in rows))
    has_floor = any(symbols.get(mark) == Tile(Role.FLOOR) for mark in marks - {" "})
    spaces_count = " " in symbols and (" " in marks or not has_floor)
    if " " in symbols:
        _require_no_row_of_spaces(source, rows)
    if not legend and {"-", "."} <= marks:
        _require_no_rule(source, rows)
    slices = in_slices(source, _squared(source, rows, marks - symbols.keys(), spaces_count))
    rows = [row for level in slices for row in level]
    names = sorted(set().union(*(row.cells for row in rows)))
    cells = "".join(row.cells for row in rows).translate({ord(m): n for n, m in enumerate(names)})
    numbers = np.frombuffer(cells.encode("utf-16-le"), np.uint16)
    shape, lines = (len(slices), len(slices[0]), -1), [row.line for row in rows]
    numbers = numbers.reshape(shape)
    if spaces_count:
        terrain = np.array([symbols[name].ground for name in names])[numbers]
        _require_clear_margins(source, text.split("\n"), rows, terrain)
    return MarkedGrid(source, numbers, names, symbols, "character", lines)


def _require_no_row_of_spaces(source: Source, rows: list[Row]) -> None:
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
    """Refuse spaces all along an open side where spaces are floor, as they could be a way round the
    maze."""
    written, width = [lines[row.line - 1] for row in rows], terrain.shape[2]
    indent = min(len(line) - len(line.lstrip()) for line in written)
    above, below = (["", *lines, ""][line] for line in (rows[0].line - 1, rows[-1].line + 1))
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


def _squared(source: Source, rows: list[Row], strangers: set[str], spaces_count: bool) -> list[Row]:
    """Return the rows, all of one width and of known characters. A blank line has no cells."""
    trimmed = [row.cells.rstrip() for row in rows]
    if not (widths := [len(cells) for cells in trimmed if cells]):
        raise source.error("the file holds no cells. Write the maze's rows, one to a line.")
    width = max(widths) if spaces_count else Counter(widths).most_common(1)[0][0]
    squared = []
    for (line, written), cells in zip(rows, trimmed, strict=True):
        if strangers and (unknown := strangers.intersection(cells)):
            column = min(map(cells.index, unknown))
            is_outermost = line in (rows[0].line, rows[-1].line)
            title = " If the line is a title, set it apart with an empty one." * is_outermost
            raise source.error(
                f"unknown character {cells[column]!r} in column {column + 1}. Use 0 or # for a "
                f"wall, - or . for floor, P, S and G, or give it a meaning with `legend=`.{title}",
                line,
            )
        cells = cells.ljust(min(width, len(written))) if spaces_count and cells else cells
        if cells and len(cells) != width:
            raise source.error(
                f"this row has {len(cells)} cells, and others have {width}. "
                "Make all rows equally long; write floor at the end of a row as a dot.",
                line,
            )
        squared.append(Row(line, cells))
    return squared
