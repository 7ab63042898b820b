"""The cost to finish from any state of a game level, if the budget were no limit.

Between *waypoints* (keys, coins, doors and goals) what is held makes no difference. So one search
from each gives the costs between them, and Held and Karp's table over the sets of things held gives
the rest. Under this bound, a search visits little but the shortest paths.
"""

from functools import lru_cache

import numpy as np

from toolkit.model import Array
from toolkit.problems.maze.fast.level_graph import LevelGraph
from toolkit.search.arrays import directed_graph

MOST_DISTANCES = 30_000_000
MOST_TABLE_WORK = 1_500_000_000
SETS_AT_ONCE = 2048


class Waypoints:
    """A table of the cost to finish, for each set of things held and each waypoint.

    `usable` and `special` are masks of the level's edges: those that count, and those that end at
    a waypoint. `finished` says, for each set of things held, whether a goal would end the game.
    """

    def __init__(self, level: LevelGraph, usable: Array, special: Array, finished: Array) -> None:
        graph, self.finished = level.graph, finished
        assert graph.costs is not None
        arrivals = np.stack([graph.heads, level.needs, level.lacks], axis=1)[special]
        waypoints, which = np.unique(arrivals, axis=0, return_inverse=True)
        vertices, self.needs, self.lacks = waypoints.T
        self.gains = np.where(
            level.picks_up[vertices] < 0, 0, 1 << level.picks_up[vertices].clip(0)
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
    def of(cls, level: LevelGraph, usable: Array) -> "Waypoints | None":
        """Build the table, or return None if it would be too large."""
        graph, things = level.graph, len(level.keys) + level.coins
        ends_there = (level.picks_up[graph.heads] >= 0) | np.isin(graph.heads, graph.goals)
        special = usable & (ends_there | (level.needs != 0) | (level.lacks != 0))
        count = len(np.unique(graph.heads[special]))
        too_large = count * graph.size > MOST_DISTANCES or count**2 << things > MOST_TABLE_WORK
        if too_large or not count or graph.costs is None or graph.costs.dtype == object:
            return None
        return cls(level, usable, special, np.arange(1 << things) & level.wanted == level.wanted)

    def _costs(self, held: int) -> memoryview:
        """Return the cost to finish from each vertex, with these things held."""
        by_way = self._by_way(np.array([held]))[0]
        useful = by_way < np.inf
        costs: Array = (self.distances[useful] + by_way[useful, None]).min(axis=0, initial=np.inf)
        return costs.data

    def _by_way(self, sets: Array) -> Array:
        """Return, for each set held and each waypoint, the cost to finish after arriving there.
        It is `inf` where that set does not open the way in."""
        held = sets[:, None]
        is_open = (held & self.needs == self.needs) & (
            (self.lacks == 0) | (~held & self.lacks != 0)
        )
        return np.where(
            is_open, self.to_finish[held | self.gains, np.arange(len(self.gains))], np.inf
        )

    def _fill(self, between: Array) -> None:
        """Fill the table, from the fullest sets down. A way may pass several waypoints and pick
        up nothing, so each set is gone over until it no longer changes."""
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
