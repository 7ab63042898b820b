"""The cost to finish from any state of a game level, if the budget were no limit.

Between *waypoints* (keys, coins, doors and goals) what is held makes no difference, so one search
from each gives the *legs* between them. Doors and corridors allow few of all the sets of things:

    #b.A.S.a.B.c#      only {}, {a}, {a, b} and {a, b, c} can be held

Those sets are found first, and then Held and Karp's table over them, from the fullest down. It is
an exact bound, so the search of the cells follows only the legs of the shortest paths.
"""

from functools import lru_cache
from math import inf

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Array
from toolkit.problems.maze.graphs.level_graph import LevelGraph
from toolkit.search.arrays import directed_graph, distinct

MOST_THINGS = 62  # so that a set of them is one integer of numpy's
MOST_DISTANCES = 30_000_000
TABLE_WORK_PER_STATE = 300  # sets times legs, for each state of the limit
CELLS_PER_SET = 8  # the least that a search with no table would visit
SETS_AT_ONCE = 2048


class Waypoints:
    """`to_finish` has a row for each of the `sets`, and a column for each waypoint.

    `usable` and `special` are masks of the level's edges: those that count, and those that end at
    a waypoint.
    """

    def __init__(self, level: LevelGraph, usable: Array, special: Array) -> None:
        graph, self.level = level.graph, level
        arrivals = np.stack([graph.heads, level.needs, level.lacks], axis=1)[special]
        waypoints, which = np.unique(arrivals, axis=0, return_inverse=True)
        self.vertices, self.needs, self.lacks = waypoints.T
        self.gains = np.array([*map(level.gain_at, self.vertices.tolist())])
        # Each waypoint gets a vertex of its own, so that no leg passes through one.
        heads = graph.heads.copy()
        heads[special] = graph.size + which.ravel()
        apart = directed_graph(graph.size + len(waypoints), graph.tails[usable], heads[usable])
        weights = graph.edge_costs[usable].astype(float).data
        self.distances = np.array(  # from each vertex to each waypoint, by the waypoint
            [
                apart.distances(waypoint, weights=weights, mode="in")[0][: graph.size]
                for waypoint in range(graph.size, apart.vcount())
            ]
        )
        self.legs = self.distances[:, self.vertices].T
        self.costs = lru_cache(64)(self._costs)

    @classmethod
    def of(cls, level: LevelGraph, usable: Array, limit: int) -> "Waypoints | None":
        """Build the table. Return None if it is too large, and a search may yet do without."""
        graph = level.graph
        ends_there = (level.picks_up[graph.heads] >= 0) | np.isin(graph.heads, graph.goals)
        special = usable & (ends_there | (level.needs != 0) | (level.lacks != 0))
        count = len(np.unique(graph.heads[special]))
        is_too_large = (
            count * graph.size > MOST_DISTANCES or len(level.keys) + level.coins > MOST_THINGS
        )
        if is_too_large or not count or graph.edge_costs.dtype == object:
            return None
        waypoints = cls(level, usable, special)
        sets = waypoints._sets_that_can_be_held(max(limit, MAX_STATES))
        if sets is None:
            return None
        waypoints._fill(sets)
        return waypoints

    def _sets_that_can_be_held(self, limit: int) -> Array | None:
        """Add one thing at a time. Return None if the sets are too many for a table."""
        layers = [np.array([self.level.gain_at(self.level.graph.start or 0)])]
        most = TABLE_WORK_PER_STATE * limit // self.legs.size
        while len(layers[-1]):
            if sum(map(len, layers)) > most:
                # Keys that need not be fetched may lie far off the way, but every coin is on it.
                wanted = distinct(np.concatenate(layers) & self.level.wanted)
                if len(wanted) * CELLS_PER_SET > limit:
                    raise too_many_states(limit)
                return None
            larger = [distinct(self._with_one_more(sets)) for sets in _chunks(layers[-1])]
            layers.append(distinct(np.concatenate(larger)))
        return np.sort(np.concatenate(layers))

    def _with_one_more(self, sets: Array) -> Array:
        """Return each set with each thing that its holder can walk to from the start."""
        held = sets[:, None]
        is_open = held & self.needs == self.needs
        is_new = self.gains & ~held != 0
        is_leg = (self.legs < inf).astype(np.float32)
        is_reached = is_open & (self.distances[:, self.level.graph.start] < inf)
        while True:
            is_next = (is_reached & ~is_new).astype(np.float32) @ is_leg > 0
            is_added = is_next & is_open & ~is_reached
            if not is_added.any():
                larger: Array = (held | self.gains)[is_reached & is_new]
                return larger
            is_reached |= is_added

    def _fill(self, sets: Array) -> None:
        """Fill the table. Its last row stands for any set that cannot be held."""
        self.sets = sets
        self.to_finish = np.full((len(sets) + 1, len(self.vertices)), inf)
        goals, wanted = self.level.graph.goals, self.level.wanted
        is_end = np.isin(self.vertices, goals) | (len(goals) == 0)
        self.to_finish[np.ix_(np.flatnonzero(sets & wanted == wanted), is_end)] = 0
        sizes = np.bitwise_count(sets)
        for size in range(int(sizes.max()), -1, -1):
            for rows in _chunks(np.flatnonzero(sizes == size)):
                self._settle(rows)

    def _settle(self, rows: Array) -> None:
        """A way may pass several waypoints and pick up nothing, so go over each set until it no
        longer changes."""
        onward = self._rows_after(self.sets[rows])
        while len(rows):
            known = self.to_finish[rows]
            after_leg = np.take_along_axis(self.to_finish, onward, axis=0)
            best = (after_leg[:, None, :] + self.legs).min(axis=2)
            self.to_finish[rows] = np.minimum(known, best)
            has_changed = (best < known).any(axis=1)
            rows, onward = rows[has_changed], onward[has_changed]

    def _rows_after(self, sets: Array) -> Array:
        """Return, for each set and each waypoint, the row of what is held on arriving there."""
        held = sets[:, None]
        is_open = (held & self.needs == self.needs) & (
            (self.lacks == 0) | (~held & self.lacks != 0)
        )
        after = held | self.gains
        rows = self.sets.searchsorted(after).clip(max=len(self.sets) - 1)
        return np.where(is_open & (self.sets[rows] == after), rows, len(self.sets))

    def _costs(self, held: int) -> memoryview:
        """Return the cost to finish from each vertex, with these things held."""
        (onward,) = self._rows_after(np.array([held]))
        after_leg = self.to_finish[onward, np.arange(len(onward))]
        useful = after_leg < inf
        costs: Array = (self.distances[useful] + after_leg[useful, None]).min(axis=0, initial=inf)
        return costs.data


def _chunks(values: Array) -> list[Array]:
    return [values[first : first + SETS_AT_ONCE] for first in range(0, len(values), SETS_AT_ONCE)]
