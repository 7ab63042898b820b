"""Finds, for each cell, the range of the budget that a path there can have used.

A few searches of igraph's on the cell graph give these ranges, and `layered_graph` makes a vertex
of each (cell, permeability used) within them. No state is searched in Python.

    S P . G      On a shortest path the third cell is reached with 1 used, and on the way round
    . . . #      with 0. No path that matters arrives with 2, however large the budget is.

The budget is how many permeable walls a path may enter. A move's *toll* is 1 if it enters one, and
otherwise 0. A `limit` is the most states that a graph may have.
"""

from functools import cached_property
from math import inf

import numpy as np

from toolkit import progress
from toolkit.model import Array, ProblemGraph
from toolkit.problems.maze.graphs.cell_graph import cell_graph
from toolkit.problems.maze.grid import COMPASS, Grid
from toolkit.problems.maze.position import PERMEABLE
from toolkit.search.layers import Ranges, layered_graph


class UsageBounds:
    """How many permeable walls a path can have entered at each cell, along the `usable` moves."""

    def __init__(self, cells: ProblemGraph, usable: Array) -> None:
        self.cells = cells
        self.usable = usable
        self.tolls = cells.amount(PERMEABLE).values
        self.is_toll_free = not self.tolls.any()

    @cached_property
    def fewest_from_start(self) -> Array:
        """The fewest permeable walls on any way from the start to each cell."""
        if self.is_toll_free:
            return np.where(self.cells.distances == inf, inf, 0)
        progress.report("Searching the cells", 1, 3)
        return self.cells.distances_from_start(np.where(self.usable, self.tolls, inf))

    @cached_property
    def fewest_to_goal(self) -> Array:
        """The fewest permeable walls on any way from each cell to a goal."""
        progress.report("Searching the cells", 2, 3)
        return self.cells.distances_to_goals(np.where(self.usable, self.tolls, inf))

    @cached_property
    def most_from_start(self) -> Array:
        """The most permeable walls on any *shortest* way from the start to each cell.

        No shortest path arrives having used more: a shorter way there would also use less.
        """
        cells = self.cells
        if self.is_toll_free:
            return np.zeros(cells.size)
        # All these ways are equally long, so the cheapest with a rebate for each wall has the most.
        costs = 1 if cells.costs is None else cells.costs
        rebated = cells.distances_from_start(
            np.where(cells.is_tight & self.usable, costs - self.tolls, inf)
        )
        # The length less the rebated length is the number of walls. A cell out of reach gets 0.
        return np.where(rebated != inf, cells.distances, 0) - np.where(rebated != inf, rebated, 0)

    @cached_property
    def least_budget(self) -> float:
        """The budget that a solution needs, or `inf` if none helps."""
        return float(self.fewest_from_start[self.cells.goals].min())

    def ranges(self, budget: float) -> Ranges:
        """Return the least and the most that a shortest path can have used at each cell."""
        # A cell is left out where its most is below its least, as -1 always is.
        if self.is_toll_free:
            return Ranges(
                self.fewest_from_start, np.where(_entered_mask(self.cells, self.usable), 0, -1)
            )
        affordable = min(budget, self.cells.size) - self.fewest_to_goal
        return Ranges(self.fewest_from_start, np.minimum(self.most_from_start, affordable))


