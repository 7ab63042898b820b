"""A picture whose walls are thin lines on a grid, as in a printed maze.

+  +--+--+      Each wall is one side of a cell, from post to post. This maze has two rows of
|     |  |      three cells, and two openings: into its first cell, and out of its last.
+--+  +  +
|        |
+--+--+  +
"""

from typing import NamedTuple

import numpy as np

from toolkit.model import Array
from toolkit.model.looks import Cell, Fence

FEWEST_CELLS = 2  # each way
NARROWEST = 1.5  # a corridor's width, in thicknesses of a wall
FEWEST_POSTS = 0.6  # the share of the inner corners that a wall touches


class ThinWalls(NamedTuple):
    """`rows` and `columns` are the pixels at the cells' middles."""

    rows: Array
    columns: Array
    fences: Array
    openings: list[Cell]  # the cells inside the border's two openings, or none


def find_thin_walls(is_wall: Array) -> ThinWalls | None:
    """Return None for a picture that is drawn in any other way. `is_wall` has no margin."""
    thickness = max(_usual_run(is_wall), _usual_run(is_wall.T))
    across, down = _lines(is_wall.T, thickness), _lines(is_wall, thickness)
    if across is None or down is None:
        return None
    rows, columns = ((lines[1:] + lines[:-1]) // 2 for lines in (across, down))
    beside, above = is_wall[np.ix_(rows, down)], is_wall[np.ix_(across, columns)]
    posts = is_wall[np.ix_(across[1:-1], down[1:-1])]
    is_drawn_so = _sides_are_whole(is_wall, across, down, thickness) and _sides_are_whole(
        is_wall.T, down, across, thickness
    )
    if not is_drawn_so or posts.mean() < FEWEST_POSTS:
        return None
    return ThinWalls(rows, columns, *fences_and_openings(beside, above))


def fences_and_openings(beside: Array, above: Array) -> tuple[Array, list[Cell]]:
    """Return each cell's fences, and the cells inside the border's two openings, if it has two.

    `beside` says for each row of cells which upright lines have a wall there, and `above` says for
    each level line which columns have one.
    """
    fences = Fence.EAST.value * beside[:, 1:] + Fence.SOUTH.value * above[1:]
    gaps = np.zeros(fences.shape, int)
    for edge in (0, -1):
        gaps[edge] += ~above[edge]
        gaps[:, edge] += ~beside[:, edge]
    cells = [(0, row, column) for row, column in np.argwhere(gaps)[:3].tolist()]
    openings = cells if gaps.sum() == len(cells) == 2 else []
    return fences.astype(np.uint8), openings


def _usual_run(is_wall: Array) -> int:
    """Return the commonest number of dark pixels side by side, which is a wall's thickness."""
    changes = np.flatnonzero(np.diff(is_wall, prepend=False, append=False))
    return int(np.bincount(changes[1::2] - changes[::2]).argmax())


def _lines(is_wall: Array, thickness: int) -> Array | None:
    """Return the pixel column at the middle of each upright line of the grid, if there is one."""
    longer = 2 * thickness + 1  # than a crossing wall is thick
    if len(is_wall) <= longer:
        return None
    above = np.cumsum(np.pad(is_wall, ((1, 0), (0, 0))), axis=0, dtype=np.int32)
    has_wall = (above[longer:] - above[:-longer] == longer).any(axis=0)
    edges = np.flatnonzero(np.diff(has_wall, prepend=False, append=False))
    found = (edges[::2] + edges[1::2] - 1) / 2
    gaps = np.diff(found)
    if len(gaps) < 2 or gaps.min() < (1 + NARROWEST) * thickness:
        return None
    # A line may have no wall on it, and a scaled picture's cells differ by a pixel.
    cell_width = gaps[gaps < 1.5 * gaps.min()].mean()
    steps = np.append(0, np.cumsum((gaps / cell_width).round()))
    lines: Array = np.interp(np.arange(steps[-1] + 1), steps, found).astype(int)
    is_even = np.ptp(np.diff(lines)) <= 2
    margin = max(lines[0], len(has_wall) - lines[-1] - 1)
    return lines if is_even and margin <= thickness and len(lines) > FEWEST_CELLS else None


def _sides_are_whole(is_wall: Array, across: Array, down: Array, thickness: int) -> bool:
    """Return whether each upright side of a cell is all wall or all open, and each cell's inside
    open."""
    margin = thickness // 2 + 1
    is_inside = np.ones(is_wall.shape[1], bool)
    for line in down.tolist():
        is_inside[max(line - margin, 0) : line + margin + 1] = False
    for top, bottom in zip(across.tolist(), across[1:].tolist(), strict=False):
        first, last = top + margin + 1, bottom - margin
        strip = is_wall[first:last] if first < last else is_wall[[(top + bottom) // 2]]
        sides = strip[:, down]
        if strip[:, is_inside].any() or (sides != sides[0]).any():
            return False
    return True
