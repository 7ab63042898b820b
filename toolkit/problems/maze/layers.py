"""Graphs over (cell, permeability used), built from arrays with no search in Python."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.model.graph import runs
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import STRAIGHT_COST, Grid

MOST_STATES = 2**28  # so that states and moves have numbers of 32 bits


class Position(NamedTuple):
    """A maze's state: a cell, counted from 0, and how many permeable cells were entered. A game
    level adds a bit for each thing held, and the way of the last move."""

    cell: Cell
    used: int
    held: int = 0
    facing: str = ""


class Bounds:
    """How much of a budget can be used at each cell, by paths along the usable moves."""

    def __init__(self, cells: ProblemGraph, tolls: Array, usable: Array) -> None:
        self.cells, self.tolls, self.usable, self.free = cells, tolls, usable, not tolls.any()

    @cached_property
    def fewest_before(self) -> Array:
        """The fewest permeable cells on any way from the start to each cell."""
        if self.free:
            return np.where(self.cells.distances == inf, inf, 0)
        progress.report("Searching the cells", 1, 3)
        return self.cells.from_start(np.where(self.usable, self.tolls, inf))

    @cached_property
    def fewest_after(self) -> Array:
        progress.report("Searching the cells", 2, 3)
        return self.cells.to_goals(np.where(self.usable, self.tolls, inf))

    @cached_property
    def most_before(self) -> Array:
        """The most permeable cells on any *shortest* way from the start to each cell.

        No shortest path arrives having used more: a shorter way there would also use less.
        """
        cells = self.cells
        if self.free:
            return np.zeros(cells.size)
        costs = 1 if cells.costs is None else cells.costs
        rebates = np.where(cells.tight & self.usable, costs - self.tolls, inf)
        rebated = cells.from_start(rebates)
        return np.where(rebated != inf, cells.distances, 0) - np.where(rebated != inf, rebated, 0)

    @cached_property
    def least_budget(self) -> float:
        """The budget that a solution needs; `inf` where none helps."""
        return float(self.fewest_before[self.cells.goals].min())

    def limits(self, budget: int) -> tuple[Array, Array]:
        """The least and the most that a shortest path can have used at each cell."""
        if self.free:
            return self.fewest_before, np.where(_entered(self.cells, self.usable), 0, -1)
        low, left = self.fewest_before, min(budget, self.cells.size) - self.fewest_after
        return low, np.minimum(self.most_before, left)


class Layers:
    """Searches on the plain graph of cells bound which states can matter, at any budget.

    A move's *slack* is how much longer than the unlimited optimum a path along it must be.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid, self.cells = grid, replace(grid.graph(), bases=grid.open_cells)
        permeable = grid.terrain.ravel()[grid.open_cells] == Terrain.PERMEABLE
        self.tolls = permeable[self.cells.heads].view(np.int8)
        self.anywhere = Bounds(self.cells, self.tolls, np.ones(len(self.tolls), bool))

    @cached_property
    def slack(self) -> Array:
        cells = self.cells
        lengths = cells.distances[cells.tails] + cells.edge_costs + cells.remaining[cells.heads]
        slack: Array = lengths - (cells.least_cost or 0)
        return slack

    @cached_property
    def direct(self) -> Bounds:
        """For paths with no slack. These searches are smaller, and their bounds tighter."""
        return Bounds(self.cells, self.tolls, self.slack == 0)

    @cached_property
    def last_useful_budget(self) -> int:
        if self.cells.least_cost is None:
            return 0
        return int(self.direct.most_before[self.cells.goals].max())

    def whole(self, budget: int, limit: int) -> ProblemGraph:
        low = self.anywhere.fewest_before
        # Stepping in and out of any permeable cell uses up as much as one likes.
        can_spend = self.tolls[low[self.cells.tails] != inf].any()
        high = np.full(len(low), min(budget, 2 * limit + len(low)) if can_spend else 0)
        return self._build(low, high, self.anywhere.usable, limit).reachable()

    def corridor(self, budget: int, limit: int) -> ProblemGraph:
        """Where the budget forces a detour, widen the slack until the length found is itself
        within it. The first path that fits the budget may be too long."""
        cells, optimum = self.cells, self.cells.least_cost
        if optimum is not None and budget >= self.direct.least_budget:
            return self._build(*self.direct.limits(budget), self.slack == 0, limit)
        if optimum is None or budget < self.anywhere.least_budget:
            assert self.grid.start
            return ProblemGraph.dead_end(Position(self.grid.start, 0))
        low, high = self.anywhere.limits(budget)
        widths = np.maximum(high - low + 1, 0)
        slack: float = 2 * (STRAIGHT_COST if self.grid.diagonal else 1)
        while True:
            usable = self.slack <= slack
            near = _entered(cells, usable)
            if widths.sum() <= min(limit, max(cells.size, 2 * widths[near].sum())):
                # Pruning would save less than another round costs.
                return self._build(low, high, np.isfinite(self.slack), limit)
            graph = self._build(low, np.where(near, high, -1), usable, limit)
            excess = inf if graph.least_cost is None else graph.least_cost - optimum
            if excess <= slack:
                return graph
            slack = min(excess, 2 * slack)

    def spread(self, start: int, budget: int, limit: int) -> ProblemGraph:
        """Holds the shortest paths from a cell to every other."""
        other = copy(self)
        other.cells = self.cells.starting_at(start)
        bounds = Bounds(other.cells, self.tolls, self.anywhere.usable)
        high = np.minimum(bounds.most_before, min(budget, self.cells.size))
        return other._build(bounds.fewest_before, high, bounds.usable, limit)

    def within(self, budget: int, slack: int, limit: int) -> ProblemGraph:
        """A longer way may use more of the budget, but no more than it has moves off the floor."""
        cells, shortest = self.cells, self.corridor(budget, limit)
        if not slack or shortest.least_cost is None:
            return shortest
        usable = self.slack <= slack + shortest.least_cost - (cells.least_cost or 0)
        step, near = STRAIGHT_COST if self.grid.diagonal else 1, _entered(cells, usable)
        on_floor = cells.from_start(cells.edge_costs - step * self.tolls.astype(int))
        most = (np.where(near, cells.distances, 0) + slack - np.where(near, on_floor, 0)) // step
        high = np.maximum(most, self.anywhere.most_before) if self.tolls.any() else 0
        high = np.minimum(high, min(budget, cells.size + slack) - self.anywhere.fewest_after)
        return self._build(self.anywhere.fewest_before, np.where(near, high, -1), usable, limit)

    def _build(self, low: Array, high: Array, usable: Array, limit: int) -> ProblemGraph:
        return layered(self.cells, self.tolls, usable, low, high, limit)


