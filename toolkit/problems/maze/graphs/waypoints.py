"""The cost to finish from any state of a game level, if the budget were no limit.

Between *waypoints* (keys, coins, doors and goals) what is held makes no difference, so one search
from each gives the *legs* between them. Doors and corridors allow few of all the sets of items:

    #b.A.S.a.B.c#      only {}, {a}, {a, b} and {a, b, c} can be held

Those sets are found first, and then Held and Karp's table over them, from the fullest down. It is
an exact bound, so the search of the cells follows only the legs of the shortest paths.

A set of items is an integer with a bit for each. A door's `needs` are the keys that must be held to
enter it. Where a slide stops short of a door, `lacks` has the key that must not be held.
"""

from functools import lru_cache
from math import inf

import numpy as np

from toolkit.errors import too_many_states
from toolkit.model import MAX_STATES, Array
from toolkit.problems.maze.graphs.level_graph import LevelGraph
from toolkit.search.arrays import directed_graph, sorted_unique

MAX_ITEMS = 62  # so that a set of them is one integer of numpy's
MOST_DISTANCES = 30_000_000
TABLE_WORK_PER_STATE = 300  # sets times legs, for each state of the limit
CELLS_PER_SET = 8  # the least that a search with no table would visit
SETS_AT_ONCE = 2048