class RangeSearch:
    """Builds a maze's graphs at any budget from the same few searches on its cells.

    `cells` is the graph of the open cells, which ignores the budget. Its `distances` are from
    the start, and its `remaining` are to a goal. `step_length` is the cost of one straight step.
    """

    def __init__(self, grid: Grid) -> None:
        self.cells, self.step_length = cell_graph(grid), grid.step_cost(COMPASS["N"])
        self.tolls = self.cells.amount(PERMEABLE).values
        self.on_any_path = UsageBounds(self.cells, np.ones(len(self.tolls), bool))

    @cached_property
    def excess(self) -> Array:
        """For each move: how much longer a path along it must be than the shortest path that has
        no limit on its budget."""
        cells = self.cells
        lengths = cells.distances[cells.tails] + cells.edge_costs + cells.remaining[cells.heads]
        excess: Array = lengths - (cells.least_cost or 0)
        return excess

    @cached_property
    def on_direct_ways(self) -> UsageBounds:
        """The bounds for paths with no excess. They are tighter, and quicker to find."""
        return UsageBounds(self.cells, self.excess == 0)

    def whole_graph(self, budget: float, limit: int) -> ProblemGraph:
        """Return the graph of every (cell, permeability used) that the start can reach."""
        low = self.on_any_path.fewest_from_start
        # Stepping in and out of any permeable wall uses up as much as one likes.
        can_spend = self.tolls[low[self.cells.tails] != inf].any()
        # An endless budget is cut to a number large enough that the graph would pass the limit.
        high = np.full(len(low), min(budget, 2 * limit + len(low)) if can_spend else 0)
        return _layered_graph_of(self.cells, Ranges(low, high), limit).reachable()

    def corridor(self, budget: float, limit: int) -> ProblemGraph:
        """Return a graph that holds the shortest paths within the budget. It is quickest to
        build where the budget allows a path as short as with no budget at all."""
        cells = self.cells
        if cells.least_cost is not None and budget >= self.on_direct_ways.least_budget:
            direct = self.on_direct_ways
            return _layered_graph_of(cells.with_edges(direct.usable), direct.ranges(budget), limit)
        if cells.least_cost is None or budget < self.on_any_path.least_budget:
            return ProblemGraph.unsolvable(cells.state(cells.start or 0))
        return self._with_detour(budget, cells.least_cost, limit)

    def _with_detour(self, budget: float, optimum: float, limit: int) -> ProblemGraph:
        """Return a graph that holds the shortest paths, where the budget forces a detour.

        Only moves of at most some excess are kept. That bound is raised until the path found is
        itself within it, since until then a shorter path might use a move that was left out.
        """
        cells, (low, high) = self.cells, self.on_any_path.ranges(budget)
        # For each cell: how many states it gives, one for each amount in its range.
        widths = np.maximum(high - low + 1, 0)
        max_excess: float = 2 * self.step_length
        while True:
            usable = self.excess <= max_excess
            near = _entered_mask(cells, usable)
            if widths.sum() <= min(limit, max(cells.size, 2 * widths[near].sum())):
                # Leaving out the far cells would save less than another round costs.
                return _layered_graph_of(
                    cells.with_edges(self.excess < inf), Ranges(low, high), limit
                )
            kept = Ranges(low, np.where(near, high, -1))
            graph = _layered_graph_of(cells.with_edges(usable), kept, limit)
            excess = inf if graph.least_cost is None else graph.least_cost - optimum
            if excess <= max_excess:
                return graph
            max_excess = min(excess, 2 * max_excess)

    def within(self, budget: float, slack: int, limit: int) -> ProblemGraph:
        """Return a graph that holds every path that keeps to the budget, and is at most `slack`
        longer than the shortest such path."""
        cells = self.cells
        bounds = self.on_any_path
        shortest = self.corridor(budget, limit)
        if not slack or shortest.least_cost is None:
            return shortest
        # Keep the moves that can lie on so short a path, and the cells that they enter.
        usable = self.excess <= slack + shortest.least_cost - (cells.least_cost or 0)
        near = _entered_mask(cells, usable)
        # For each cell, find the most walls that such a path can have entered. One that has entered
        # more than any shortest way there could take that way instead, so it arrives at most
        # `slack` late. If it arrives within 10 steps, of which 7 must be on floor, 3 can be walls.
        least_on_floor = cells.distances_from_start(
            cells.edge_costs - self.step_length * self.tolls.astype(int)
        )
        left_for_walls = (
            np.where(near, cells.distances, 0) + slack - np.where(near, least_on_floor, 0)
        )
        high = (
            np.maximum(left_for_walls // self.step_length, bounds.most_from_start)
            if self.tolls.any()
            else 0
        )
        # Enough of the budget must be left to reach a goal. A `high` of -1 leaves a cell out.
        high = np.minimum(high, min(budget, cells.size + slack) - bounds.fewest_to_goal)
        kept = Ranges(bounds.fewest_from_start, np.where(near, high, -1))
        return _layered_graph_of(cells.with_edges(usable), kept, limit)

    def from_vertex(self, vertex: int, budget: float, limit: int) -> ProblemGraph:
        """Return a graph that holds the shortest paths from one cell to every other."""
        bounds = UsageBounds(self.cells.with_ends(vertex, []), self.on_any_path.usable)
        high = np.minimum(bounds.most_from_start, min(budget, self.cells.size))
        return _layered_graph_of(bounds.cells, Ranges(bounds.fewest_from_start, high), limit)


def _layered_graph_of(cells: ProblemGraph, kept: Ranges, limit: int) -> ProblemGraph:
    """Return the graph with a vertex for each cell and each amount used in its `kept` range."""
    return layered_graph(cells, cells.amount(PERMEABLE), kept, limit)


def _entered_mask(cells: ProblemGraph, usable: Array) -> Array:
    """Return a mask of the start and of each cell that a usable move enters."""
    entered = np.zeros(cells.size, bool)
    entered[cells.heads[usable]] = entered[cells.start] = True
    return entered