def layered(
    cells: ProblemGraph, tolls: Array, usable: Array, low: Array, high: Array, limit: int
) -> ProblemGraph:
    """The states with low[cell] <= used <= high[cell], joined along the usable cell edges.

    A cell's states are numbered in a run, so each cell edge gives a run of state edges.
    """
    kept = low <= high
    low, high = np.where(kept, low, 0).astype(np.int32), np.where(kept, high, -1)
    if (high - low + 1).sum(dtype=float) > min(limit, MOST_STATES):
        raise too_many_states(min(limit, MOST_STATES), "the maze's graph at this budget")
    high = high.astype(np.int32)
    widths = high - low + 1
    ends = np.cumsum(widths, dtype=np.int32)
    zero = ends - widths - low  # state (cell, used) is vertex zero[cell] + used
    usable = usable & kept[cells.tails] & kept[cells.heads]
    cells, tolls = cells.with_edges(usable), tolls[usable]
    tails, heads = cells.tails, cells.heads
    first = np.maximum(low[tails], low[heads] - tolls)
    sizes = np.maximum(np.minimum(high[tails], high[heads] - tolls) - first + 1, 0)
    state_tails = runs(zero[tails] + first, sizes)
    state_heads = np.repeat(zero[heads] + tolls - zero[tails], sizes)
    state_heads += state_tails
    cell_of = cells.state
    assert cells.bases is not None

    def position(vertex: int) -> Position:
        cell = int(ends.searchsorted(np.int32(vertex), "right"))  # of its type, or all is converted
        return Position(cell_of(cell), vertex - int(zero[cell]))

    return ProblemGraph(
        size=int(ends[-1]),
        tails=state_tails,
        heads=state_heads,
        moves=np.repeat(cells.moves, sizes),
        labels=cells.labels,
        state=position,
        start=int(zero[cells.start]),
        goals=runs((zero + low)[cells.goals], widths[cells.goals]),
        costs=None if cells.costs is None else np.repeat(cells.costs, sizes),
        unit=cells.unit,
        spent=runs(low, widths),
        bases=np.repeat(cells.bases, widths),
    )


def _entered(cells: ProblemGraph, usable: Array) -> Array:
    """The start, and each cell that a usable move enters."""
    entered = np.zeros(cells.size, bool)
    entered[cells.heads[usable]] = entered[cells.start] = True
    return entered
