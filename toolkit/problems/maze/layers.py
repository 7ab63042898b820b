"""Graphs over (cell, permeability used), built from arrays with no search in Python."""

from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.errors import too_many_states
from toolkit.model import Array, ProblemGraph
from toolkit.model.looks import Cell, Terrain
from toolkit.problems.maze.grid import STRAIGHT_COST, Grid


class Position(NamedTuple):
    """A maze's state: a cell, counted from 0, and how many permeable cells were entered."""

    cell: Cell
    used: int


class Layers:
    """Searches on the plain graph of cells bound which states can matter, at any budget."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        progress.report("Linking cells", 0, 4)
        self.cells = grid.graph()
        permeable = grid.terrain.ravel()[grid.open_cells] == Terrain.PERMEABLE
        self.tolls = permeable[self.cells.heads].astype(np.int64)
        self.costs = 1 if self.cells.costs is None else self.cells.costs

    @cached_property
    def fewest_before(self) -> Array:
        """The fewest permeable cells on any way from the start to each cell."""
        progress.report("Linking cells", 1, 4)
        if not self.tolls.any():
            return np.where(self.cells.distances == inf, inf, 0)
        return self.cells.from_start(self.tolls)

    @cached_property
    def fewest_after(self) -> Array:
        progress.report("Linking cells", 2, 4)
        if not self.tolls.any():
            return np.where(self.cost_after == inf, inf, 0)
        return self.cells.to_goals(self.tolls)

    @cached_property
    def most_before(self) -> Array:
        """The most permeable cells on any *shortest* way from the start to each cell.

        No shortest path arrives having used more: a shorter way there would also use less.
        """
        progress.report("Linking cells", 3, 4)
        if not self.tolls.any():
            return np.zeros(self.cells.size)
        rebated = self.cells.from_start(np.where(self.cells.tight, self.costs - self.tolls, inf))
        reached = rebated != inf
        return np.where(reached, self.cells.distances, 0) - np.where(reached, rebated, 0)

    @cached_property
    def cost_after(self) -> Array:
        return self.cells.to_goals(self.cells.costs)

    @cached_property
    def least_budget(self) -> int | None:
        """The budget that a solution needs, or None where no budget helps."""
        least = self.fewest_before[self.cells.goals].min()
        return None if least == inf else int(least)

    @cached_property
    def last_useful_budget(self) -> int:
        if self.cells.least_cost is None:
            return 0
        goals = self.cells.goals
        return int(
            self.most_before[goals[self.cells.distances[goals] == self.cells.least_cost]].max()
        )

    def whole(self, budget: int, limit: int) -> ProblemGraph:
        low = self.fewest_before
        # Stepping in and out of any permeable cell uses up as much as one likes.
        can_spend = self.tolls[low[self.cells.tails] != inf].any()
        high = np.full(len(low), min(budget, 2 * limit + len(low)) if can_spend else 0)
        return self._build(low, high, np.arange(len(self.tolls)), limit).reachable()

    def corridor(self, budget: int, limit: int) -> ProblemGraph:
        """Keep the moves on paths within a slack of the unlimited optimum, and widen the slack
        until the length found is itself within it. The first path that fits may be too long."""
        cells, optimum = self.cells, self.cells.least_cost
        if optimum is None or budget < (self.least_budget or 0):
            assert self.grid.start
            return ProblemGraph.dead_end(Position(self.grid.start, 0))
        low = self.fewest_before
        high = np.minimum(self.most_before, min(budget, cells.size) - self.fewest_after)
        cell_slack = cells.distances + self.cost_after - optimum
        edge_slack = (
            cells.distances[cells.tails] + self.costs + self.cost_after[cells.heads] - optimum
        )
        widths = np.maximum(high - low + 1, 0)
        slack: float = 0
        while True:
            near = np.where(cell_slack <= slack, high, -1)
            graph = self._build(low, near, np.flatnonzero(edge_slack <= slack), limit)
            excess = inf if graph.least_cost is None else graph.least_cost - optimum
            if excess <= slack:
                return graph
            slack = min(excess, max(2 * slack, 2 * (STRAIGHT_COST if self.grid.diagonal else 1)))
            if widths.sum() <= min(limit, max(cells.size, 2 * widths[cell_slack <= slack].sum())):
                slack = inf  # pruning would save less than another round costs

    def _build(self, low: Array, high: Array, edges: Array, limit: int) -> ProblemGraph:
        """The states with low[cell] <= used <= high[cell], joined along the given cell edges.

        A cell's states are numbered in a run, so each cell edge gives a run of state edges.
        """
        cells, kept = self.cells, low <= high
        low, high = np.where(kept, low, 0).astype(int), np.where(kept, high, -1).astype(int)
        widths = high - low + 1
        if widths.sum(dtype=float) > limit:
            raise too_many_states(limit, "the maze's graph at this budget")
        ends = np.cumsum(widths)
        zero = ends - widths - low  # state (cell, used) is vertex zero[cell] + used
        tails, heads, tolls = cells.tails[edges], cells.heads[edges], self.tolls[edges]
        first = np.maximum(low[tails], low[heads] - tolls)
        runs = np.maximum(np.minimum(high[tails], high[heads] - tolls) - first + 1, 0)
        state_tails = _runs(zero[tails] + first, runs)

        def position(vertex: int) -> Position:
            cell = int(ends.searchsorted(vertex, "right"))
            return Position(self.grid.cell(cell), vertex - int(zero[cell]))

        return ProblemGraph(
            size=int(ends[-1]),
            tails=state_tails,
            heads=state_tails + np.repeat(zero[heads] + tolls - zero[tails], runs),
            moves=np.repeat(cells.moves[edges], runs),
            labels=cells.labels,
            state=position,
            start=int(zero[cells.start]),
            goals=_runs((zero + low)[cells.goals], widths[cells.goals]),
            costs=None if cells.costs is None else np.repeat(cells.costs[edges], runs),
            spent=_runs(low, widths),
        )


def _runs(firsts: Array, lengths: Array) -> Array:
    """range(first, first + length) for each pair, end to end."""
    values = np.repeat(firsts - np.cumsum(lengths) + lengths, lengths)
    values += np.arange(len(values))
    return values
