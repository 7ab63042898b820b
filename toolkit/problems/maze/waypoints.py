"""The cost to finish from any state of a game level, if the budget were no limit.

Between *waypoints* (keys, coins, doors and goals) what is held makes no difference. So one search
from each gives the costs between them, and Held and Karp's table over the sets of things held gives
the rest. Under this bound, a search visits little but the shortest paths.
"""

from functools import lru_cache

import numpy as np

from toolkit.model import Array
from toolkit.model.graph import directed_graph
from toolkit.problems.maze.board import Board

MOST_DISTANCES = 30_000_000
MOST_TABLE_WORK = 1_500_000_000
SETS_AT_ONCE = 2048


class Waypoints:
    """`finished` says, for each set of things held, whether a goal would end the game."""

    def __init__(self, board: Board, usable: Array, special: Array, finished: Array) -> None:
        graph, self.finished = board.graph, finished
        assert graph.costs is not None
        arrivals = np.stack([graph.heads, board.needs, board.lacks], axis=1)[special]
        waypoints, which = np.unique(arrivals, axis=0, return_inverse=True)
        vertices, self.needs, self.lacks = waypoints.T
        self.gains = np.where(
            board.picks_up[vertices] < 0, 0, 1 << board.picks_up[vertices].clip(0)
        )
        # Each waypoint gets a vertex of its own, so that no way passes through one.
        heads = graph.heads.copy()
        heads[special] = graph.size + which.ravel()
        apart = directed_graph(graph.size + len(vertices), graph.tails[usable], heads[usable])
        weights = graph.costs[usable].astype(float).tolist()
        self.distances = np.array(
            [
                apart.distances(at, weights=weights, mode="in")[0]
                for at in range(graph.size, apart.vcount())
            ]
        )[:, : graph.size]
        self.is_end = np.isin(vertices, graph.goals) | (len(graph.goals) == 0)
        self.to_finish = np.full((len(finished), len(vertices)), np.inf)
        self._fill(self.distances[:, vertices].T)
        self.costs = lru_cache(64)(self._costs)

    @classmethod
    def of(cls, board: Board, usable: Array, wanted: int) -> "Waypoints | None":
        """None where the tables would be too large."""
        graph, things = board.graph, len(board.keys) + board.coins
        ends_there = (board.picks_up[graph.heads] >= 0) | np.isin(graph.heads, graph.goals)
        special = usable & (ends_there | (board.needs != 0) | (board.lacks != 0))
        count = len(np.unique(graph.heads[special]))
        too_large = count * graph.size > MOST_DISTANCES or count**2 << things > MOST_TABLE_WORK
        if too_large or not count or graph.costs is None or graph.costs.dtype == object:
            return None
        return cls(board, usable, special, np.arange(1 << things) & wanted == wanted)

    def _costs(self, held: int) -> memoryview:
        """From each vertex, with these things held."""
        by_way = self._by_way(np.array([held]))[0]
        useful = by_way < np.inf
        costs: Array = (self.distances[useful] + by_way[useful, None]).min(axis=0, initial=np.inf)
        return costs.data

    def _by_way(self, sets: Array) -> Array:
        """For each set and waypoint: the cost to finish after arriving there, if that is open."""
        held = sets[:, None]
        is_open = (held & self.needs == self.needs) & (
            (self.lacks == 0) | (~held & self.lacks != 0)
        )
        return np.where(
            is_open, self.to_finish[held | self.gains, np.arange(len(self.gains))], np.inf
        )

    def _fill(self, between: Array) -> None:
        """Fuller sets first. Within one set, a way may pass several waypoints, so that repeats."""
        self.to_finish[np.ix_(self.finished, self.is_end)] = 0
        sizes = np.bitwise_count(np.arange(len(self.finished)))
        for size in range(int(sizes[-1]), -1, -1):
            sets = np.flatnonzero(sizes == size)
            for first in range(0, len(sets), SETS_AT_ONCE):
                unsettled = sets[first : first + SETS_AT_ONCE]
                while len(unsettled):
                    best = (self._by_way(unsettled)[:, None, :] + between).min(axis=2)
                    known = self.to_finish[unsettled]
                    self.to_finish[unsettled] = np.minimum(known, best)
                    unsettled = unsettled[(best < known).any(axis=1)]
