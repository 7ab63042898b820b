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
    """Find the cells and the walls between them, or return None if the picture is not drawn with
    thin walls. `is_wall` says which pixels are wall, and is cropped to the outer wall."""
    thickness = max(_usual_run(is_wall), _usual_run(is_wall.T))
    across, down = _lines(is_wall.T, thickness), _lines(is_wall, thickness)
    if across is None or down is None:
        return None
    # `across` and `down` are the pixels of the horizontal and the vertical grid lines. A wall is
    # sampled at the middle of a cell's side, and a post where two inner lines cross.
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
    """Return each cell's fences, which are bit flags for a wall on its east and south sides.
    Also return the cells just inside the outer wall's openings, if there are exactly two.

    `beside[r, c]` says whether cell (r, c) has a wall on its left, and `above[r, c]` whether it
    has one above. They have one more column and one more row, for the right and the bottom
    border.
    """
    fences = Fence.EAST.value * beside[:, 1:] + Fence.SOUTH.value * above[1:]
    # `gaps` counts each cell's openings in the outer wall.
    gaps = np.zeros(fences.shape, int)
    for edge in (0, -1):
        gaps[edge] += ~above[edge]
        gaps[:, edge] += ~beside[:, edge]
    cells = [(0, row, column) for row, column in np.argwhere(gaps)[:3].tolist()]
    openings = cells if gaps.sum() == len(cells) == 2 else []
    return fences.astype(np.uint8), openings


def _usual_run(is_wall: Array) -> int:
    """Return the commonest length of a horizontal run of wall pixels, which is a wall's
    thickness."""
    # Runs begin at the even entries of `changes`, and end at the odd ones.
    changes = np.flatnonzero(np.diff(is_wall, prepend=False, append=False))
    return int(np.bincount(changes[1::2] - changes[::2]).argmax())


def _lines(is_wall: Array, thickness: int) -> Array | None:
    """Return the pixel column at the middle of each vertical grid line, or None if the vertical
    walls lie on no even grid. `thickness` is a wall's, in pixels."""
    longer = 2 * thickness + 1  # than a crossing wall is thick
    if len(is_wall) <= longer:
        return None
    # `above[y, x]` counts the wall pixels above row y in column x. A column has a vertical wall if
    # `longer` pixels in a row are all wall.
    above = np.cumsum(np.pad(is_wall, ((1, 0), (0, 0))), axis=0, dtype=np.int32)
    has_wall = (above[longer:] - above[:-longer] == longer).any(axis=0)
    # Each run of such columns is one grid line, and `found` has their middles.
    edges = np.flatnonzero(np.diff(has_wall, prepend=False, append=False))
    found = (edges[::2] + edges[1::2] - 1) / 2
    gaps = np.diff(found)
    if len(gaps) < 2 or gaps.min() < (1 + NARROWEST) * thickness:
        return None
    # A line may have no wall on it, and a scaled picture's cells differ by a pixel.
    cell_width = gaps[gaps < 1.5 * gaps.min()].mean()
    # `steps[i]` is how many cells `found[i]` lies from the first line. Lines between are filled in.
    steps = np.append([0], np.cumsum((gaps / cell_width).round()))
    lines: Array = np.interp(np.arange(steps[-1] + 1), steps, found).astype(int)
    is_even = np.ptp(np.diff(lines)) <= 2
    margin = max(lines[0], len(has_wall) - lines[-1] - 1)
    return lines if is_even and margin <= thickness and len(lines) > FEWEST_CELLS else None


def _sides_are_whole(is_wall: Array, across: Array, down: Array, thickness: int) -> bool:
    """Return whether each vertical side of a cell is all wall or all open, and no cell has wall
    pixels inside it. `across` has the pixel rows of the horizontal grid lines, and `down` the
    pixel columns of the vertical ones."""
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
