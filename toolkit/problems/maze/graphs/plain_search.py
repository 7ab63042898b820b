"""Builds the graph of (cell, permeability used) for a maze that has no game tiles.

`frontiers.py` or `ranges.py` finds the amounts used that matter at each cell. Both then call
`layered_graph` in `toolkit/search/layers.py`, which makes a vertex for each such pair.
"""

from functools import cached_property
from math import floor, inf

from toolkit.model import Exact, ProblemGraph
from toolkit.problems.maze.graphs.frontiers import search_frontiers
from toolkit.problems.maze.graphs.ranges import RangeSearch
from toolkit.problems.maze.grid import Grid
from toolkit.search.budgets import Budget, BudgetSearch


class PlainMazeSearch(BudgetSearch):
    """Takes the frontier search where it suits the maze, and otherwise the search for ranges."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    @cached_property
    def ranges(self) -> RangeSearch:
        return RangeSearch(self.grid)

    @cached_property
    def _without_budget(self) -> RangeSearch:
        """With nothing to spend, the permeable walls are solid, which leaves a smaller maze."""
        return (
            RangeSearch(self.grid.with_solid_walls())
            if self.grid.has_permeable_walls
            else self.ranges
        )

    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        """Return a graph that holds the paths at most `slack` longer than the shortest or, if
        `slack` is None, every reachable state."""
        max_walls = _max_walls(budget)
        if slack is None:
            return self.ranges.whole_graph(max_walls, limit)
        if not slack and (graph := search_frontiers(self.grid, max_walls, limit)):
            return graph
        search = self.ranges if max_walls else self._without_budget
        return search.within(max_walls, int(search.cells.unit.cost(slack)), limit)

    def least_budget(self, limit: int) -> Budget:
        return self.ranges.on_any_path.least_budget

    def pareto_front(self, budget: Budget, limit: int) -> ProblemGraph:
        graph = search_frontiers(self.grid, _max_walls(budget), limit, every_budget=True)
        return graph or super().pareto_front(budget, limit)

    def last_useful_budget(self, limit: int) -> Exact:
        """Return a budget past which no more helps: the most permeable walls on any path that is
        shortest when there is no limit."""
        if self.ranges.cells.least_cost is None:
            return 0
        return int(self.ranges.on_direct_ways.most_from_start[self.ranges.cells.goals].max())

    def from_vertex(self, vertex: int, budget: Budget | None, limit: int) -> ProblemGraph:
        if _max_walls(budget) and self.grid.has_permeable_walls:
            return self.ranges.from_vertex(vertex, _max_walls(budget), limit)
        return self._toll_free.with_ends(vertex, [])

    @cached_property
    def _toll_free(self) -> ProblemGraph:
        """The graph of the cells, without the moves into permeable walls."""
        return self.ranges.cells.with_edges(self.ranges.tolls == 0)


def _max_walls(budget: Budget | None) -> float:
    """Return how many permeable walls a budget pays for: 2 for 2.5, and `inf` for None."""
    return inf if budget is None or budget == inf else floor(budget)