class Waypoints:
    """A table of the cost to finish from each waypoint, with each set of items held.

    `cost_to_finish` has a row for each of the `item_sets`, and a column for each waypoint. `usable`
    and `enters_waypoint` are masks of the level's edges.
    """

    def __init__(self, level: LevelGraph, usable: Array, enters_waypoint: Array) -> None:
        graph, self.level = level.graph, level
        # A waypoint is a distinct (vertex, needs, lacks) among the edges that enter one.
        arrivals = np.stack([graph.heads, level.needs, level.lacks], axis=1)[enters_waypoint]
        waypoints, waypoint_of_edge = np.unique(arrivals, axis=0, return_inverse=True)
        self.vertices, self.needs, self.lacks = waypoints.T
        self.item_bits = np.array([*map(level.item_bit_at, self.vertices.tolist())])
        # Each waypoint gets a vertex of its own, so that no leg passes through one.
        heads = graph.heads.copy()
        heads[enters_waypoint] = graph.size + waypoint_of_edge.ravel()
        split_graph = directed_graph(
            graph.size + len(waypoints), graph.tails[usable], heads[usable]
        )
        weights = graph.edge_costs[usable].astype(float).data
        self.distances = np.array(  # from each vertex to each waypoint, by the waypoint
            [
                split_graph.distances(waypoint, weights=weights, mode="in")[0][: graph.size]
                for waypoint in range(graph.size, split_graph.vcount())
            ]
        )
        self.legs = self.distances[:, self.vertices].T  # legs[a, b] is from waypoint a to b
        self.costs_to_finish = lru_cache(64)(self._costs_to_finish)

    @classmethod
    def build(cls, level: LevelGraph, usable: Array, limit: int) -> "Waypoints | None":
        """Build the table. Return None if it would be too large, so that the search goes without a
        lower bound."""
        graph = level.graph
        enters_item_or_goal = (level.item_at[graph.heads] >= 0) | np.isin(graph.heads, graph.goals)
        enters_waypoint = usable & (enters_item_or_goal | (level.needs != 0) | (level.lacks != 0))
        count = len(np.unique(graph.heads[enters_waypoint]))
        is_too_large = (
            count * graph.size > MOST_DISTANCES or len(level.keys) + level.coins > MAX_ITEMS
        )
        if is_too_large or not count or graph.edge_costs.dtype == object:
            return None
        waypoints = cls(level, usable, enters_waypoint)
        item_sets = waypoints._reachable_item_sets(max(limit, MAX_STATES))
        if item_sets is None:
            return None
        waypoints._fill(item_sets)
        return waypoints

    def _reachable_item_sets(self, limit: int) -> Array | None:
        """Return every set of items that can be held, found by adding one item at a time. Return
        None if they are too many for a table."""
        # layers[k] has the sets that can be held after picking up k more items.
        layers = [np.array([self.level.item_bit_at(self.level.graph.start or 0)])]
        max_sets = TABLE_WORK_PER_STATE * limit // self.legs.size
        while len(layers[-1]):
            if sum(map(len, layers)) > max_sets:
                # Keys that need not be fetched may lie far off the way, but every coin is on it.
                required_items = sorted_unique(np.concatenate(layers) & self.level.required_items)
                if len(required_items) * CELLS_PER_SET > limit:
                    raise too_many_states(limit)
                return None
            larger = [
                sorted_unique(self._with_one_more_item(item_sets))
                for item_sets in _chunks(layers[-1])
            ]
            layers.append(sorted_unique(np.concatenate(larger)))
        return np.sort(np.concatenate(layers))

    def _with_one_more_item(self, item_sets: Array) -> Array:
        """Return every set that results from walking to one more item with one of these."""
        held = item_sets[:, None]
        # Each mask has a row for each set, and a column for each waypoint.
        is_open = held & self.needs == self.needs
        is_new = self.item_bits & ~held != 0
        is_leg = (self.legs < inf).astype(np.float32)
        is_reached = is_open & (self.distances[:, self.level.graph.start] < inf)
        while True:
            # Go one leg further, but not onward from a new item, since that changes the set.
            is_next = (is_reached & ~is_new).astype(np.float32) @ is_leg > 0
            is_added = is_next & is_open & ~is_reached
            if not is_added.any():
                larger: Array = (held | self.item_bits)[is_reached & is_new]
                return larger
            is_reached |= is_added

    def _fill(self, item_sets: Array) -> None:
        """Fill `cost_to_finish`, from the largest sets of items down. Its extra last row stays
        `inf`, and stands for any set that cannot be held."""
        self.item_sets = item_sets
        self.cost_to_finish = np.full((len(item_sets) + 1, len(self.vertices)), inf)
        goals, required_items = self.level.graph.goals, self.level.required_items
        # The cost is 0 at a goal, or anywhere if there is none, once all required items are held.
        is_end = np.isin(self.vertices, goals) | (len(goals) == 0)
        self.cost_to_finish[
            np.ix_(np.flatnonzero(item_sets & required_items == required_items), is_end)
        ] = 0
        sizes = np.bitwise_count(item_sets)
        for size in range(int(sizes.max()), -1, -1):
            for rows in _chunks(np.flatnonzero(sizes == size)):
                self._relax(rows)

    def _relax(self, rows: Array) -> None:
        """Relax some rows until they no longer change, as Bellman-Ford does. One round is not
        enough, since a path may pass several waypoints and pick up nothing."""
        next_rows = self._rows_after(self.item_sets[rows])
        while len(rows):
            known = self.cost_to_finish[rows]
            # after_leg[s, w] is the cost to finish on arriving at waypoint w with set s.
            after_leg = np.take_along_axis(self.cost_to_finish, next_rows, axis=0)
            best = (after_leg[:, None, :] + self.legs).min(axis=2)
            self.cost_to_finish[rows] = np.minimum(known, best)
            has_changed = (best < known).any(axis=1)
            rows, next_rows = rows[has_changed], next_rows[has_changed]

    def _rows_after(self, item_sets: Array) -> Array:
        """Return, for each set and each waypoint, the row of `cost_to_finish` for what is held
        after arriving there. It is the last row, all `inf`, where that set may not enter."""
        held = item_sets[:, None]
        is_open = (held & self.needs == self.needs) & (
            (self.lacks == 0) | (~held & self.lacks != 0)
        )
        after = held | self.item_bits
        rows = self.item_sets.searchsorted(after).clip(max=len(self.item_sets) - 1)
        return np.where(is_open & (self.item_sets[rows] == after), rows, len(self.item_sets))

    def _costs_to_finish(self, held: int) -> memoryview:
        """Return the cost to finish from each vertex, with these items held: the least, over the
        waypoints, of the distance to one plus the cost to finish from it."""
        (next_rows,) = self._rows_after(np.array([held]))
        after_leg = self.cost_to_finish[next_rows, np.arange(len(next_rows))]
        useful = after_leg < inf
        costs: Array = (self.distances[useful] + after_leg[useful, None]).min(axis=0, initial=inf)
        return costs.data


def _chunks(values: Array) -> list[Array]:
    return [values[first : first + SETS_AT_ONCE] for first in range(0, len(values), SETS_AT_ONCE)]
