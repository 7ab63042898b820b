"""Additive pattern databases: a lower bound on the moves that a board of up to 16 cells needs.

The tiles are split into groups of up to six. A group's table holds, for every placement of its
tiles, the fewest of their moves that bring them home, where the other tiles move for nothing. A
move shifts one tile, so the groups' counts add up. A tile's *home* is its cell in the goal.

A placement's index has four bits for each tile's cell, the first tile lowest. A tile's position in
that order is its *slot*. Three tiles on the cells 2, 7 and 5 have the index 0x572.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from math import perm
from operator import add

import numpy as np
from platformdirs import user_cache_path

from toolkit import progress
from toolkit.errors import InputError
from toolkit.files import atomic_write
from toolkit.model import Array
from toolkit.problems.tiles.packing import BLANK, Cells, PackedTiles
from toolkit.search.packed.iterative_deepening import LowerBound

GROUP_SIZE = 6
UNSEEN = 255


def lower_bounds(packing: PackedTiles, goal: Cells) -> list[LowerBound]:
    """Return a bound for the board and, if it is square, another for its mirror image.

    Each view is turned to put the goal's blank top left, so that most goals share their tables.
    """
    cells = np.arange(packing.size).reshape(packing.height, packing.width)
    row, column = divmod(goal.index(BLANK), packing.width)
    if 2 * row >= packing.height:
        cells = np.flipud(cells)
    if 2 * column >= packing.width:
        cells = np.fliplr(cells)
    views = [view for view in (cells, cells.T) if view.shape[0] <= view.shape[1]]
    return [_bound_for_view(packing, goal, view) for view in views]


def _bound_for_view(packing: PackedTiles, goal: Cells, view: Array) -> LowerBound:
    """Return the bound for one view of the board. `view` holds the board's cell at each of the
    view's cells."""
    height, width = view.shape
    goal_in_view = [goal[cell] for cell in view.ravel()]
    homes = [home for home in _compact_order(height, width) if goal_in_view[home] != BLANK]
    groups = [
        tuple(homes[first : first + GROUP_SIZE]) for first in range(0, len(homes), GROUP_SIZE)
    ]
    tables = [_table(height, width, group) for group in groups]
    # All the groups' indexes lie side by side in one integer, to which a tile adds its cell times
    # its weight. parts[q][bits] is that sum for the board's q-th four cells, given their 16 bits.
    weights = np.zeros(16, np.uint64)
    for slot, home in enumerate(homes):
        weights[packing.tiles.index(goal_in_view[home])] = 1 << 4 * slot
    cell_in_view = np.zeros(16, np.uint64)
    cell_in_view[view.ravel()] = np.arange(view.size)
    tiles = np.arange(1 << 16)[:, None] >> np.arange(0, 16, 4) & 15
    parts = [(weights[tiles] @ cells).astype(np.int64) for cells in cell_in_view.reshape(4, 4)]

    def bound(boards: Array) -> Array:
        """Return, for each packed board, the sum of its groups' entries in their tables."""
        quarters = boards.astype("<u8", copy=False).view("<u2").reshape(-1, 4)
        indexes = reduce(add, (part.take(quarters[:, number]) for number, part in enumerate(parts)))
        moves: Iterator[Array] = (
            table.take(indexes >> 4 * GROUP_SIZE * number & len(table) - 1)
            for number, table in enumerate(tables)
        )
        return reduce(add, moves)

    return bound


def _compact_order(height: int, width: int) -> list[int]:
    """Return cells in an order whose runs of six are compact, which makes strong tables."""
    if (height, width) == (4, 4):
        return [15, 11, 7, 14, 10, 6, 13, 9, 5, 12, 8, 4, 0, 1, 2, 3]
    return sorted(range(height * width), key=lambda cell: -(cell % width))


@lru_cache(maxsize=8)
def _table(height: int, width: int, homes: tuple[int, ...]) -> Array:
    """Return the table for the tiles with these homes, from the cache on disk if it is there.
    Otherwise compute it, and try to save it."""
    name = f"patterns-2-{height}x{width}-{'-'.join(map(str, homes))}.npz"
    file = user_cache_path("graph-analysis-toolkit", appauthor=False) / name
    # The archive's checksum finds any damage, and whatever is wrong, the cure is to compute.
    with suppress(Exception), np.load(file) as archive:
        cached: Array = archive["moves"]
        if cached.shape == (16 ** len(homes),) and cached.dtype == np.uint8:
            return cached
    table = _compute_table(height, width, homes)
    with suppress(OSError, InputError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(file) as draft, draft.open("wb") as stream:
            np.savez(stream, moves=table)
    return table


def _compute_table(height: int, width: int, homes: tuple[int, ...]) -> Array:
    """Return, for each placement's index, the fewest moves of these tiles that bring them home.
    An index that no moves reach keeps UNSEEN.

    The search goes breadth first from the goal. A tile can slide only into the blank, so a state
    is a placement and the blank's cell. For placement p, `seen[p]` is the set of the blank's
    cells that were expanded, and `pending[p]` the set that waits to be. A set has a bit for each
    cell.
    """
    table = np.full(16 ** len(homes), UNSEEN, np.uint8)
    seen, pending = np.zeros((2, len(table)), np.uint16)
    all_cells = (1 << height * width) - 1
    not_first_column = sum(1 << cell for cell in range(height * width) if cell % width)
    bits = (1 << np.arange(16)).astype(np.uint16)
    # entered[step][cell] is the bit of `cell + step`, or 0 if that slide leaves the board.
    entered = {
        -1: (bits & not_first_column) >> 1,
        1: bits << 1 & not_first_column,
        -width: bits >> width,
        width: bits << width & all_cells,
    }
    # Begin with every tile at home, and the blank anywhere.
    pending[sum(home << 4 * slot for slot, home in enumerate(homes))] = all_cells
    depth = 0
    total = perm(height * width, len(homes))
    while len(frontier := np.flatnonzero(pending & ~seen)):
        progress.report("Computing a pattern table (once)", int(np.count_nonzero(seen)), total)
        table[frontier] = np.minimum(table[frontier], depth)
        # cells[slot][i] is where that tile is in the placement frontier[i].
        cells = [frontier >> 4 * slot & 15 for slot in range(len(homes))]
        free = all_cells & ~reduce(add, map(bits.take, cells)) & ~seen[frontier]
        blank_reach = pending[frontier] & free
        # Tiles outside the group move for nothing, so spread the blank over the free cells.
        before = None
        while not np.array_equal(blank_reach, before):  # type: ignore[arg-type]
            sideways = (blank_reach & not_first_column) >> 1 | blank_reach << 1 & not_first_column
            before, blank_reach = (
                blank_reach,
                (blank_reach | sideways | blank_reach >> width | blank_reach << width) & free,
            )
        seen[frontier] |= blank_reach
        pending[frontier], depth = 0, depth + 1
        # Slide each tile into each neighbouring cell that the blank reaches. That adds `step` to
        # the tile's four bits of the index, and leaves the blank on the tile's old cell.
        for slot, cell in enumerate(cells):
            for step, targets in entered.items():
                (movable,) = (blank_reach & targets.take(cell)).nonzero()
                pending[frontier.take(movable) + (step << 4 * slot)] |= bits.take(
                    cell.take(movable)
                )
    return table
