"""A breadth-first search of a plain maze, in which each numpy call takes a whole frontier.

A *visit* is a cell at some number of moves from the start, with the least and the most of the
budget that can have been used by then. An amount is dropped where the cell was reached sooner with
no more used, since that earlier visit dominates it. Cells beyond the budget are never visited.

The budget is how many permeable walls a path may enter, and a cell's *toll* is 1 if it is one. If a
cell is reached in 4 moves with 2 used, a visit in 6 moves is kept only with 0 or 1 used.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from toolkit import progress
from toolkit.model import Array, ProblemGraph
from toolkit.model.looks import Terrain
from toolkit.problems.maze.graphs.cell_graph import PaddedGrid
from toolkit.problems.maze.grid import Grid
from toolkit.problems.maze.position import Position
from toolkit.search.amounts import Amount
from toolkit.search.layers import Ranges, layered_graph

# One frontier takes as long as some dozens of cells do in `ranges.py`, so that is faster for small
# mazes, and for those whose first frontiers are narrow on average.
FEWEST_CELLS, NARROWEST, FRONTIERS_TRIED = 1000, 32, 400


class Frontier(NamedTuple):
    """The visits at one distance, and the moves into them.

    `heads` are indexes into this frontier's cells, and `tails` into those of the one before.
    """

    cells: Array
    low: Array  # the least of the budget that can have been used at each cell
    high: Array  # the most
    tails: Array
    heads: Array
    moves: Array  # for each move, the index of its direction in `Grid.steps`


def search_frontiers(
    grid: Grid, budget: float, limit: int, every_budget: bool = False
) -> ProblemGraph | None:
    """Return a graph that holds the shortest paths at this budget or, with `every_budget`, at
    each budget up to it.

    Return None if this search does not suit the maze: if it is small or narrow, has diagonals,
    thin walls or water, or needs more than `limit` visits.
    """
    is_plain = not grid.diagonal and grid.fences is None and Terrain.WATER.value not in grid.terrain
    if not is_plain or (size := int(np.count_nonzero(grid.terrain))) < FEWEST_CELLS:
        return None
    search = _FrontierSearch(grid)
    if not search.search_forwards(int(min(budget, size)), limit, every_budget):
        return None
    search.prune_backwards()
    if (result := search.visit_graph()) is None:
        return ProblemGraph.unsolvable(Position(search.start))
    visits, tolls, ranges, depths = result
    graph = layered_graph(visits, tolls, ranges, limit)
    # A visit became one vertex for each amount in its range, and those all share its depth.
    return _reachable_with_distances(graph, depths.repeat(ranges.high - ranges.low + 1))


class _FrontierSearch:
    """Searches forwards from the start, and then prunes back from the goals. A cell is an index
    into the `PaddedGrid`."""

    def __init__(self, grid: Grid) -> None:
        assert grid.start
        self.grid = grid
        self.start = grid.start
        self.padded = PaddedGrid(grid)
        self.offsets = np.array([*map(self.padded.offset, grid.steps.values())])
        self.tolls = (self.padded.terrain == Terrain.PERMEABLE.value).view(np.int8)
        self.is_goal = np.zeros(len(self.tolls), bool)
        self.is_goal[[*map(self.padded.index, grid.goals)]] = True
        self.frontiers: list[Frontier] = []

    def search_forwards(self, budget: int, limit: int, every_budget: bool) -> bool:
        """Fill `frontiers`, breadth first, until a goal is reached. With `every_budget`, go on
        to look for longer paths that use less.

        Return False on giving up, because the maze is too narrow or has over `limit` visits.
        """
        # The least used so far at each cell. A wall has 0, so that no visit can improve on it.
        least_used = np.where(self.padded.terrain, np.int32(budget + 1), np.int32(0))
        # Also for each cell: the most used so far, and scratch space for its index in a frontier.
        most_used, position = np.zeros((2, len(least_used)), np.int32)
        # The first frontier is the start alone, with nothing used and no moves into it.
        cells = np.array([self.padded.index(self.start)], np.int32)
        low, high = np.zeros((2, 1), np.int32)
        least_used[cells], visits, empty = 0, 0, cells[:0]
        self.frontiers.append(Frontier(cells, low, high, empty, empty, empty.astype(np.int8)))
        while len(cells):
            visits += len(cells)
            depth = len(self.frontiers)
            if visits > limit or (depth > FRONTIERS_TRIED and visits // depth < NARROWEST):
                return False
            progress.report("Searching the cells", visits)
            if (arrived := self.is_goal[cells]).any():
                budget = int(low[arrived].min()) - 1  # a longer path matters only if it uses less
                if not every_budget or budget < 0:
                    break
                np.minimum(least_used, budget + 1, out=least_used)
            # Take every step that arrives with less used than any earlier visit of its cell.
            # With k directions, step i leaves cells[i // k] in direction i % k, for targets[i].
            targets = (cells[:, None] + self.offsets).ravel()
            used = low.repeat(len(self.offsets)) + self.tolls.take(targets)
            (improving,) = (used < least_used.take(targets)).nonzero()
            targets, tails = targets.take(improving), improving // len(self.offsets)
            # For each step: arriving with more than this is no better than an earlier visit.
            max_undominated = least_used.take(targets) - 1
            # Merge the steps into one cell as one visit, whose range covers them all.
            order = np.arange(len(improving), dtype=np.int32)
            np.minimum.at(least_used, targets, used.take(improving))
            np.maximum.at(most_used, targets, high.take(tails) + self.tolls.take(targets))
            # Pick one step into each cell. All write their number there, and one number stays.
            position[targets] = order
            (representatives,) = (position.take(targets) == order).nonzero()
            # Order the cells row by row, as reports list them.
            representatives = representatives.take(targets.take(representatives).argsort())
            cells = targets.take(representatives)
            # From here on, `position` gives each cell's index in the new frontier.
            position[cells] = order[: len(cells)]
            low, high = (
                least_used.take(cells),
                np.minimum(most_used.take(cells), max_undominated.take(representatives)),
            )
            moves = (improving - tails * len(self.offsets)).astype(np.int8)
            self.frontiers.append(
                Frontier(
                    cells=cells.astype(np.int32),
                    low=low,
                    high=high,
                    tails=tails.astype(np.int32),
                    heads=position.take(targets),
                    moves=moves,
                )
            )
        return True

    def prune_backwards(self) -> None:
        """Lower each visit's `high` to the most with which a goal is still reached from there. A
        visit that leads to no goal ends with `high` below `low`."""
        next_frontier = None
        for frontier in reversed(self.frontiers):
            max_useful = np.where(self.is_goal.take(frontier.cells), frontier.high, np.int32(-1))
            if next_frontier is not None:
                # Along each move, the tail may have used the head's `high` less the head's toll.
                # Each tail takes the largest of those over its moves.
                before_toll = next_frontier.high - self.tolls.take(next_frontier.cells)
                np.maximum.at(
                    max_useful, next_frontier.tails, before_toll.take(next_frontier.heads)
                )
            np.minimum(frontier.high, max_useful, out=frontier.high)
            next_frontier = frontier

    def visit_graph(self) -> tuple[ProblemGraph, Amount, Ranges, Array] | None:
        """Return the graph of the visits that lead to a goal, the toll of each move, and each
        visit's range and distance. Return None if no goal was reached.

        It empties `frontiers` as it goes, to free their memory.
        """
        parts = []
        numbers = np.empty(0, np.int32)
        size = 0
        self.frontiers.reverse()
        while self.frontiers:
            cells, low, high, tails, heads, moves = self.frontiers.pop()
            # Number the kept visits consecutively. One that is dropped gets -1.
            is_kept, previous_numbers = low <= high, numbers
            numbers = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) + (size - 1), -1)
            (kept,), tails, heads = (
                is_kept.nonzero(),
                previous_numbers.take(tails),
                numbers.take(heads),
            )
            # Keep the moves whose two ends are both kept.
            (edges,) = (np.minimum(tails, heads) >= 0).nonzero()
            parts.append(
                [
                    *(column.take(kept) for column in (cells, low, high)),
                    *(column.take(edges) for column in (tails, heads, moves)),
                ]
            )
            if not (size := size + len(kept)):
                return None
        # Join the frontiers. `parts[d]` has the six arrays of the one at distance d.
        depths = np.arange(len(parts), dtype=np.float32).repeat([len(part[0]) for part in parts])
        cells, low, high, tails, heads, moves = map(np.concatenate, zip(*parts, strict=True))
        places, cell_at = self.padded.unpadded(cells), self.grid.cell_at
        graph = ProblemGraph(
            size=size,
            tails=tails,
            heads=heads,
            moves=moves,
            labels=list(self.grid.steps),
            state=lambda visit: Position(cell_at(places.item(visit))),
            start=0,
            goals=np.flatnonzero(self.is_goal[cells]),
            places=places,
            bases=places,  # a state without what it has used is just its cell
        )
        return graph, Amount(self.tolls[cells][heads]), Ranges(low, high), depths


def _reachable_with_distances(graph: ProblemGraph, depths: Array) -> ProblemGraph:
    """Return the graph with its distances filled in, and without the edges from states that the
    start cannot reach. A range of 0 to 2 has a state for 1, even if no path uses exactly 1.

    `depths[v]` is the distance of vertex v if it is reached. The edges are sorted by their
    tails' depths, so one pass finds what is reached.
    """
    # The edges that leave depth d are those from firsts[d] up to firsts[d + 1].
    firsts = (
        depths[graph.tails].searchsorted(np.arange(depths[-1] + 1, dtype=depths.dtype)).tolist()
    )
    is_reached = np.zeros(graph.size, bool)
    is_reached[0] = True
    for edges in map(slice, firsts, firsts[1:]):
        is_reached[graph.heads[edges][is_reached.take(graph.tails[edges])]] = True
    depths[~is_reached] = inf
    return graph.with_edges(is_reached[graph.tails]).with_distances(depths)
