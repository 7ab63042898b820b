"""The graph whose vertices are a maze's open cells, built for all of them at once."""

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Array, ProblemGraph
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import Grid, Step, fence_bit, moved, straight_detours
from toolkit.problems.maze.position import PERMEABLE, Position
from toolkit.search.amounts import Amount

MOST_CELLS_PER_STATE = 10  # walls included, for each state that the limit allows


def cell_graph(grid: Grid) -> ProblemGraph:
    """Return every step between open cells. One into a permeable wall uses 1 of `PERMEABLE`."""
    padded = PaddedGrid(grid)
    # Vertex v is at index cells[v] of the padded grid, and `vertex` is the inverse of that.
    cells = np.flatnonzero(padded.terrain)
    vertex = np.zeros(len(padded.terrain), np.int32)
    vertex[cells] = np.arange(len(cells))
    steps = list(grid.steps.values())
    # Edge i leaves the vertex tails[i] by steps[moves[i]], and enters the index entered[i].
    tails, moves = np.nonzero(np.stack([padded.allows(cells, step) for step in steps], axis=1))
    entered = cells[tails] + np.array([padded.offset(step) for step in steps])[moves]
    amounts = {}
    if grid.has_permeable_walls:
        is_permeable = padded.terrain[entered] == Terrain.PERMEABLE.value
        amounts[PERMEABLE] = Amount(is_permeable.view(np.int8))
    return ProblemGraph(
        size=len(cells),
        tails=np.ascontiguousarray(tails),
        heads=vertex[entered].astype(np.int64),
        moves=moves.astype(np.int8),
        labels=list(grid.steps),
        state=lambda vertex: Position(grid.cell(vertex)),
        start=int(grid.vertices([grid.start])[0]) if grid.start else None,
        goals=grid.vertices(grid.goals),
        costs=np.array([*map(grid.step_cost, steps)])[moves] if grid.diagonal else None,
        unit=grid.unit(),
        amounts=amounts,
        places=grid.open_cells,
        bases=grid.open_cells,  # a state without what it has used is just its cell
    )


def check_cell_limit(grid: Grid, max_states: int) -> None:
    """Raise `TooLargeError` if the grid has too many cells to build their graph. A `max_states`
    below the default does not lower this limit."""
    limit = max(max_states, MAX_STATES)
    if np.count_nonzero(grid.terrain) > limit or grid.terrain.size > MOST_CELLS_PER_STATE * limit:
        raise too_many_states(limit, "the graph of the maze's cells")


class PaddedGrid:
    """The grid, flattened inside a shell of walls, so that a step is one added offset."""

    def __init__(self, grid: Grid) -> None:
        self.terrain = np.pad(grid.terrain, 1).ravel()
        self.fences = None if grid.fences is None else np.pad(grid.fences, 1).ravel()
        self.rows, self.columns = (side + 2 for side in grid.terrain.shape[1:])

    def offset(self, step: Step) -> int:
        """Return what a step of (slices, rows, columns) adds to a cell's index."""
        return int((step[0] * self.rows + step[1]) * self.columns + step[2])

    def index(self, cell: Cell) -> int:
        """Return the index in the padded grid of a cell of the original one."""
        return self.offset(moved(cell, (1, 1, 1)))

    def unpadded(self, indexes: Array) -> Array:
        """Convert indexes into the padded grid to places, which index the original one."""
        lines, columns = np.divmod(indexes, self.columns)
        slices, rows = np.divmod(lines, self.rows)
        places: Array = (
            ((slices - 1) * (self.rows - 2) + rows - 1) * (self.columns - 2) + columns - 1
        )
        return places

    def allows(self, cells: Array, step: Step) -> Array:
        """Return a mask of the cells from which a step can be taken. This is `Grid.obstacle` for an
        array."""
        targets = cells + self.offset(step)
        here, there = self.terrain[cells], self.terrain[targets]
        wall, water = Terrain.WALL.value, Terrain.WATER.value
        allowed: Array = (there != wall) & ((there != water) | (here == water))
        if step[1] and step[2]:  # a diagonal, which needs both ways round it to be free
            for first, second in straight_detours(step):
                sides = cells + self.offset(first)
                allowed &= self.allows(cells, first) & self.allows(sides, second)
                allowed &= self.terrain[sides] != Terrain.PERMEABLE
        elif self.fences is not None:
            # A thin wall is stored with the cell to its north or west, which has the lower index.
            allowed &= self.fences[np.minimum(cells, targets)] & fence_bit(step) == 0
        return allowed
