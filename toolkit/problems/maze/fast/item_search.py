"""The search of a game level that has keys or coins, whose states hold what was picked up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from math import inf
from typing import Any

import numpy as np

from toolkit.model import ProblemGraph
from toolkit.problems.maze.fast.level_graph import LevelGraph
from toolkit.problems.maze.fast.waypoints import Waypoints
from toolkit.problems.maze.position import PERMEABLE, Position
from toolkit.search.budgets import Budget, BudgetSearch
from toolkit.search.costs import Exact
from toolkit.search.exploration import Move, StateSpace, explore_states

Packed = tuple[int, int, int]  # the vertex of the level's graph, what is held, and what is spent
Exit = tuple[int, int, int, int, int, int, int]  # edge, head, cost, toll, needs, lacks and gain


class ItemSearch(BudgetSearch):
    """Explores packed states, under the lower bound that the level's waypoints give."""

    def __init__(self, level: LevelGraph) -> None:
        self.level, self.tolls = level, level.graph.amount(PERMEABLE).values
        self._goals, self._wanted = set(level.graph.goals.tolist()), level.wanted
        start = level.graph.start or 0
        self._start = start, level.gain_at(start), 0
        self._exits = cache(self._exits_from)

    def graph(self, budget: Budget | None, slack: Exact | None, limit: int) -> ProblemGraph:
        level, most = self.level.graph, inf if budget is None else budget
        if most == inf and self.least_budget(limit) == inf:  # or spending could go on for ever
            return ProblemGraph.dead_end(self._position(self._start))
        bound = None if slack is None else self._lower_bound(most)
        space = StateSpace(self._start, self._moves_within(most), self._is_goal, bound)
        found = explore_states(space, limit, None if slack is None else level.unit.cost(slack))
        # Each move was labelled with its edge of the level's graph, which has all else about it.
        edges = np.array(found.labels, np.int64)[found.moves]
        states, sets = [*map(found.state, range(found.size))], dict[int, int]()
        vertices = np.array([vertex for vertex, _, _ in states])
        held = np.array([sets.setdefault(held, len(sets)) for _, held, _ in states])
        assert level.places is not None
        return replace(
            level.rewired(found.tails, found.heads, lambda values: values[edges]),
            size=found.size,
            state=lambda vertex: self._position(states[vertex]),
            start=0,
            goals=found.goals,
            places=level.places[vertices],
            bases=vertices + level.size * held,
            spent=np.array([spent for _, _, spent in states]),
        )

    def least_budget(self, limit: int) -> Budget:
        """Explore with the tolls in place of the costs."""
        moves = self._moves_within(inf)

        def tolled(state: Packed) -> Iterator[Move[Packed]]:
            return ((edge, (head, held, 0), toll) for edge, (head, held, toll), _ in moves(state))

        graph = explore_states(StateSpace(self._start, tolled, self._is_goal), limit, slack=0)
        return inf if graph.least_cost is None else graph.least_cost

    def _is_goal(self, state: Packed) -> bool:
        has_all = state[1] & self._wanted == self._wanted
        return has_all and (state[0] in self._goals or not self._goals)

    def _moves_within(self, budget: Budget) -> Callable[[Packed], Iterator[Any]]:
        exits = self._exits

        def moves(state: Packed) -> Iterator[tuple[int, Packed, int]]:
            vertex, held, spent = state
            for edge, head, cost, toll, needs, lacks, gain in exits(vertex):
                is_open = held & needs == needs and (not lacks or ~held & lacks)
                if is_open and spent + toll <= budget:
                    yield edge, (head, held | gain, spent + toll), cost

        return moves

    def _exits_from(self, vertex: int) -> list[Exit]:
        level, graph = self.level, self.level.graph
        edges = level.edges_from(vertex)
        columns = graph.heads, graph.edge_costs, self.tolls, level.needs, level.lacks
        heads, *others = (column[edges.start : edges.stop].tolist() for column in columns)
        return [*zip(edges, heads, *others, map(level.gain_at, heads), strict=True)]

    def _lower_bound(self, budget: Budget) -> Callable[[Packed], Any] | None:
        if (waypoints := Waypoints.of(self.level, self.tolls <= min(budget, 1))) is None:
            return None

        def bound(state: Packed) -> Any:
            cost = 0 if self._is_goal(state) else waypoints.costs(state[1])[state[0]]
            return cost if cost == inf else int(cost)

        return bound

    def _position(self, state: Packed) -> Position:
        cell, _, _, facing = self.level.graph.state(state[0])
        return Position(cell, 0, state[1], facing)
